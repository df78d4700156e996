// The package against the native command line: the same scenario must give the same bits on every tick.

import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

import { Character, Crowd, makeConfig, presets, World } from 'surefoot';
import { expect, test } from 'vitest';

import { readConfig, writeConfig } from '../playground/src/config-file.ts';
import { bodiesOf, inputOf, parseScenario, RATE, tickOf } from '../playground/src/levels/scenario.ts';
import { inRepository, native, scratch, xyz } from './support.js';

const ACTIONS = {
  config: 'configure',
  teleport: 'teleport',
  up: 'setUp',
  serverVelocity: 'setVelocity',
  serverImpulse: 'addImpulse',
  speedScale: 'setSpeedScale',
  gravityScale: 'setGravityScale',
  cancelMoves: 'cancelMoves',
  addMove: 'addMove',
};

function act(character, cue) {
  for (const [key, method] of Object.entries(ACTIONS)) if (key in cue) character[method](cue[key]);
  if (cue.capsuleScale) character.setCapsuleScale(...cue.capsuleScale);
}

function* trace(scenario) {
  const world = new World({ rate: RATE });
  for (const body of bodiesOf(scenario)) world.add(body);
  const actors = scenario.character;
  const cast = actors.map(
    ({ position, yaw, velocity, config }) => new Character(world, { position, yaw, velocity, config }),
  );
  const crowd = new Crowd(world);
  for (let tick = 1; tick <= Math.round(scenario.duration * RATE); tick++) {
    world.advance();
    actors.forEach(({ input = [] }, at) =>
      input.filter((cue) => tickOf(cue.time) === tick).forEach((cue) => act(cast[at], cue)),
    );
    crowd.step(
      cast,
      actors.map((actor) => inputOf(actor, tick)),
    );
    for (const [at, one] of cast.entries()) {
      yield [
        tick,
        actors[at].name,
        xyz(one.position),
        xyz(one.velocity),
        one.yaw,
        one.height,
        one.mode,
        one.isGrounded,
      ];
    }
  }
}

test.each([
  'bindings/js/test/actions.toml',
  'crates/surefoot-scene/src/course.toml',
  'crates/surefoot-cli/scenarios/hill.toml',
  'crates/surefoot-cli/scenarios/shuttle.toml',
  'crates/surefoot-cli/scenarios/turntable.toml',
])('%s gives the native bits', (path) => {
  const ours = [...trace(parseScenario(readFileSync(inRepository(path), 'utf8')))];
  const theirs = native('run', path, '--trace', '-')
    .trim()
    .split('\n')
    .map(JSON.parse)
    .filter((line) => line.tick > 0);
  expect(ours.length).toBe(theirs.length);
  theirs.forEach(({ tick, character, position, velocity, yaw, height, mode, grounded }, at) => {
    expect(ours[at]).toEqual([tick, character, position, velocity, yaw, height, mode, grounded]);
  });
});

test('each preset is the native one', () => {
  expect(presets()).toContain('quake');
  for (const preset of presets())
    expect(readConfig(native('config', '--preset', preset))).toEqual(makeConfig({ preset }));
});

const folder = scratch();

test("the command line reads the playground's config file", () => {
  writeFileSync(join(folder, 'config.toml'), writeConfig(makeConfig({ gravity: 4 })));
  writeFileSync(join(folder, 'fall.toml'), 'format = 1\nduration = 1\n[[character]]\nconfig_file = "config.toml"');
  const last = JSON.parse(native('run', join(folder, 'fall.toml'), '--trace', '-').trim().split('\n').at(-1));
  expect(last.position[1]).toBeCloseTo(-2, 4);
});
