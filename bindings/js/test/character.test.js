import { Character, Crowd, InputLatch, makeConfig, settings, Shape, ViewSmoother, World } from 'surefoot';
import { expect, test } from 'vitest';

import { flatWorld, play, SKIN, xyz } from './support.js';

const near = (list, digits = 6) => list.map((part) => expect.closeTo(part, digits));

test('a jump peaks at v² / 2g, and reports its landing', () => {
  const hero = new Character(flatWorld(), { config: { gravity: 10, jump: { speed: 5 } } });
  expect(play(hero, 30, { jump: true })).toContainEqual({ type: 'mode-changed', from: 'walking', to: 'falling' });
  expect(hero.position.y - SKIN).toBeCloseTo(1.25, 4);
  expect(play(hero, 40)).toContainEqual({ type: 'landed', speed: expect.closeTo(5, 0) });
  expect(hero.contacts()).toMatchObject([{ kind: 'floor', body: 0, normal: { y: 1 } }]);
});

test.each([
  ['box', () => Shape.box([2, 3, 2]), 1.5],
  ['sphere', () => Shape.sphere(2), 2],
  ['capsule', () => Shape.capsule(1, 5), 2.5],
  ['cylinder', () => Shape.cylinder(1, 3), 1.5],
  ['cone', () => Shape.cone(1, 4), 2],
  ['hull', () => Shape.hull([-1, 1, -1, 1, 1, -1, 0, 1, 2, 0, -1, 0]), 1],
  ['mesh', () => Shape.mesh(new Float32Array([-1, 2, -1, 1, 2, -1, 0, 2, 2])), 2],
  ['heightfield', () => Shape.heightfield([0, 2, 0, 2], 2, [4, 4]), 1],
  ['compound', () => Shape.compound([{ shape: Shape.sphere(1), position: [0, 3, 0] }]), 4],
  ['scaled box', () => Shape.box([1, 1, 1]).scaled([1, 6, 1]), 3],
])('a ray meets the top of a %s', (_, make, top) => {
  const world = new World();
  const body = world.add({ shape: make(), id: 7 });
  expect(world.castRay([0, 10, 0], [0, -20, 0])).toMatchObject({ body, distance: expect.closeTo(10 - top, 2) });
});

test('queries see characters, volumes and layers only when asked', () => {
  const world = flatWorld();
  const pool = world.add({ shape: Shape.box([2, 2, 2]), position: [9, 1, 0], volume: 'water' });
  const hero = new Character(world, { position: [4, 0, 0] });
  const [ball, east] = [{ low: [0, 1, 0], radius: 0.5 }, [20, 0, 0]];
  expect(world.castCapsule(ball, east)).toBeNull();
  expect(world.castCapsule(ball, east, { volumes: true })).toMatchObject({
    body: pool,
    distance: expect.closeTo(7.5, 2),
  });
  const hit = world.castCapsule(ball, east, { characters: [hero] });
  expect(hit).toMatchObject({ body: hero.id, isCharacter: true, distance: expect.closeTo(3.2, 2) });
  expect(world.overlaps({ low: [0, 0.2, 0], radius: 0.5 })).toMatchObject([{ body: 0, depth: expect.closeTo(0.3) }]);
  expect(world.overlaps({ low: [0, 0.2, 0], radius: 0.5 }, { layers: [2] })).toEqual([]);
  expect(play(hero, 60, { move: [1, 0, 0] })).toContainEqual({ type: 'entered', body: pool });
  expect(hero.volumes()).toEqual([pool]);
});

test('a rider is drawn on its deck between ticks', () => {
  const world = new World();
  const deck = world.add({ shape: Shape.box([4, 1, 4]), position: [0, -0.5, 0], spin: [0, 90, 0] });
  const hero = new Character(world, { position: [1, 0, 0] });
  play(hero, 60);
  const angle = ((59.5 / 60) * Math.PI) / 2;
  expect(xyz(hero.interpolate(0.5).position)).toEqual(near([Math.cos(angle), SKIN, -Math.sin(angle)]));
  expect(world.pose(deck, 0.5).quaternion.y).toBeCloseTo(Math.sin(angle / 2), 6);
  expect([hero.base, hero.yaw]).toEqual([deck, expect.closeTo(90, 6)]);
});

test.each([
  ['capsule', 0.3 + SKIN],
  ['cylinder', 0.3 + SKIN],
  ['box', (0.3 + SKIN) * Math.SQRT2],
])('a %s stops at its own distance from a diagonal wall', (shape, distance) => {
  const world = flatWorld();
  world.add({ shape: Shape.box([2, 4, 40]), position: [2, 2, 2], rotation: [0, -45, 0] });
  const hero = new Character(world, { config: { shape } });
  play(hero, 90, { move: [1, 0, 1] });
  expect(hero.shape).toBe(shape);
  expect((4 - hero.position.x - hero.position.z) / Math.SQRT2 - 1).toBeCloseTo(distance, 3);
});

test('a posed body carries, and a teleported one does not', () => {
  const world = flatWorld();
  const hero = new Character(world);
  play(hero, 1);
  world.setPose(0, { position: [0.1, -0.5, 0] });
  play(hero, 2);
  expect(hero.position.x).toBeCloseTo(0.1, 9);
  world.teleport(0, { position: [5, -0.5, 0] });
  play(hero, 1);
  expect(hero.position.x).toBeCloseTo(0.1, 9);
  world.remove(0);
  play(hero, 2);
  expect([world.has(0), hero.mode]).toEqual([false, 'falling']);
});

test('a restored state replays to the same bytes', () => {
  const world = flatWorld();
  world.add({ shape: Shape.box([9, 0.4, 9]), spin: [0, 70, 0] });
  const hero = new Character(world, { position: [1, 0.2, 0] });
  const input = { move: [0.2, 0, -0.5], jump: true, turn: 1 };
  play(hero, 10);
  const saved = hero.save();
  play(hero, 50, input);
  const end = hero.save();
  hero.restore(saved);
  expect(hero.save()).not.toEqual(end);
  for (let tick = 11; tick <= 60; tick++) hero.step(input, tick);
  expect(hero.save()).toEqual(end);
});

test('moveAndSlide slides along a wall, alone and in a crowd', () => {
  const world = flatWorld();
  world.add({ shape: Shape.box([1, 4, 90]), position: [1.5, 2, 0] });
  const [alone, member, crowd] = [new Character(world), new Character(world), new Crowd(world)];
  let feet;
  world.run(1, () => {
    alone.moveAndSlide({ x: 3, y: -1, z: 2 });
    feet = crowd.moveAndSlide([member], new Float32Array([3, -1, 2]));
  });
  expect(xyz(alone.position)).toEqual(near([0.7 - SKIN, SKIN, 2], 3));
  expect([...feet]).toEqual(xyz(alone.position));
});

test('members of a large crowd block each other', () => {
  const world = flatWorld();
  const place = (at) => [at % 2 ? 2 : -2, 0, Math.floor(at / 2) - 90];
  const cast = Array.from({ length: 360 }, (_, at) => new Character(world, { position: place(at) }));
  const [crowd, inputs] = [new Crowd(world), cast.map((_, at) => ({ move: [at % 2 ? -1 : 1, 0, 0] }))];
  let feet;
  world.run(1, () => (feet = crowd.step(cast, inputs)));
  for (let at = 0; at < feet.length; at += 6) expect(feet[at + 3] - feet[at]).toBeCloseTo(0.6, 1);
});

test('a weight presses on a body that has a mass', () => {
  const world = new World();
  world.add({ shape: Shape.box([4, 1, 4]), position: [0, -0.5, 0], mass: 500, posed: true });
  const hero = new Character(world);
  play(hero, 3);
  expect(hero.impulses()).toMatchObject([{ body: 0, impulse: { y: expect.closeTo((-80 * 18) / 60) } }]);
});

test('frames of any length play the same ticks, and the latch keeps a tap', () => {
  const [world, latch] = [flatWorld(), new InputLatch()];
  const hero = new Character(world);
  latch.record({ jump: true, turn: 10 });
  latch.record({ turn: 20 });
  expect(latch.pendingTurn).toBeCloseTo(30, 1);
  const events = [];
  const fractions = [1 / 256, 0.5, 1 / 256].map((time) =>
    world.run(time, () => events.push(...hero.step(latch.take()))),
  );
  expect([world.tick, fractions[2], hero.yaw]).toEqual([30, 60 / 128, expect.closeTo(30, 1)]);
  expect(events).toContainEqual({ type: 'jumped' });
});

test('a smoother eases a crouch', () => {
  const hero = new Character(flatWorld());
  const smoother = new ViewSmoother(hero, 0.1);
  const heights = [false, ...Array(120).fill(true)].map((crouch) => {
    play(hero, 1, { crouch });
    smoother.follow();
    return smoother.interpolate(1).height;
  });
  expect(heights[2]).toBeGreaterThan(1.5);
  expect(heights.at(-1)).toBeCloseTo(1, 3);
});

test('settings are described, laid over presets, and changed live', () => {
  expect(settings().find(({ key }) => key === 'walk.sprintSpeed')).toMatchObject({
    fileKey: 'walk.sprint_speed',
    unit: 'm/s',
  });
  const hero = new Character(flatWorld(), { config: { preset: 'unreal', stepHeight: 0.2 } });
  hero.configure({ walk: { speed: 2 } });
  expect(hero.config()).toEqual(makeConfig({ preset: 'unreal' }, { stepHeight: 0.2, walk: { speed: 2 } }));
  play(hero, 60, { move: [1, 0, 0] });
  expect([hero.radius, hero.velocity.x]).toEqual(near([0.34, 2], 3));
});
