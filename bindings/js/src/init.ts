import { loadOnce, type WasmSource } from './load.js';

/**
 * Loads Surefoot's WebAssembly. Await it before using anything else; later calls do nothing.
 *
 * @param source Where the module is, if it is not beside this file.
 */
export function init(source: WasmSource = new URL('./surefoot.wasm', import.meta.url)): Promise<void> {
  return loadOnce(source);
}
