import { type ConfigOptions, merged, putConfig } from './config.js';
import * as io from './io.js';
import { type Bytes, run, wasm } from './io.js';
import { Resource } from './resource.js';
import { checkedWorld, type World } from './world.js';

/** What a server and its clients must agree on, besides the version, the tick rate and the world's bodies. */
export interface Terms {
  /** The config that the game's characters start from. */
  config?: ConfigOptions;
  /** Anything else that must match, such as the game's build number. */
  game?: string;
}

/** Why a connection ended, or never began. */
export interface Ending {
  readonly reason:
    'version' | 'tick-rate' | 'level' | 'config' | 'full' | 'kicked' | 'closed' | 'left' | 'timed-out' | 'lost';
  /** The reason in words, such as "the server has another level". */
  readonly message: string;
}

/** A message of the game's own. */
export interface Message {
  /** The tick that it belongs to. It is handed over once that tick has been played. */
  readonly tick: number;
  readonly bytes: Uint8Array<ArrayBuffer>;
}

/** How a message is sent. */
export interface SendOptions {
  /** Whether it is sent again until it arrives, in order. True by default. */
  reliable?: boolean;
}

/** @internal */
export function checkNetwork(): void {
  if ((wasm.link_new as unknown) !== undefined) return;
  throw new io.SurefootError("the loaded WebAssembly has no networking: call the `init` of 'surefoot/net' first");
}

/** @internal Starts a call with the terms, and then these optional numbers. */
export function beginTerms<K extends string>(
  what: string,
  world: World,
  options: Terms & Partial<Record<K, number>>,
  keys: readonly K[],
): void {
  checkNetwork();
  io.checkKeys(what, options, ['config', 'game', ...keys]);
  const config = merged(options.config);
  io.begin();
  putConfig(config);
  io.put(checkedWorld(world).rate);
  io.putBytes('`game`', new TextEncoder().encode(options.game));
  for (const key of keys) io.putOptional(`\`${key}\``, options[key]);
}

/** @internal */
export function putMessage(bytes: Bytes, options: SendOptions): void {
  io.checkKeys('sending', options, ['reliable']);
  io.putFlag('`reliable`', options.reliable ?? true);
  io.putBytes('the message', bytes);
}

/** @internal */
export function getEnding(): Ending | null {
  return io.getFlag() ? { reason: io.getName() as Ending['reason'], message: io.getText() } : null;
}

/** How bad a {@link Link} is. Each is 0 by default. */
export interface Conditions {
  /** In seconds. A packet takes half of it. */
  roundTrip?: number;
  /** How much each packet's delay varies, plus or minus, in seconds. */
  jitter?: number;
  /** The share of packets that are lost, from 0 to 1. */
  loss?: number;
}

function beginConditions(conditions: Conditions): void {
  const keys = ['roundTrip', 'jitter', 'loss'] as const;
  io.checkKeys('a link', conditions, keys);
  io.begin();
  for (const key of keys) io.putNumber(`\`${key}\``, conditions[key] ?? 0);
}

/** One direction of a simulated network, which delays, reorders and loses packets. Times are in seconds. */
export class Link extends Resource {
  /** @param seed Chooses the random numbers. */
  constructor(conditions: Conditions = {}, seed = 0) {
    checkNetwork();
    beginConditions(conditions);
    super('link', wasm.link_new(io.whole('the seed', seed)), wasm.link_free);
  }

  /** Changes the conditions for packets sent from now on. */
  setConditions(conditions: Conditions): void {
    beginConditions(conditions);
    run(wasm.link_set_conditions(this.handle));
  }

  /** Sends a packet at the time `now`. */
  send(packet: Bytes, now: number): void {
    io.begin();
    io.putNumber('the time', now);
    io.putBytes('the packet', packet);
    run(wasm.link_send(this.handle));
  }

  /** Takes the packets that have arrived by the time `now`. */
  *receive(now: number): Generator<Uint8Array<ArrayBuffer>, void> {
    for (;;) {
      io.begin();
      io.putNumber('the time', now);
      run(wasm.link_receive(this.handle));
      if (!io.getFlag()) return;
      yield io.getBytes();
    }
  }
}
