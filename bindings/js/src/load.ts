import { attach, SurefootError } from './io.js';

/** The URL of the `.wasm` file, a response that holds it, its bytes, or the compiled module. */
export type WasmSource = string | URL | Response | BufferSource | WebAssembly.Module;

let loading: Promise<void> | undefined;

/** @internal Only the first call that succeeds loads anything. */
export function loadOnce(source: WasmSource): Promise<void> {
  return (loading ??= load(source).catch((cause: unknown) => {
    loading = undefined;
    const why = cause instanceof Error ? cause.message : String(cause);
    throw new SurefootError(`Could not load Surefoot's WebAssembly: ${why}`, { cause });
  }));
}

async function load(source: WasmSource): Promise<void> {
  if (typeof WebAssembly !== 'object') throw new Error('there is no WebAssembly here');
  const code = source instanceof WebAssembly.Module ? source : await WebAssembly.compile(await read(source));
  attach(await WebAssembly.instantiate(code));
}

async function read(source: string | URL | Response | BufferSource): Promise<BufferSource> {
  if (source instanceof ArrayBuffer || ArrayBuffer.isView(source)) return source;
  if (!(source instanceof Response) && String(source).startsWith('file:') && 'process' in globalThis) {
    // The name is in a variable so that bundlers leave it alone.
    const name = 'node:fs/promises';
    const files = (await import(/* @vite-ignore */ /* webpackIgnore: true */ name)) as {
      readFile(url: URL): Promise<BufferSource>;
    };
    return files.readFile(new URL(source));
  }
  const response = source instanceof Response ? source : await fetch(source);
  // A development server answers for a missing file with its front page.
  if (!response.ok || response.headers.get('content-type')?.startsWith('text/html')) {
    throw new Error(`it is not at ${response.url}. Give init() the URL that your bundler has for it`);
  }
  return response.arrayBuffer();
}
