// Measures the JavaScript heap that steady ticks use, once the engine has compiled them. main.js gives it the flags
// that keep the collector from running meanwhile.

import { Character, Crowd, init, InputLatch, Shape, ViewSmoother } from 'surefoot';
import { ObjectWorld } from 'surefoot/three';
import { BoxGeometry, Mesh, Vector3 } from 'three';

const TICKS = 20_000;

await init();
const deck = new Mesh(new BoxGeometry(400, 1, 400).translate(0, -0.5, 0));
const world = new ObjectWorld(deck);
world.add({ shape: Shape.box([1, 1, 1]), position: [0, 9, 0], spin: [0, 10, 0] });
const hero = new Character(world);
const cast = [5, 10, 15].map((x) => new Character(world, { position: [x, 0, 0] }));
const [crowd, latch, smoother] = [new Crowd(world), new InputLatch(), new ViewSmoother(hero)];
const input = { move: [0.1, 0, -0.7], frame: 'facing', turn: 2.5 };
const [inputs, velocity, drawn] = [cast.map(() => input), [0.001, -0.3, 0], new Vector3()];
const [eye, down] = [new Vector3(0.5, 5, 0), new Vector3(0, -10.5, 0)];
let hit;

const calls = {
  'advance, with a moving mesh': () => {
    deck.position.x += 1e-4;
    world.advance();
  },
  step: () => hero.step(input),
  moveAndSlide: () => hero.moveAndSlide(velocity),
  'Crowd.step': () => crowd.step(cast, inputs),
  InputLatch: () => {
    latch.record(input);
    latch.take();
  },
  'position, mode and isGrounded': () => drawn.copy(hero.position) && hero.mode && hero.isGrounded,
  interpolate: () => drawn.copy(hero.interpolate(0.5).position),
  ViewSmoother: () => {
    smoother.follow();
    smoother.interpolate(0.5);
  },
  'World.pose': () => world.pose(1, 0.5),
  'castRay, into a hit': () => (hit = world.castRay(eye, down, undefined, hit)),
};

function bytesEach(call) {
  globalThis.gc();
  const before = process.memoryUsage().heapUsed;
  for (let count = 0; count < TICKS; count++) call();
  return (process.memoryUsage().heapUsed - before) / TICKS;
}

const table = {};
for (const [name, call] of Object.entries(calls)) {
  const least = Math.min(...Array.from({ length: 5 }, () => bytesEach(call)));
  table[name] = Number(least.toFixed(1));
  // One boxed number is 12 or 16 bytes.
  if (least >= 1) process.exitCode = 1;
}
console.log('Bytes of garbage for each call');
console.table(table);
