import { getConfig, settings } from './config.js';
import {
  type CharacterEvent,
  type Contact,
  getContact,
  getEvent,
  getImpulse,
  type Impulse,
  type Mode,
} from './events.js';
import type { Config } from './generated/config.js';
import * as io from './io.js';
import { run, wasm } from './io.js';
import { type Placement, PlacementResult } from './pose.js';
import type { Resource } from './resource.js';
import { type Vec3, Vector } from './vectors.js';

/** @internal Who holds a character. */
export const Holder = { itself: 0, server: 1, client: 2 } as const;

/**
 * What can be read of a character. Each vector and placement is an object that the next read of the same property
 * overwrites, so that reading makes no garbage. Read it again after a tick, and copy it to keep it.
 */
export class CharacterView {
  /** Its id in contacts, hits and other characters' `base`. No body has it. */
  readonly id: number;
  /** @internal */
  holder: number;
  /** @internal */
  owner: Resource;
  readonly #position = new Vector();
  readonly #velocity = new Vector();
  readonly #relativeVelocity = new Vector();
  readonly #forward = new Vector();
  readonly #up = new Vector();
  readonly #bodyForward = new Vector();
  readonly #bodyUp = new Vector();
  readonly #placement = new PlacementResult();

  /** @internal */
  constructor(id: number, holder: number, owner: Resource) {
    this.id = id;
    this.holder = holder;
    this.owner = owner;
  }

  /** @internal */
  putPlace(): void {
    io.put(this.holder);
    io.put(this.owner.handle);
    io.put(this.id);
  }

  /** @internal Starts a call about this character. */
  begin(): void {
    io.begin();
    this.putPlace();
  }

  #readMotion(offset: number): void {
    this.begin();
    run(wasm.character_motion());
    io.skip(offset);
  }

  #readStance(offset: number): void {
    this.begin();
    run(wasm.character_stance());
    io.skip(offset);
  }

  /** The feet: the capsule's lowest point. */
  get position(): Vec3 {
    this.#readMotion(0);
    return io.getVector(this.#position);
  }

  /** The velocity in the world, the base's included, in m/s. */
  get velocity(): Vec3 {
    this.#readMotion(3);
    return io.getVector(this.#velocity);
  }

  /** The velocity relative to the base, in m/s: the one to animate legs by. */
  get relativeVelocity(): Vec3 {
    this.#readMotion(6);
    return io.getVector(this.#relativeVelocity);
  }

  /** Whether something supports it. */
  get isGrounded(): boolean {
    this.#readMotion(9);
    return io.getFlag();
  }

  /** The id of the body or the character that carries it. A fixed floor counts. */
  get base(): number | null {
    this.#readMotion(10);
    return io.getId();
  }

  /** The direction that it faces. */
  get forward(): Vec3 {
    this.#readStance(0);
    return io.getVector(this.#forward);
  }

  /** The capsule's axis. Gravity points against it. */
  get up(): Vec3 {
    this.#readStance(3);
    return io.getVector(this.#up);
  }

  /** The direction to draw the body in. It follows the travel during a slide, while the facing does not. */
  get bodyForward(): Vec3 {
    this.#readStance(6);
    return io.getVector(this.#bodyForward);
  }

  /** The up axis to draw the body with. It leans during a slide, while the capsule does not. */
  get bodyUp(): Vec3 {
    this.#readStance(9);
    return io.getVector(this.#bodyUp);
  }

  /** The facing, from -180° to 180°: 0 looks along -Z and 90 along -X. */
  get yaw(): number {
    this.#readStance(12);
    return io.get();
  }

  /** The capsule's radius now, in metres. */
  get radius(): number {
    this.#readStance(13);
    return io.get();
  }

  /** The capsule's height now, in metres. */
  get height(): number {
    this.#readStance(14);
    return io.get();
  }

  /** Whether the capsule is lower than when standing, by choice or for want of room. */
  get isCrouched(): boolean {
    this.#readStance(15);
    return io.getFlag();
  }

  /** The active mode. */
  get mode(): Mode {
    this.#readStance(16);
    return io.getName() as Mode;
  }

  /** The form that it collides with now. It takes another from its config when there is room. */
  get shape(): Config['shape'] {
    this.#readStance(17);
    return io.getName() as Config['shape'];
  }

  /** What happened in its last tick, in order. */
  get events(): readonly CharacterEvent[] {
    this.begin();
    run(wasm.character_events());
    return io.getList(getEvent);
  }

  /** The floor that its last tick ended on, and the walls and ceilings that stopped or pushed it. A new list. */
  contacts(): readonly Contact[] {
    this.begin();
    run(wasm.character_contacts());
    return io.getList(getContact);
  }

  /** What it gave in its last tick to bodies that have a `mass`. */
  impulses(): readonly Impulse[] {
    this.begin();
    run(wasm.character_impulses());
    return io.getList(getImpulse);
  }

  /** The ids of the volumes that it is in. */
  volumes(): readonly number[] {
    this.begin();
    run(wasm.character_volumes());
    return io.getList(io.get);
  }

  /** A copy of its settings. */
  config(): Config {
    settings();
    this.begin();
    run(wasm.character_config());
    return getConfig();
  }

  /**
   * Where to draw it, a `fraction` of the way through its last tick. This is worked out in the base's frame, so a rider
   * does not shimmer against its platform.
   */
  interpolate(fraction: number): Placement {
    this.begin();
    io.putNumber('the fraction', fraction);
    run(wasm.character_interpolate());
    return this.#placement.read();
  }

  /** Its whole state, without its config, in a form that later versions and the native library can read. */
  save(): Uint8Array<ArrayBuffer> {
    this.begin();
    run(wasm.character_save());
    return io.getBytes();
  }
}
