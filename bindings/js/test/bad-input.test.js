import { Character, Client, Crowd, InputLatch, Link, makeConfig, Server, Shape, ViewSmoother } from 'surefoot/net';
import { expect, test } from 'vitest';

import { flatWorld, play } from './support.js';

const box = () => Shape.box([1, 1, 1]);

test.each([
  [/`move` is \(NaN, 0, 0\)/, (hero) => hero.step({ move: [NaN, 0, 0] })],
  [/input is an array of 3/, (hero) => hero.step([1, 0, 0])],
  [
    /input has a getter/,
    (hero) =>
      hero.step({
        get jump() {
          return hero.isGrounded;
        },
      }),
  ],
  [/`walk.sprintSpeed`/, (hero) => hero.configure({ gravity: 1, walk: { sprintSpeed: -1 } })],
  [/has no `sprint_speed`.*sprintSpeed/, (hero) => hero.configure({ walk: { sprint_speed: 1 } })],
  [/`preset` is "doom"/, () => makeConfig({ preset: 'doom' })],
  [/state/, (hero) => hero.restore(hero.save().subarray(0, 20))],
  [/position/, (hero) => hero.teleport([1e300, 0, 0])],
  [/tick/, (hero) => hero.step({}, 9999)],
  [/box's side is -1/, () => Shape.box([1, -1, 1])],
  [/vert/, () => Shape.mesh([0, 0, 0, 1, 0, 0, 0, 0, 1], [0, 1, 3])],
  [/has no `postion`/, ({ world }) => world.add({ shape: box(), postion: [0, 0, 0] })],
  [/must be a Shape/, ({ world }) => world.add({ shape: world })],
  [/a body has the id/, ({ world }) => new Character(world, { id: 0 })],
  [/given twice/, (hero) => new Crowd(hero.world).step([hero, hero], [{}, {}])],
  [/another world/, (hero) => new Crowd(hero.world).step([new Character(flatWorld())], [{}])],
  [/advance the world/, () => new Character(flatWorld()).step({})],
])('%s is thrown, and nothing changes', (message, call) => {
  const hero = new Character(flatWorld());
  play(hero, 5, { move: [1, 0, 0] });
  const before = [hero.save(), hero.config()];
  expect(() => call(hero)).toThrow(message);
  expect([hero.save(), hero.config()]).toEqual(before);
  expect(play(hero, 1, { jump: true })).toContainEqual({ type: 'jumped' });
});

test('what is freed throws, even when its memory has a new owner', () => {
  const [world, shape] = [flatWorld(), box()];
  const hero = new Character(world);
  world.add({ shape, position: [0, 5, 0] });
  for (const gone of [shape, shape, hero, hero]) gone.free();
  const [heir] = [new Character(world), box()];
  expect(() => hero.position).toThrow('the character has been freed');
  expect(() => world.add({ shape })).toThrow('the shape has been freed');
  expect(world.castRay([0, 9, 0], [0, -9, 0]).distance).toBeCloseTo(3.5);
  world.free();
  flatWorld();
  expect(() => play(heir, 1)).toThrow('the world has been freed');
});

test('results stay right when the memory grows', () => {
  const hero = new Character(flatWorld(), { position: [3, 0, 4] });
  Shape.heightfield(new Float32Array(300 * 300), 300, [1, 1]);
  expect(hero.position).toMatchObject({ x: 3, z: 4 });
});

const ODD = [
  undefined,
  null,
  NaN,
  Infinity,
  -1,
  0,
  0.5,
  3,
  1e-320,
  1e9,
  1e300,
  2 ** 32,
  2 ** 53 - 1,
  '',
  'x',
  true,
  [],
  {},
];

/** Copies of a value, each with one part replaced by something odd. */
function* spoilt(value) {
  yield* ODD;
  if (!Array.isArray(value) && value?.constructor !== Object) return;
  for (const key of Object.keys(value)) {
    for (const part of spoilt(value[key]))
      yield Object.assign(Array.isArray(value) ? [...value] : { ...value }, { [key]: part });
  }
}

function stage() {
  const world = flatWorld();
  const [hero, bot, server] = [new Character(world), new Character(world), new Server(world)];
  server.add(bot);
  server.step();
  return { world, hero, bot, server };
}

const v = [1, 2, 3];
const path = { keys: [{ time: 0 }, { time: 1, position: v, rotation: v }], repeat: 'loop' };
const filter = { layers: [1], ignore: 3, tick: 1, fraction: 0.5 };
const surface = { grip: 1, maxSlope: 40, mass: 5, surfaceVelocity: v, surfaceSpin: v, attachedTo: 9, parent: 0 };

test.each([
  [
    'a body',
    ({ world }, body) => world.add({ shape: box(), ...body }),
    { position: v, velocity: v, spin: v, ...surface },
  ],
  ['a path', ({ world }, body) => world.add({ shape: box(), ...body }), { path, volume: { up: v } }],
  ['a pose', ({ world }, pose) => world.setPose(0, pose), { position: v, quaternion: [0, 0, 0, 1] }],
  ['a tick', ({ world }, tick) => world.advance(tick), 2],
  ['a world', (_, options) => play(new Character(flatWorld(options)), 2), { rate: 30, history: 20 }],
  ['a cast', ({ world }, ...rest) => world.castCapsule(...rest), { low: v, high: v, radius: 1 }, v, filter],
  ['an overlap', ({ world }, capsule) => world.overlaps(capsule), { low: v, radius: 1 }],
  ['a mesh', (_, ...rest) => Shape.mesh(...rest), [0, 0, 0, 1, 0, 0, 0, 0, 1], [0, 1, 2]],
  ['a hull', (_, points) => Shape.hull(points), [0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 1, 0]],
  ['a heightfield', (_, ...rest) => Shape.heightfield(...rest), [0, 1, 2, 3], 2, [1, 1]],
  ['a round shape', (_, radius, height, scale) => Shape.capsule(radius, height).scaled(scale).triangles(), 1, 3, v],
  [
    'a spawn',
    ({ world }, options) => play(new Character(world, options), 2),
    { position: v, yaw: 1, up: v, velocity: v, id: 8 },
  ],
  [
    'an input',
    ({ hero }, input) => hero.step(input),
    { move: v, yaw: 1, turn: 1, pitch: 1, rootMotion: v, buttons: 1, axes: v },
  ],
  ['a velocity', ({ hero }, velocity) => hero.moveAndSlide(velocity), v],
  ['a move', ({ hero }, move) => hero.addMove(move), { duration: 1, arc: v, height: 1, finish: { clamp: 1 } }],
  ['a scale', ({ hero }, ...rest) => hero.setCapsuleScale(...rest), 1, 1],
  [
    'a config',
    ({ hero }, config) => hero.configure(config),
    { radius: 0.3, plane: v, jump: { airJumps: 1 }, collision: { mask: [1] } },
  ],
  ['a fraction', ({ hero }, life, fraction) => new ViewSmoother(hero, life).interpolate(fraction), 1, 1],
  ['a latch', (_, input) => new InputLatch().record(input), { turn: 1, rootMotion: v }],
  [
    'a server',
    ({ world }, options) => new Server(world, options).step(),
    { maxClients: 2, snapshotRate: 20, history: 1, timeout: 1 },
  ],
  ['a change', ({ server }, ...rest) => server.changeBody(...rest), 0, { path }, 2],
  [
    'a client',
    ({ world }, options, now) => new Client(world, options).update(now, () => ({})),
    { margin: 0.1, timeout: 1 },
    1,
  ],
  [
    'a link',
    (_, conditions, now) => new Link(conditions).send(new Uint8Array(3), now),
    { roundTrip: 1, jitter: 0.1, loss: 0.1 },
    1,
  ],
])('odd values for %s never trap', (_, call, ...good) => {
  call(stage(), ...good);
  let refusals = 0;
  for (const values of [...spoilt(good)].slice(ODD.length)) {
    const things = stage();
    try {
      call(things, ...values);
      things.server.step();
      things.hero.step({ move: [1, 0, 0] });
    } catch (error) {
      expect(error.name, `${JSON.stringify(values)}: ${error.stack}`).toMatch(/^(Surefoot|Type)Error$/);
      refusals++;
    }
    expect(things.hero.position.y).not.toBeNaN();
  }
  expect(refusals).toBeGreaterThan(0);
});
