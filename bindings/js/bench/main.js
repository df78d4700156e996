// Times one character's tick beside Jolt and Rapier, and measures garbage and size. It fails if a target is missed.

import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

import { jolt, rapier, surefoot, surefootCrowd } from './engines.js';
import { direction, RATE, scenes, SPEED, starts } from './scenes.js';

const TURNS = 12;
/** Each engine plays this many ticks in a turn. The slow ones play fewer, to keep the run short. */
const ENGINES = [
  { name: 'Surefoot', make: surefoot, ticks: 120 },
  { name: 'Surefoot, as a Crowd', make: surefootCrowd, ticks: 120 },
  { name: 'Jolt', make: jolt, ticks: 40 },
  { name: 'Rapier', make: rapier, ticks: 10 },
];
const TIMES_JOLT = { box: 2, mesh: 6 };

function cpuMicroseconds() {
  const { user, system } = process.cpuUsage();
  return user + system;
}

/** Plays ticks, and returns the microseconds that each character's took. */
function time(run, ticks) {
  const before = cpuMicroseconds();
  for (let count = 0; count < ticks; count++) run.engine.tick(run.played++);
  return (cpuMicroseconds() - before) / ticks / starts.length;
}

/** A tick that does nothing would be fast, so the walkers must be on the ground and must keep up their speed. */
function checkWalking(run, scene) {
  const before = run.engine.feet();
  time(run, 1);
  const walking = run.engine.feet().filter(([x, y, z], index) => {
    const [alongX, , alongZ] = direction(index, run.played - 1);
    const speed = ((x - before[index][0]) * alongX + (z - before[index][2]) * alongZ) * RATE;
    return speed > 0.7 * SPEED && Math.abs(y - scene.height(x, z)) < 0.2;
  });
  if (walking.length < 0.9 * starts.length) throw new Error(`${run.name}: only ${walking.length} are walking`);
}

const table = {};
for (const [sceneName, scene] of Object.entries(scenes)) {
  const runs = [];
  for (const entry of ENGINES) runs.push({ ...entry, engine: await entry.make(scene), played: 0, least: Infinity });
  for (const run of runs) time(run, 30);
  // The engines take turns, so that a busy machine slows them alike.
  for (let turn = 0; turn < TURNS; turn++)
    for (const run of runs) run.least = Math.min(run.least, time(run, run.ticks));
  for (const run of runs) {
    checkWalking(run, scene);
    (table[run.name] ??= {})[sceneName] = Number(run.least.toFixed(2));
  }
}
console.log(`CPU microseconds for one character's tick: ${starts.length} walkers, least of ${TURNS} turns`);
console.table(table);
for (const [scene, wanted] of Object.entries(TIMES_JOLT)) {
  const ratio = table.Jolt[scene] / table.Surefoot[scene];
  console.log(`${scene}: ${ratio.toFixed(1)} times Jolt's speed; the target is ${wanted}`);
  if (ratio < wanted) process.exitCode = 1;
}

for (const [script, ...flags] of [['garbage.js', '--expose-gc', '--min-semi-space-size=128'], ['size.js']]) {
  const path = fileURLToPath(new URL(script, import.meta.url));
  if (spawnSync(process.execPath, [...flags, path], { stdio: 'inherit' }).status !== 0) process.exitCode = 1;
}
