import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

import { Shape, World } from 'surefoot';
import { afterAll } from 'vitest';

const { init } = await import(process.env.ENTRY);
await init();

/** A character rests this far above the ground. */
export const SKIN = 0.004;

export const inPackage = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));
export const inRepository = (path) => inPackage(`../../${path}`);
export const xyz = ({ x, y, z }) => [x, y, z];

/** A world whose body 0 is a floor at y = 0. */
export function flatWorld(options) {
  const world = new World(options);
  world.add({ shape: Shape.box([200, 1, 200]), position: [0, -0.5, 0] });
  return world;
}

/** Plays ticks, and returns their events. */
export function play(character, ticks, input = {}) {
  return Array.from({ length: ticks }, () => {
    character.world.advance();
    return character.step(input);
  }).flat();
}

/** Runs the native command line. SUREFOOT names one that is built already. */
export function native(...words) {
  const [command, ...start] = process.env.SUREFOOT ? [process.env.SUREFOOT] : ['cargo', 'run', '--quiet', '--'];
  return execFileSync(command, [...start, ...words], { cwd: inRepository(''), encoding: 'utf8', maxBuffer: 1 << 28 });
}

/** An empty folder that lasts until the file's tests end. */
export function scratch() {
  const folder = mkdtempSync(join(tmpdir(), 'surefoot-'));
  afterAll(() => rmSync(folder, { recursive: true }));
  return folder;
}
