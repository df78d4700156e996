import {
  type CharacterView,
  Client,
  type Conditions,
  type Input,
  Link,
  type Pose,
  Server,
  type World,
} from 'surefoot/net';

import type { Level } from '../levels/level.js';
import { type Cast, type Game, type Look, lookOf } from './game.js';

/** The number that the server knows its one client by. */
const CLIENT = 0;
/** The seconds that joining may take. */
const PATIENCE = 30;
/** How many of the server's ticks are remembered, to draw a player who does not predict. */
const REMEMBERED = 256;

/** A server and a client in one page, which share nothing but packets. Their clock is the sum of the frames. */
export class OnlineGame implements Game {
  readonly world: World;
  readonly player: CharacterView;
  readonly client: Client;
  /** Without prediction the player is drawn where the server last said. */
  isPredicting = true;
  readonly #server: Server;
  readonly #up: Link;
  readonly #down: Link;
  readonly #serverLooks: Look[] = [];
  #now = 0;

  /** Joins at once, by running the clock on until the client plays. */
  constructor(
    readonly cast: Cast,
    level: Level,
    conditions: Conditions,
  ) {
    const terms = { config: cast.hero.config(), timeout: PATIENCE };
    this.world = level.makeWorld(cast.world.tick);
    this.client = new Client(this.world, terms);
    this.#server = new Server(cast.world, { ...terms, snapshotRate: cast.world.rate, interestRadius: 1000 });
    for (const { character } of cast.extras) this.#server.add(character);
    this.#up = new Link(conditions, 1);
    this.#down = new Link(conditions, 2);
    while (!this.client.character) this.update(this.world.dt, () => ({}));
    this.player = this.client.character;
  }

  get fraction(): number {
    return this.client.fraction;
  }

  setConditions(conditions: Conditions): void {
    for (const link of [this.#up, this.#down]) link.setConditions(conditions);
  }

  /** A long frame is played in slices, or it would add to the round trip. */
  update(seconds: number, nextInput: () => Input): void {
    const slices = Math.ceil((2 * seconds) / this.world.dt);
    for (let slice = 0; slice < slices; slice++) {
      this.#now += seconds / slices;
      this.#updateClient(nextInput);
      for (const packet of this.#up.receive(this.#now)) this.#server.receive(CLIENT, packet);
      this.cast.world.run(seconds / slices, () => this.#stepServer());
    }
  }

  #updateClient(nextInput: () => Input): void {
    for (const packet of this.#down.receive(this.#now)) this.client.receive(packet, this.#now);
    this.client.update(this.#now, nextInput);
    for (const packet of this.client.packets()) this.#up.send(packet, this.#now);
    const { ending } = this.client;
    if (ending) throw new Error(`The connection ended: ${ending.message}`);
  }

  #stepServer(): void {
    const { world, hero, extras } = this.cast;
    for (const event of this.#server.events()) if (event.type === 'asked') this.#server.admit(CLIENT, hero);
    for (const extra of extras) this.#server.setInput(extra.character, extra.act(world.tick));
    this.#server.step();
    this.#serverLooks[world.tick % REMEMBERED] = lookOf(hero, hero.interpolate(1));
    for (const { bytes } of this.#server.packets()) this.#down.send(bytes, this.#now);
  }

  #predictedLook(): Look {
    return lookOf(this.player, this.client.placement() ?? this.player.interpolate(1));
  }

  /** The player as of the last tick that the client has heard of. */
  serverLook(): Look {
    const then = this.#serverLooks[(this.world.tick - this.client.stats().lead) % REMEMBERED] as Look | undefined;
    return { ...(then ?? this.#predictedLook()), ...structuredClone(this.client.serverPlacement()) };
  }

  playerLook(): Look {
    const predicted = this.#predictedLook();
    // No game makes the view wait for the server.
    return this.isPredicting ? predicted : { ...this.serverLook(), forward: predicted.forward, up: predicted.up };
  }

  otherLooks(): readonly Look[] {
    return this.client.remotes();
  }

  bodyPose(id: number): Pose | null {
    return this.client.bodyPose(id);
  }

  free(): void {
    for (const part of [this.client, this.#server, this.#up, this.#down, this.world, this.cast.world]) part.free();
  }
}
