// Builds the package into dist/. It needs Rust with the target wasm32-unknown-unknown.

import { execFileSync } from 'node:child_process';
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const TARGET = 'wasm32-unknown-unknown';
process.chdir(fileURLToPath(new URL('..', import.meta.url)));

/** @param {string} command @param {string[]} args */
function inRust(command, ...args) {
  return execFileSync(command, args, { cwd: 'rust', encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] }).trim();
}

/** Returns the folder that holds the two modules. SUREFOOT_WASM names one where they are built already. */
function buildWasm() {
  if (process.env.SUREFOOT_WASM) return process.env.SUREFOOT_WASM;
  if (!existsSync(inRust('rustc', '--print', 'target-libdir', '--target', TARGET))) {
    console.error(`Rust cannot build WebAssembly yet. Run: rustup target add ${TARGET}`);
    process.exit(1);
  }
  inRust('cargo', 'build', '--release', '--locked');
  const metadata = JSON.parse(inRust('cargo', 'metadata', '--no-deps', '--format-version', '1'));
  return join(metadata.target_directory, TARGET, 'release');
}

/** The exports' types, from their Rust signatures. */
function exportTypes() {
  const source = readdirSync('rust/src').map((name) => readFileSync(join('rust/src', name), 'utf8'));
  const lines = [...source.join().matchAll(/extern "C" fn (\w+)\((.*?)\)/g)].map(
    ([, name, parameters]) => `  ${name}: (${parameters.replace(/: \w+/g, ': number')}) => number;\n`,
  );
  return `export interface Exports {\n  memory: WebAssembly.Memory;\n${lines.join('')}}\n`;
}

/** The config's types, from the library's table of settings. */
async function configTypes() {
  const { init, makeConfig, presets, settings } = await import(new URL('../dist/index.js', import.meta.url).href);
  await init();
  /** @param {string[]} names */
  const union = (names) => names.map((name) => `'${name}'`).join(' | ');
  /** @type {Record<string, string>} */
  const types = {
    number: 'number',
    flag: 'boolean',
    axes: 'readonly [boolean, boolean, boolean]',
    vector: 'readonly [number, number, number]',
    layers: 'readonly number[]',
  };
  /** @param {object} table @param {string} prefix @param {string} indent @returns {string} */
  function members(table, prefix, indent) {
    const lines = Object.entries(table).map(([name, value]) => {
      const setting = settings().find((/** @type {{ key: string }} */ { key }) => key === prefix + name);
      if (!setting) return `${indent}${name}: {\n${members(value, `${prefix}${name}.`, `${indent}  `)}${indent}};\n`;
      const range = setting.kind === 'number' ? ` From ${setting.min} to ${setting.max} ${setting.unit}`.trimEnd() : '';
      const usual = value.length === 32 ? 'every layer' : JSON.stringify(value);
      const text = `${setting.text}${range && `${range}.`} By default ${usual}.`;
      return `${indent}/** ${text} */\n${indent}${name}: ${types[setting.kind] ?? union(setting.choices)};\n`;
    });
    return lines.join('');
  }
  return (
    `/** A set of settings that follows another engine. */\nexport type PresetName = ${union(presets())};\n\n` +
    `/** A character's settings. */\nexport interface Config {\n${members(makeConfig(), '', '  ')}}\n`
  );
}

/** @param {string[]} flags */
function compile(...flags) {
  const tsc = 'node_modules/typescript/bin/tsc';
  execFileSync(process.execPath, [tsc, '-p', 'tsconfig.build.json', ...flags], { stdio: 'inherit' });
}

const wasm = buildWasm();
rmSync('dist', { recursive: true, force: true });
mkdirSync('dist');
mkdirSync('src/generated', { recursive: true });
copyFileSync(join(wasm, 'surefoot_wasm.wasm'), 'dist/surefoot.wasm');
copyFileSync(join(wasm, 'surefoot_net_wasm.wasm'), 'dist/surefoot-net.wasm');
for (const name of ['LICENSE-MIT', 'LICENSE-APACHE']) copyFileSync(join('../..', name), name);
writeFileSync('src/generated/exports.ts', exportTypes());
// The config's types come from running the package, so it is first compiled without them.
compile('--noCheck', '--noResolve', '--declaration', 'false');
writeFileSync('src/generated/config.ts', await configTypes());
compile();
