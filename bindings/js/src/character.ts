import { CharacterView, Holder } from './character-view.js';
import { type ConfigOptions, merged, putConfig } from './config.js';
import { type CharacterEvent, getEvent } from './events.js';
import { type Input, putInput } from './input.js';
import * as io from './io.js';
import { type Bytes, run, wasm } from './io.js';
import { type LayeredMove, putMove } from './moves.js';
import { Resource } from './resource.js';
import { type Vec3Like, ZERO } from './vectors.js';
import { checkedWorld, type World } from './world.js';

/** How a {@link Character} starts. */
export interface CharacterOptions {
  /** The feet. Within 2 cm of walkable ground it starts on it, and inside something it takes the shortest way out. */
  position?: Vec3Like;
  /** The facing, in degrees: 0 looks along -Z and 90 along -X. */
  yaw?: number;
  /** The up axis. Y by default. */
  up?: Vec3Like;
  /** In m/s, added to that of the ground that it starts on. */
  velocity?: Vec3Like;
  config?: ConfigOptions;
  /** An id that no body or other character has. By default, the world's next. */
  id?: number;
}

class OwnCharacter extends Resource {
  constructor(world: World, id: number, options: CharacterOptions) {
    const config = merged(options.config);
    if (world.has(id)) throw new io.SurefootError(`a body has the id ${String(id)}`);
    io.begin();
    putConfig(config);
    io.putVector('`position`', options.position ?? ZERO);
    io.putNumber('`yaw`', options.yaw ?? 0);
    io.putVector('`up`', options.up ?? [0, 1, 0]);
    io.putVector('`velocity`', options.velocity ?? ZERO);
    super('character', wasm.character_spawn(world.handle, id), wasm.character_free);
  }
}

/** A capsule that walks, jumps, slides and rides. On each tick, advance its world and then {@link step} it. */
export class Character extends CharacterView {
  /** The world that it moves in. */
  readonly world: World;
  readonly #own: Resource;

  constructor(world: World, options: CharacterOptions = {}) {
    io.checkKeys('a character', options, ['position', 'yaw', 'up', 'velocity', 'config', 'id']);
    let own!: Resource;
    const id = checkedWorld(world).withId(options.id, (id) => (own = new OwnCharacter(world, id, options)));
    super(id, Holder.itself, own);
    this.world = world;
    this.#own = own;
  }

  /** @internal The handle to step it by. */
  get handle(): number {
    if (this.holder !== Holder.itself) throw new io.SurefootError('the character belongs to a server, which steps it');
    return this.#own.handle;
  }

  /**
   * Plays the world's newest tick, and returns what happened. It does not see other characters: for that, use a `Crowd`.
   *
   * @param tick A past tick to play again, after {@link restore}.
   */
  step(input: Input, tick?: number): readonly CharacterEvent[] {
    io.begin();
    this.world.putStep(tick);
    putInput(input);
    run(wasm.character_step(this.handle, this.world.handle));
    return io.getList(getEvent);
  }

  /**
   * In place of {@link step}, for a game with its own acceleration and gravity. It moves for a tick at `velocity` m/s,
   * relative to the base, and still gets steps, slopes, platforms and contacts.
   */
  moveAndSlide(velocity: Vec3Like, tick?: number): readonly CharacterEvent[] {
    io.begin();
    this.world.putStep(tick);
    io.putVector('the velocity', velocity);
    run(wasm.character_move_and_slide(this.handle, this.world.handle));
    return io.getList(getEvent);
  }

  /** Changes some settings from the next tick, and keeps the rest. A `preset` replaces them all first. */
  configure(changes: ConfigOptions): void {
    const config = merged(changes, this.config());
    this.begin();
    putConfig(config);
    run(wasm.character_configure());
  }

  /** Takes a state that any character has saved. Playing the same ticks again then gives the same bits. */
  restore(state: Bytes): void {
    this.begin();
    io.putBytes('the state', state);
    run(wasm.character_restore());
  }

  /** Adds a velocity, in m/s. An upward part lifts it off the ground. */
  addImpulse(velocity: Vec3Like): void {
    this.begin();
    io.putVector('the impulse', velocity);
    run(wasm.character_add_impulse());
  }

  /** Sets the velocity in the world, in m/s. */
  setVelocity(velocity: Vec3Like): void {
    this.begin();
    io.putVector('the velocity', velocity);
    run(wasm.character_set_velocity());
  }

  /** Puts the feet somewhere else, at rest, and ends its mode and its layered moves. */
  teleport(position: Vec3Like): void {
    this.begin();
    io.putVector('the position', position);
    run(wasm.character_teleport());
  }

  /** Points the up axis, and gravity against it, another way. The capsule turns when it has room to. */
  setUp(up: Vec3Like): void {
    this.begin();
    io.putVector('the up axis', up);
    run(wasm.character_set_up());
  }

  /** Sets the facing, in degrees. */
  setYaw(yaw: number): void {
    this.begin();
    io.putNumber('the yaw', yaw);
    run(wasm.character_set_yaw());
  }

  /** Multiplies its top speeds, by 0 to 1000. */
  setSpeedScale(scale: number): void {
    this.begin();
    io.putNumber('the scale', scale);
    run(wasm.character_set_speed_scale());
  }

  /** Multiplies gravity, by 0 to 1000. */
  setGravityScale(scale: number): void {
    this.begin();
    io.putNumber('the scale', scale);
    run(wasm.character_set_gravity_scale());
  }

  /** Multiplies the capsule's radius and heights, each by 0.1 to 10. It grows when there is room. */
  setCapsuleScale(radius: number, height: number): void {
    this.begin();
    io.putNumber("the radius's scale", radius);
    io.putNumber("the height's scale", height);
    run(wasm.character_set_capsule_scale());
  }

  /** Makes a body the base, whatever it stands on, until this is called with `null`. */
  setParent(body: number | null): void {
    this.begin();
    io.putId('the parent', body);
    run(wasm.character_set_parent());
  }

  /** Starts a layered move. Three can run at once. */
  addMove(move: LayeredMove): void {
    this.begin();
    putMove(move);
    run(wasm.character_add_move());
  }

  /** Stops the layered moves that have this tag. */
  cancelMoves(tag: number): void {
    this.begin();
    io.put(io.whole('the tag', tag, 255));
    run(wasm.character_cancel_moves());
  }

  /** Frees its memory now, and not when it is collected. A server's character goes with `Server.remove`. */
  free(): void {
    this.#own.free();
  }
}
