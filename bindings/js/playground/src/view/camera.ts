import type { Input, Vec3, World } from 'surefoot';
import { MathUtils, PerspectiveCamera, Vector3 } from 'three';

import type { Look } from '../game/game.js';
import type { Steering } from '../input/controls.js';

const { clamp, damp, degToRad } = MathUtils;

/** The camera is a ball of this radius, which holds its near plane on any screen. */
const RADIUS = 0.15;
const NEAR = 0.06;
/** From behind, the camera looks this many degrees below the aim. */
const OVER_SHOULDER = 14;
/** The most metres by which the view trails a step or a crouch. */
const MOST_LAG = 0.5;
/** The share of a lag that is made up in a second, as an exponent. */
const EASING = 12;

/** Follows the player from behind or from the eyes, and stays out of walls. */
export class FollowCamera extends PerspectiveCamera implements Steering {
  /** The metres from the eyes, after any wall has pushed it in. */
  reach = 5;
  #distance = 5;
  #isFirstPerson = false;
  #pitch = 0;
  /** The degrees turned since the last tick. */
  #turn = 0;
  /** The degrees given to the last tick. The drawn facing takes the whole tick to turn by them; the view does not wait. */
  #turnGiven = 0;
  readonly #heading = new Vector3(0, 0, -1);
  readonly #eyes = new Vector3();

  constructor() {
    super(60, 1, NEAR, 2000);
  }

  look(left: number, up: number): void {
    this.#turn += left;
    this.#pitch = clamp(this.#pitch + up, -70, 80);
  }

  /** Moves it nearer or further. */
  dolly(factor: number): void {
    this.#distance = clamp(this.#distance * factor, 1.5, 20);
  }

  toggleFirstPerson(): void {
    this.#isFirstPerson = !this.#isFirstPerson;
  }

  /** Looks level along a facing. */
  face(forward: Vec3): void {
    this.#heading.copy(forward);
    this.#pitch = 0;
  }

  /**
   * Adds the view to a tick's input, whose move is in the view's axes.
   *
   * @param isFree Whether the character faces its own way. Otherwise the view is its facing, and turns with its base.
   */
  steer(input: Input, isFree: boolean): Input {
    const [turn, pitch] = [this.#turn, this.#pitch];
    this.#turn = 0;
    this.#turnGiven = isFree ? 0 : turn;
    if (!isFree) return { ...input, frame: 'facing', turn, pitch };
    const { x, z } = input.move as Vec3;
    this.#heading.applyAxisAngle(this.up, degToRad(turn));
    const move = new Vector3().crossVectors(this.#heading, this.up).multiplyScalar(x);
    return { ...input, move: move.addScaledVector(this.#heading, -z), pitch };
  }

  /** @param fraction How far through the world's last tick it is drawn. */
  follow(player: Look, isFree: boolean, world: World, fraction: number, seconds: number): void {
    this.up.lerp(player.up, 1 - Math.exp(-EASING * seconds)).normalize();
    if (!isFree) this.#heading.copy(player.forward);
    this.#heading.projectOnPlane(this.up).normalize();
    const aim = this.#heading.clone().applyAxisAngle(this.up, degToRad(this.#turn + this.#turnGiven * (1 - fraction)));
    const pitch = this.#pitch - (this.#isFirstPerson ? 0 : OVER_SHOULDER);
    aim.applyAxisAngle(aim.clone().cross(this.up).normalize(), degToRad(pitch));

    const radius = Math.min(RADIUS, 0.9 * player.radius);
    const free = (low: Vector3, motion: Vector3): number =>
      world.castCapsule({ low, radius }, motion, { fraction })?.fraction ?? 1;
    // The eased eyes may be inside a ceiling, so they are swept to from the middle of the character, which is clear.
    const above = (height: number): Vector3 =>
      new Vector3().copy(player.up).multiplyScalar(height).add(player.position);
    const [middle, eyes] = [above(player.height / 2), above(player.height - radius)];
    const lag = clamp(this.#eyes.sub(eyes).dot(this.up), -MOST_LAG, MOST_LAG);
    this.#eyes.copy(eyes).addScaledVector(this.up, damp(lag, 0, EASING, seconds));
    const rise = this.#eyes.clone().sub(middle);
    const pivot = middle.addScaledVector(rise, free(middle, rise));

    // It snaps in from a wall, and eases back out.
    const wanted = damp(this.reach, this.#isFirstPerson ? 0 : this.#distance, EASING / 2, seconds);
    this.reach = wanted * free(pivot, aim.clone().multiplyScalar(-wanted));
    this.position.copy(pivot).addScaledVector(aim, -this.reach);
    this.lookAt(aim.add(this.position));
  }
}
