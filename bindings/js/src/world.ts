import { beginBody, BODY_KEYS, type BodyOptions } from './body.js';
import * as io from './io.js';
import { begin, run, wasm, whole } from './io.js';
import { type Pose, type PoseOptions, PoseResult, putPose } from './pose.js';
import {
  beginQuery,
  type Capsule,
  type Filter,
  getHit,
  getOverlap,
  type Hit,
  type Overlap,
  putCapsule,
} from './queries.js';
import { checked, Resource } from './resource.js';
import type { Vec3Like } from './vectors.js';

/** How a {@link World} keeps time. */
export interface WorldOptions {
  /** Ticks a second, from 1 to 1000. 60 by default. */
  rate?: number;
  /** How many past ticks can be replayed or queried. By default four seconds' worth, as a `Client` needs. */
  history?: number;
}

/** A frame that is longer, such as the first after a hidden tab, is cut to this many seconds. */
const LONGEST_FRAME = 1;
const NO_FILTER: Filter = {};

/**
 * The bodies that characters meet, and the clock. Units are metres, seconds and degrees; axes are right-handed, with Y
 * up. After the first tick, a change to a body takes effect at the next {@link advance}.
 */
export class World extends Resource {
  /** Ticks a second. */
  readonly rate: number;
  #tick = 0;
  #hasStarted = false;
  #nextId = 0;
  /** The share of a tick that {@link run} has been given and has not played. */
  #owed = 0;
  readonly #pose = new PoseResult();

  constructor(options: WorldOptions = {}) {
    io.checkKeys('a world', options, ['rate', 'history']);
    const { rate = 60 } = options;
    if (!(Number.isFinite(rate) && rate >= 1 && rate <= 1000)) io.refuse('`rate`', rate, 'from 1 to 1000');
    const history = whole('`history`', options.history ?? Math.max(16, Math.ceil(4 * rate)), 65536);
    super('world', wasm.world_new(history), wasm.world_free);
    this.rate = rate;
  }

  /** The number of the newest tick. It starts at 0. */
  get tick(): number {
    return this.#tick;
  }

  /** The length of a tick, in seconds. */
  get dt(): number {
    return 1 / this.rate;
  }

  /**
   * Moves the bodies on by a tick. Step each character after it.
   *
   * @param tick Another tick to go to. Going back forgets the later ones; replaying characters alone needs no such call.
   */
  advance(tick = this.#tick + 1): void {
    begin();
    io.putTick(tick);
    io.put(this.rate);
    run(wasm.world_advance(this.handle));
    this.#tick = tick;
    this.#hasStarted = true;
  }

  /**
   * Plays the ticks that fall in a frame: for each, it advances and then calls `onTick`.
   *
   * @param seconds The time since the last frame. At most 1 is played.
   * @returns How far through the last tick to draw, from 0 to 1.
   */
  run(seconds: number, onTick: () => void): number {
    if (!(Number.isFinite(seconds) && seconds >= 0)) io.refuse("the frame's time", seconds, 'at least 0 seconds');
    this.#owed += Math.min(seconds, LONGEST_FRAME) * this.rate;
    while (this.#owed >= 1) {
      this.#owed -= 1;
      this.advance();
      onTick();
    }
    return this.#owed;
  }

  /**
   * Adds a body, and returns its id. Bodies and characters share their ids, which by default count up, so two worlds
   * that are built in the same order agree.
   */
  add(body: BodyOptions & { id?: number }): number {
    io.checkKeys('a body', body, [...BODY_KEYS, 'id']);
    return this.withId(body.id, (id) => {
      beginBody(body);
      run(wasm.world_insert(this.handle, id));
    });
  }

  /** @internal Calls `use` with the given id or a new one, which is used up only if that succeeds. */
  withId(given: number | undefined, use: (id: number) => void): number {
    const id = whole('`id`', given ?? this.#nextId);
    use(id);
    this.#nextId = Math.max(this.#nextId, id + 1);
    return id;
  }

  /** Changes a body's shape, surface or way of moving, without dropping its riders. */
  replace(id: number, body: BodyOptions): void {
    io.checkKeys('a body', body, BODY_KEYS);
    beginBody(body);
    run(wasm.world_replace(this.handle, whole('the id', id)));
  }

  /** Removes a body. Its children are hidden until its id is used again. */
  remove(id: number): void {
    run(wasm.world_remove(this.handle, whole('the id', id)));
  }

  /** Whether a body has this id. */
  has(id: number): boolean {
    run(wasm.world_contains(this.handle, whole('the id', id)));
    return io.getFlag();
  }

  /** Moves a body smoothly to a pose, relative to its parent, over the next tick. It carries and pushes characters. */
  setPose(id: number, pose: PoseOptions): void {
    begin();
    putPose(pose);
    run(wasm.world_set_pose(this.handle, whole('the id', id)));
  }

  /** Makes a body jump to a pose on the next tick. It carries nobody there. */
  teleport(id: number, pose: PoseOptions): void {
    begin();
    putPose(pose);
    run(wasm.world_teleport(this.handle, whole('the id', id)));
  }

  /** Where to draw a body, a `fraction` of the way through the newest tick. The next call overwrites the result. */
  pose(id: number, fraction = 1): Pose | null {
    begin();
    io.putNumber('the fraction', fraction);
    run(wasm.world_pose(this.handle, whole('the id', id)));
    return this.#pose.readSome();
  }

  /**
   * The first surface on the line from `origin` to `origin + reach`.
   *
   * @param into An earlier hit to overwrite, in place of making a new one.
   */
  castRay(origin: Vec3Like, reach: Vec3Like, filter = NO_FILTER, into?: Hit | null): Hit | null {
    beginQuery(filter);
    io.putVector('the origin', origin);
    io.putVector('the origin', origin);
    io.put(0);
    io.putVector('the reach', reach);
    run(wasm.world_cast(this.handle));
    return getHit(into);
  }

  /** The first surface that a capsule or a sphere touches as it moves. `into` is as for {@link castRay}. */
  castCapsule(capsule: Capsule, motion: Vec3Like, filter = NO_FILTER, into?: Hit | null): Hit | null {
    beginQuery(filter);
    putCapsule(capsule);
    io.putVector('the motion', motion);
    run(wasm.world_cast(this.handle));
    return getHit(into);
  }

  /** What a capsule or a sphere overlaps, by rising id. */
  overlaps(capsule: Capsule, filter = NO_FILTER): readonly Overlap[] {
    beginQuery(filter);
    putCapsule(capsule);
    run(wasm.world_overlaps(this.handle));
    return io.getList(getOverlap);
  }

  /** @internal Writes the tick that characters are to play. */
  putStep(tick: number | undefined): void {
    if (!this.#hasStarted) throw new io.SurefootError('advance the world before stepping a character');
    io.putTick(tick);
  }
}

/** @internal */
export function checkedWorld(world: World): World {
  return checked('the world', world, World, 'World');
}
