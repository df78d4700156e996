import { CharacterView, Holder } from './character-view.js';
import { type CharacterEvent, getEvent, type Mode } from './events.js';
import { type Input, putInput } from './input.js';
import * as io from './io.js';
import { type Bytes, run, wasm } from './io.js';
import { beginTerms, type Ending, getEnding, type Message, putMessage, type SendOptions, type Terms } from './link.js';
import { type Placement, PlacementResult, type Pose, PoseResult } from './pose.js';
import { Resource } from './resource.js';
import { type Vec3, Vector } from './vectors.js';
import type { World } from './world.js';

/** A client's terms and settings. Times are in seconds. */
export interface ClientOptions extends Terms {
  /** How much sooner than needed an input should reach the server. 0.016 by default. */
  margin?: number;
  /** The bytes a second that it aims to send. 2,800 by default. */
  uploadRate?: number;
  /** The half-life of a correction on the screen. 0.06 by default. */
  smoothing?: number;
  /** A correction of more metres than this is not smoothed. 2 by default. */
  snapDistance?: number;
  /** How many snapshots behind the slowest arrivals others are drawn. 2 by default. */
  bufferedSnapshots?: number;
  /** The longest that another character carries on without news. 0.25 by default. */
  extrapolation?: number;
  /** The silence from the server after which it gives up. 5 by default. */
  timeout?: number;
}

const SETTINGS = [
  'margin',
  'uploadRate',
  'smoothing',
  'snapDistance',
  'bufferedSnapshots',
  'extrapolation',
  'timeout',
] as const;

/** Something that a client's game should know. A later version may add more types. */
export type ClientEvent =
  /** An event of the player's is given once, however often it is replayed. One that proves wrong is withdrawn. */
  | { readonly type: 'happened' | 'withdrawn'; readonly tick: number; readonly event: CharacterEvent }
  /** An event of the other character `id`, given as its tick is drawn. */
  | { readonly type: 'remote'; readonly tick: number; readonly id: number; readonly event: CharacterEvent }
  /** The prediction was wrong by `distance` metres. */
  | { readonly type: 'corrected'; readonly tick: number; readonly distance: number }
  | { readonly type: 'body-appeared' | 'body-vanished'; readonly tick: number; readonly body: number };

/** Another character, as it should be drawn now. The fields are as for a `Character`. */
export interface Remote extends Placement {
  readonly id: number;
  readonly bodyForward: Vec3;
  readonly bodyUp: Vec3;
  readonly relativeVelocity: Vec3;
  readonly radius: number;
  /** Its aim above the horizon, in degrees. */
  readonly pitch: number;
  readonly isGrounded: boolean;
  readonly isCrouched: boolean;
  readonly mode: Mode;
}

/** A client's counters and measures. */
export interface ClientStats {
  /** In seconds. */
  readonly roundTrip: number;
  /** The share of the server's packets that are lost, from 0 to 1. */
  readonly loss: number;
  /** In metres. */
  readonly largestCorrection: number;
  readonly corrections: number;
  readonly ticks: number;
  readonly replayedTicks: number;
  /** How many ticks it is ahead of the server's last word. */
  readonly lead: number;
  readonly bytesSent: number;
  readonly bytesReceived: number;
  /** Packets that were broken, repeated or stale. */
  readonly droppedPackets: number;
}

const STATS = [
  ...(['roundTrip', 'loss', 'largestCorrection', 'corrections', 'ticks', 'replayedTicks', 'lead'] as const),
  ...(['bytesSent', 'bytesReceived', 'droppedPackets'] as const),
];

class RemoteResult extends PlacementResult implements Remote {
  id = 0;
  readonly bodyForward = new Vector();
  readonly bodyUp = new Vector();
  readonly relativeVelocity = new Vector();
  radius = 0;
  pitch = 0;
  isGrounded = false;
  isCrouched = false;
  mode: Mode = 'walking';

  override read(): this {
    super.read();
    io.getVector(this.bodyForward);
    io.getVector(this.bodyUp);
    io.getVector(this.relativeVelocity);
    this.id = io.get();
    this.radius = io.get();
    this.pitch = io.get();
    this.isGrounded = io.getFlag();
    this.isCrouched = io.getFlag();
    this.mode = io.getName() as Mode;
    return this;
  }
}

/**
 * Runs the player's character ahead of the server, replays it when the two disagree, and draws the others. It has no
 * socket and reads no clock. Times are seconds on any steady clock, such as `performance.now() / 1000`. Each method
 * that says where to draw something overwrites its last result.
 */
export class Client extends Resource {
  /** The world that it advances. */
  readonly world: World;
  #character: CharacterView | null = null;
  readonly #placement = new PlacementResult();
  readonly #serverPlacement = new PlacementResult();
  readonly #pose = new PoseResult();
  readonly #remotes: RemoteResult[] = [];

  /** It starts to join as soon as its packets are sent. The world must be built as the server's was. */
  constructor(world: World, options: ClientOptions = {}) {
    beginTerms('a client', world, options, SETTINGS);
    super('client', wasm.client_new(world.handle), wasm.client_free);
    this.world = world;
  }

  /** Takes in a packet that arrived at the time `now`. A bad one is dropped and counted. */
  receive(packet: Bytes, now: number): void {
    io.begin();
    io.putNumber('the time', now);
    io.putBytes('the packet', packet);
    run(wasm.client_receive(this.handle));
  }

  /**
   * Moves on to the time `now`. For each tick that is due, it advances the world, corrects if it must, and predicts
   * with an input from `nextInput`. Call it on each frame, in place of `World.run`, and then send its packets.
   */
  update(now: number, nextInput: () => Input): void {
    io.begin();
    io.putNumber('the time', now);
    run(wasm.client_update(this.handle));
    for (;;) {
      run(wasm.client_next_tick(this.handle));
      const tick = io.get();
      if (Number.isNaN(tick)) return;
      const input = nextInput();
      this.world.advance(tick);
      io.begin();
      putInput(input);
      run(wasm.client_step(this.handle, this.world.handle));
    }
  }

  /** Takes the packets to send. */
  *packets(): Generator<Uint8Array<ArrayBuffer>, void> {
    for (;;) {
      run(wasm.client_poll_packet(this.handle));
      if (!io.getFlag()) return;
      yield io.getBytes();
    }
  }

  /** Takes what has happened. Use these, and not the `events` of its {@link character}, which replays repeat. */
  *events(): Generator<ClientEvent, void> {
    for (;;) {
      run(wasm.client_poll_event(this.handle));
      if (!io.getFlag()) return;
      const [type, tick, number] = [io.getName() as ClientEvent['type'], io.get(), io.get()];
      if (type === 'happened' || type === 'withdrawn') yield { type, tick, event: getEvent() };
      else if (type === 'remote') yield { type, tick, id: number, event: getEvent() };
      else if (type === 'corrected') yield { type, tick, distance: number };
      else yield { type, tick, body: number };
    }
  }

  #readStatus(offset: number): void {
    run(wasm.client_status(this.handle));
    io.skip(offset);
  }

  /** The player's character as predicted, from the first tick on. */
  get character(): CharacterView | null {
    this.#readStatus(0);
    const id = io.getId();
    return id === null ? null : (this.#character ??= new CharacterView(id, Holder.client, this));
  }

  /** How far through the last predicted tick to draw, from 0 to 1. */
  get fraction(): number {
    this.#readStatus(1);
    return io.get();
  }

  /** How far it has got. It is `'waiting'` from when it is admitted until its first tick. */
  get status(): 'joining' | 'waiting' | 'playing' | 'ended' {
    this.#readStatus(2);
    return io.getName() as Client['status'];
  }

  /** Why it has ended, if it has. */
  get ending(): Ending | null {
    this.#readStatus(3);
    return getEnding();
  }

  /** Its counters and measures. */
  stats(): ClientStats {
    run(wasm.client_stats(this.handle));
    return Object.fromEntries(STATS.map((key) => [key, io.get()])) as Record<keyof ClientStats, number>;
  }

  /** Where to draw the player, between ticks and with corrections smoothed. */
  placement(): Placement | null {
    run(wasm.client_placement(this.handle, this.world.handle));
    return this.#placement.readSome();
  }

  /** Where to draw the server's latest word on the player, as a ghost: on its base as that is now. */
  serverPlacement(): Placement | null {
    run(wasm.client_server_placement(this.handle, this.world.handle));
    return this.#serverPlacement.readSome();
  }

  /** Where to draw a body, between ticks and with corrections smoothed. Riders are drawn to match. */
  bodyPose(body: number): Pose | null {
    io.begin();
    io.put(io.whole('the body', body));
    run(wasm.client_body_pose(this.handle, this.world.handle));
    return this.#pose.readSome();
  }

  /** The other characters nearby, by rising id. */
  remotes(): readonly Remote[] {
    run(wasm.client_remotes(this.handle, this.world.handle));
    let count = 0;
    while (io.getFlag()) (this.#remotes[count++] ??= new RemoteResult()).read();
    this.#remotes.length = count;
    return this.#remotes;
  }

  /** Sends the server a message of the game's own. It belongs to the next tick that the client plays. */
  send(bytes: Bytes, options: SendOptions = {}): void {
    io.begin();
    putMessage(bytes, options);
    run(wasm.client_send(this.handle));
  }

  /** Takes the server's messages. */
  *messages(): Generator<Message, void> {
    for (;;) {
      run(wasm.client_poll_message(this.handle));
      const tick = io.get();
      if (Number.isNaN(tick)) return;
      yield { tick, bytes: io.getBytes() };
    }
  }

  /** Leaves the server. Send the packets afterwards. */
  leave(): void {
    run(wasm.client_leave(this.handle));
  }

  /** Says that the socket has closed. */
  lose(): void {
    run(wasm.client_lose(this.handle));
  }
}
