// The parts of the playground that need no browser.

import { readFileSync } from 'node:fs';

import { Character, makeConfig, Shape, World } from 'surefoot';
import { Vector3 } from 'three';
import { expect, test } from 'vitest';

import { Playground } from '../playground/src/game/playground.ts';
import { Controls } from '../playground/src/input/controls.ts';
import { bodiesOf, parseScenario } from '../playground/src/levels/scenario.ts';
import { STATIONS } from '../playground/src/levels/stations.ts';
import { FollowCamera } from '../playground/src/view/camera.ts';
import { flatWorld, inRepository, play, xyz } from './support.js';

/** A playground on a floor, with whatever `furnish` adds. */
function playgroundOf(furnish = () => {}) {
  function makeWorld(tick) {
    const world = flatWorld();
    furnish(world);
    if (tick > 0) world.advance(tick);
    return world;
  }
  const level = { start: { position: [0, 0, 0], yaw: 0 }, bottom: -9, makeWorld, populate: () => [] };
  return new Playground(level, makeConfig());
}

test('the same key presses end in the same place at 2 and at 128 frames a second', () => {
  const [slow, fast] = [2, 128].map((rate) => {
    const [{ game }, controls] = [playgroundOf(), new Controls()];
    // Frames of 1/128 s end within 8 ms of a tick, so these times fall in the same tick at both rates.
    controls.hold('keys', { x: 0, y: 1 }, 109);
    controls.hold('keys', { x: 0, y: 0 }, 309);
    for (let frame = 0; frame < rate; frame++) {
      game.update(1 / rate, () => controls.take(game.world.tick * game.world.dt * 1000));
    }
    return xyz(game.player.position);
  });
  expect(slow).toEqual(fast);
  expect(slow[2]).toBeLessThan(-0.5);
});

test('the camera stays inside a low, turning room', () => {
  const { game } = playgroundOf((world) => {
    const walls = [0, 90].flatMap((turn) =>
      [-1.5, 1.5].map((side) => ({
        shape: Shape.box([3, 2, 0.02]),
        position: turn ? [side, 1, 0] : [0, 1, side],
        rotation: [0, turn, 0],
      })),
    );
    const roof = { shape: Shape.box([3, 0.02, 3]), position: [0, 1.9, 0] };
    world.add({ shape: Shape.compound([...walls, roof]), spin: [0, 40, 0] });
  });
  const camera = new FollowCamera();
  for (let frame = 0; frame < 600; frame++) {
    camera.look(2, 3 * Math.sin(frame / 20));
    game.update(1 / 47, () =>
      camera.steer({ move: [0.3, 0, 1], crouch: frame % 90 > 45, jump: frame % 70 > 60 }, false),
    );
    camera.follow(game.playerLook(), false, game.world, game.fraction, 1 / 47);
    const angle = (40 * (game.world.tick - 1 + game.fraction) * Math.PI) / 60 / 180;
    const { x, y, z } = camera.position.clone().applyAxisAngle(new Vector3(0, 1, 0), -angle);
    expect(Math.min(1.49 - Math.abs(x), 1.49 - Math.abs(z), y, 1.89 - y)).toBeGreaterThan(0.1);
  }
});

test('the view turns by exactly what the mouse has, between ticks too', () => {
  const [{ game }, camera] = [playgroundOf(), new FollowCamera()];
  for (let frame = 1; frame <= 100; frame++) {
    camera.look(1, 0);
    game.update(1 / 144, () => camera.steer({}, false));
    camera.follow(game.playerLook(), false, game.world, game.fraction, 1 / 144);
    const { x, z } = camera.getWorldDirection(new Vector3());
    expect((Math.atan2(-x, -z) * 180) / Math.PI).toBeCloseTo(frame, 0);
  }
});

test('prediction answers at once, and without it the answer takes a round trip', () => {
  const [predicted, waited] = [true, false].map((isPredicting) => {
    const playground = playgroundOf();
    playground.setLink({ roundTrip: 0.3 });
    const { game } = playground;
    game.isPredicting = isPredicting;
    game.update(3, () => ({}));
    let seconds = 0;
    for (; game.playerLook().position.x < 0.001; seconds += 0.01) game.update(0.01, () => ({ move: [1, 0, 0] }));
    return seconds;
  });
  expect(predicted).toBeLessThan(0.04);
  expect(waited).toBeGreaterThan(0.3);
  expect(waited).toBeLessThan(0.42);
});

test('every station puts the player on the ground', () => {
  const world = new World();
  const course = parseScenario(readFileSync(inRepository('crates/surefoot-scene/src/course.toml'), 'utf8'));
  for (const body of bodiesOf(course)) world.add(body);
  for (const { title, position } of STATIONS) {
    const hero = new Character(world, { position });
    play(hero, 30);
    expect(xyz(hero.position), title).toEqual(position.map((part) => expect.closeTo(part, 1)));
  }
});
