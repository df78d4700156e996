/**
 * All of `surefoot`, with a server and a predicting client. Its WebAssembly is larger, so it has an `init` of its own.
 *
 * @module
 */

import { checkNetwork } from './link.js';
import { loadOnce, type WasmSource } from './load.js';

export * from './index.js';
export { Client, type ClientEvent, type ClientOptions, type ClientStats, type Remote } from './client.js';
export { type Conditions, type Ending, Link, type Message, type SendOptions, type Terms } from './link.js';
export { type BodyChange, Server, type ServerEvent, type ServerOptions } from './server.js';

/**
 * Loads the WebAssembly that has networking. Await it before using anything else, in place of the `init` of `surefoot`.
 *
 * @param source Where `surefoot-net.wasm` is, if it is not beside this file.
 */
export async function init(source: WasmSource = new URL('./surefoot-net.wasm', import.meta.url)): Promise<void> {
  await loadOnce(source);
  checkNetwork();
}
