// Measures what a player downloads: an entry point's WebAssembly and its minified JavaScript.

import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { brotliCompressSync, gzipSync } from 'node:zlib';

import { build } from 'vite';

const MOST_GZIPPED_KB = 300;
const inDist = (name) => fileURLToPath(new URL(`../dist/${name}`, import.meta.url));

const table = {};
for (const [name, script, wasm] of [
  ['surefoot', 'index.js', 'surefoot.wasm'],
  ['surefoot/net', 'net.js', 'surefoot-net.wasm'],
]) {
  const rolldownOptions = { input: inDist(script), preserveEntrySignatures: 'strict' };
  const { output } = await build({ logLevel: 'error', build: { write: false, rolldownOptions } });
  const files = [output[0].code, readFileSync(inDist(wasm))];
  const kB = (compress) => Math.round(files.reduce((sum, file) => sum + compress(file).length, 0) / 1000);
  table[name] = { gzip: kB((file) => gzipSync(file, { level: 9 })), brotli: kB(brotliCompressSync) };
  if (table[name].gzip > MOST_GZIPPED_KB) process.exitCode = 1;
}
console.log(`Kilobytes to download; the target is ${MOST_GZIPPED_KB} with gzip`);
console.table(table);
