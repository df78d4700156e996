import type { Vec3 } from 'surefoot';
import {
  BoxGeometry,
  type BufferGeometry,
  CapsuleGeometry,
  CylinderGeometry,
  Group,
  MathUtils,
  Matrix4,
  Mesh,
  MeshBasicMaterial,
  MeshPhongMaterial,
  Vector3,
} from 'three';

import type { Look } from '../game/game.js';
import { Mannequin } from './mannequin.js';
import { poseOf } from './poses.js';
import { setPose } from './stage.js';

const COLOURS = { blue: '#1e9bff', orange: '#ff7024', ghost: '#ffffff' };
const SOLID = new MeshPhongMaterial({ vertexColors: true, shininess: 50, specular: '#333333' });
const GHOST = new MeshPhongMaterial({ emissive: '#7f9cc0', transparent: true, opacity: 0.45 });
const OUTLINE = new MeshBasicMaterial({ color: '#12e0ff', transparent: true, opacity: 0.3, depthWrite: false });

const MANNEQUIN_HEIGHT = 1.8;
/** In these modes the body turns to its travel, and in the next it faces the wall. */
const TRAVELLING = ['walking', 'falling', 'prone', 'dashing', 'wall-running', 'swimming', 'flying'];
const AGAINST_WALL = ['wall-sliding', 'climbing', 'hanging', 'mantling'];

function outlineOf({ shape, radius, height }: Look): BufferGeometry {
  if (shape === 'box') return new BoxGeometry(2 * radius, height, 2 * radius);
  if (shape === 'cylinder') return new CylinderGeometry(radius, radius, height, 24);
  return new CapsuleGeometry(radius, Math.max(0, height - 2 * radius), 6, 24);
}

/** The angle about `up` from one direction to another. */
function angleBetween(from: Vector3, to: Vector3, up: Vector3): number {
  return Math.atan2(from.clone().cross(to).dot(up), from.dot(to));
}

/** A character on the screen, posed for its mode. */
export class Figure extends Group {
  /** The shape that really collides. */
  readonly outline = new Mesh(undefined, OUTLINE);
  readonly #body: Mannequin;
  #outlineKey = '';
  #phase = 0;
  /** The radians that the body is turned from the facing. */
  #twist = 0;

  constructor(kind: keyof typeof COLOURS) {
    super();
    this.#body = new Mannequin(COLOURS[kind], kind === 'ghost' ? GHOST : SOLID);
    this.#body.castShadow = kind !== 'ghost';
    this.outline.visible = false;
    this.add(this.#body, this.outline);
  }

  /**
   * @param standing Its height when it stands.
   * @param wall The normal of a wall that it touches.
   */
  show(look: Look, standing: number, seconds: number, wall?: Vec3): void {
    const [up, velocity] = [new Vector3().copy(look.bodyUp), new Vector3().copy(look.relativeVelocity)];
    const rise = velocity.dot(look.up);
    const speed = velocity.projectOnPlane(new Vector3().copy(look.up)).length();
    // `bodyForward` is that of the last tick, so the smoother facing is used unless the two really differ.
    const forward = new Vector3().copy(look.mode === 'sliding' ? look.bodyForward : look.forward).projectOnPlane(up);
    const toWall = wall && new Vector3().sub(wall);

    let [twist, rate] = [0, look.mode === 'walking' ? 2 : 12];
    if (toWall && AGAINST_WALL.includes(look.mode)) twist = angleBetween(forward, toWall, up);
    else if (speed > 0.5 && TRAVELLING.includes(look.mode)) [twist, rate] = [angleBetween(forward, velocity, up), 12];
    const shortest = MathUtils.euclideanModulo(twist - this.#twist + Math.PI, 2 * Math.PI) - Math.PI;
    this.#twist += shortest * (1 - Math.exp(-rate * seconds));
    forward.applyAxisAngle(up, this.#twist);

    const size = standing / MANNEQUIN_HEIGHT;
    this.#body.scale.setScalar(size);
    this.#body.position.copy(look.position);
    this.#body.quaternion.setFromRotationMatrix(new Matrix4().lookAt(new Vector3(), forward, up));
    const pace = look.mode === 'swimming' ? 0.8 : Math.hypot(speed, look.mode === 'climbing' ? rise : 0) / size;
    this.#phase += 5 * Math.sqrt(pace) * seconds;
    const crouch = MathUtils.clamp((1 - look.height / standing) / 0.45, 0, 1);
    const wallSide = toWall ? -Math.sign(angleBetween(forward, toWall, up)) : 0;
    const motion = { mode: look.mode, speed: speed / size, rise, phase: this.#phase, crouch, wallSide };
    this.#body.blend(poseOf(motion), 1 - Math.exp(-20 * seconds));
    if (this.outline.visible) this.#showOutline(look);
  }

  #showOutline(look: Look): void {
    const key = [look.shape, look.radius, look.height].join();
    if (key !== this.#outlineKey) {
      this.outline.geometry.dispose();
      this.outline.geometry = outlineOf(look).translate(0, look.height / 2, 0);
      this.#outlineKey = key;
    }
    setPose(this.outline, look);
    // A box does not turn with the facing.
    this.outline.quaternion.setFromUnitVectors(new Vector3(0, 1, 0), new Vector3().copy(look.up));
  }
}
