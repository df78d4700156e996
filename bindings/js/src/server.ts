import { beginWithPath, type Path, putPath } from './body.js';
import { Character } from './character.js';
import { Holder } from './character-view.js';
import { type Input, InputResult, type PlayedInput, putInput } from './input.js';
import * as io from './io.js';
import { type Bytes, run, wasm } from './io.js';
import { beginTerms, type Ending, getEnding, type Message, putMessage, type SendOptions, type Terms } from './link.js';
import { type PoseOptions, putPose } from './pose.js';
import { getHit, type Hit } from './queries.js';
import { checked, Resource } from './resource.js';
import type { Vec3Like } from './vectors.js';
import type { World } from './world.js';

/** A server's terms and settings. */
export interface ServerOptions extends Terms {
  /** The most clients, counting those that wait to be admitted. 256 by default. */
  maxClients?: number;
  /** A client is sent at most this many other characters, the nearest. 256 by default. */
  maxRemotes?: number;
  /** How many neighbours a client simulates with its own character. 4 by default, and at most 16. */
  maxSimulated?: number;
  /** Snapshots a second for each client. 20 by default. */
  snapshotRate?: number;
  /** A client is sent the characters and platforms within this many metres. 100 by default. */
  interestRadius?: number;
  /** The bytes a second that each client is sent. 24,000 by default. */
  downloadRate?: number;
  /** Simulated neighbours are within this many metres. 6 by default. */
  simulationRadius?: number;
  /** A client that is silent for this many seconds is dropped. 5 by default. */
  timeout?: number;
  /** The seconds of poses kept for {@link Server.testShot}. 1 by default. */
  history?: number;
  /** The most metres by which a client's account of what it drew is believed. 8 by default. */
  viewTolerance?: number;
  /** The fastest that a client's root motion may move it, in m/s. 15 by default; a game without any should set 0. */
  rootMotionSpeed?: number;
}

const SETTINGS = [
  ...(['maxClients', 'maxRemotes', 'maxSimulated', 'snapshotRate', 'interestRadius', 'downloadRate'] as const),
  ...(['simulationRadius', 'timeout', 'history', 'viewTolerance', 'rootMotionSpeed'] as const),
];

/** Something that a server's game should know. */
export type ServerEvent =
  /** Answer with {@link Server.admit} or {@link Server.kick}. */
  | { readonly type: 'asked'; readonly client: number }
  /** `character` is the id of the one that it played, which has gone too. */
  | ({ readonly type: 'refused' | 'left'; readonly client: number; readonly character: number | null } & Ending);

/** A change to a body, which every client is told of. A path's times count from the change. */
export type BodyChange = 'remove' | { place: PoseOptions } | { path: Path };

function putClient(client: number): void {
  io.put(io.whole('the client', client, Number.MAX_SAFE_INTEGER));
}

/**
 * Steps every character, and has the last word on where they are. It has no socket and reads no clock: packets go in
 * through {@link receive} and come out of {@link packets}, and may be lost, repeated and reordered on the way. The game
 * gives each connection a number of its own, as its `client`.
 */
export class Server extends Resource {
  /** The world that it advances. */
  readonly world: World;
  readonly #input = new InputResult();

  /** Make it straight after loading the level, since a client whose bodies differ is refused. */
  constructor(world: World, options: ServerOptions = {}) {
    beginTerms('a server', world, options, SETTINGS);
    for (const key of SETTINGS.slice(0, 3)) io.whole(`\`${key}\``, options[key] ?? 0);
    super('server', wasm.server_new(world.handle), wasm.server_free);
    this.world = world;
  }

  /** Advances the world, plays a tick for all characters as one crowd, and writes the packets that are due. */
  step(): void {
    run(wasm.server_next_tick(this.handle));
    const tick = io.get();
    // `World.run` has advanced it already.
    if (this.world.tick !== tick) this.world.advance(tick);
    run(wasm.server_step(this.handle, this.world.handle));
  }

  /** Takes in a packet from a client. A bad one is dropped. */
  receive(client: number, packet: Bytes): void {
    io.begin();
    putClient(client);
    io.putBytes('the packet', packet);
    run(wasm.server_receive(this.handle));
  }

  /** Takes the packets to send. */
  *packets(): Generator<{ client: number; bytes: Uint8Array<ArrayBuffer> }, void> {
    for (;;) {
      run(wasm.server_poll_packet(this.handle));
      if (!io.getFlag()) return;
      yield { client: io.get(), bytes: io.getBytes() };
    }
  }

  /** Takes the news of clients that come and go. */
  *events(): Generator<ServerEvent, void> {
    for (;;) {
      run(wasm.server_poll_event(this.handle));
      if (!io.getFlag()) return;
      const [type, client, character, ending] = [io.getName(), io.get(), io.getId(), getEnding()];
      yield ending ? { type: type as 'refused' | 'left', client, character, ...ending } : { type: 'asked', client };
    }
  }

  /**
   * Lets in a client that asked, to play this character. The server steps the character from now on. It can still be
   * read and changed, and its client is corrected once for each change.
   */
  admit(client: number, character: Character): void {
    io.begin();
    putClient(client);
    this.#take(character);
  }

  /** Adds a character that no client plays. Move it with {@link setInput}. */
  add(character: Character): void {
    io.begin();
    io.put(NaN);
    this.#take(character);
  }

  #take(character: Character): void {
    if (checked('the character', character, Character, 'Character').world !== this.world) {
      throw new io.SurefootError('the character is in another world than the server');
    }
    run(wasm.server_add(this.handle, character.handle));
    character.free();
    character.holder = Holder.server;
    character.owner = this;
  }

  #putOwn(character: Character): void {
    if (checked('the character', character, Character, 'Character').owner !== this) {
      throw new io.SurefootError("the character is not this server's");
    }
    io.put(character.id);
  }

  /** Removes a character, and kicks the client that plays it. */
  remove(character: Character): void {
    io.begin();
    this.#putOwn(character);
    run(wasm.server_remove(this.handle));
  }

  /** Sets the input of a character that no client plays. It is repeated until the next. */
  setInput(character: Character, input: Input): void {
    io.begin();
    this.#putOwn(character);
    putInput(input);
    run(wasm.server_set_input(this.handle));
  }

  /** A character's input on the last tick, for the game's own buttons. The next call overwrites the result. */
  input(character: Character): PlayedInput {
    io.begin();
    this.#putOwn(character);
    run(wasm.server_input(this.handle));
    return this.#input.read();
  }

  /**
   * Tests a client's shot on the last tick against a character as that client saw it.
   *
   * @param origin Where the ray starts, such as the eye of the shooter as the server has it now.
   */
  testShot(client: number, target: Character, origin: Vec3Like, reach: Vec3Like): Hit | null {
    io.begin();
    putClient(client);
    this.#putOwn(target);
    io.putVector('the origin', origin);
    io.putVector('the reach', reach);
    run(wasm.server_test_shot(this.handle, this.world.handle));
    return getHit(null);
  }

  /** Sends clients the pose of a body that the game moves with `setPose`. Their worlds must have it as `posed`. */
  replicate(body: number): void {
    io.begin();
    io.put(io.whole('the body', body));
    run(wasm.server_replicate(this.handle));
  }

  /**
   * Changes a body on the server and on every client, even one that joins later.
   *
   * @param tick When; the next tick by default. With a round trip's notice, no client is corrected.
   */
  changeBody(body: number, change: BodyChange, tick?: number): void {
    if (change !== 'remove') io.checkKeys('a change', change, ['place', 'path']);
    beginWithPath(change !== 'remove' && 'path' in change ? change.path : undefined);
    io.put(io.whole('the body', body));
    io.putTick(tick);
    if (change === 'remove') io.put(0);
    else if ('path' in change) {
      io.put(2);
      putPath(change.path);
    } else {
      io.put(1);
      putPose(change.place);
    }
    run(wasm.server_change_body(this.handle));
  }

  /** Sends a client a message of the game's own. */
  send(client: number, bytes: Bytes, options: SendOptions = {}): void {
    io.begin();
    putClient(client);
    putMessage(bytes, options);
    run(wasm.server_send(this.handle));
  }

  /** Sends a message to every admitted client. */
  broadcast(bytes: Bytes, options: SendOptions = {}): void {
    io.begin();
    io.put(NaN);
    putMessage(bytes, options);
    run(wasm.server_send(this.handle));
  }

  /** Takes the clients' messages. Call it after each step: a client's unread messages go when it does. */
  *messages(): Generator<Message & { readonly client: number }, void> {
    for (;;) {
      run(wasm.server_poll_message(this.handle));
      const tick = io.get();
      if (Number.isNaN(tick)) return;
      yield { tick, client: io.get(), bytes: io.getBytes() };
    }
  }

  /** Sends a client away, and removes its character. */
  kick(client: number): void {
    io.begin();
    putClient(client);
    run(wasm.server_kick(this.handle));
  }

  /** Says that a client's socket has closed, so that its character goes now and not at the timeout. */
  lose(client: number): void {
    io.begin();
    putClient(client);
    run(wasm.server_lose(this.handle));
  }

  /** Sends every client away. Send the packets afterwards. */
  close(): void {
    run(wasm.server_close(this.handle));
  }
}
