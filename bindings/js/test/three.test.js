import { Character } from 'surefoot';
import { ObjectWorld } from 'surefoot/three';
import { BoxGeometry, Group, InstancedMesh, Matrix4, Mesh, Raycaster, SphereGeometry, Vector3 } from 'three';
import { expect, test } from 'vitest';

import { play, SKIN } from './support.js';

const cube = () => new Mesh(new BoxGeometry());
const top = (world, x) => world.castRay([x, 9, 0], [0, -20, 0]);

test("rays agree with three.js's own, under shear and a mirror", () => {
  const [root, ball] = [new Group(), new Mesh(new SphereGeometry(2, 9, 7))];
  root.add(ball).scale.set(-2, 1, 0.7);
  root.rotation.set(0.2, 0.4, 0);
  ball.rotation.set(0.5, 0.1, 0.9);
  const world = new ObjectWorld(root);
  for (const x of [-1.5, -0.4, 0.3, 1.1]) {
    const [theirs] = new Raycaster(new Vector3(x, 9, 0), new Vector3(0, -1, 0)).intersectObject(root);
    expect(top(world, x).distance).toBeCloseTo(theirs.distance, 4);
  }
});

test('a mesh that is moved and turned carries its rider', () => {
  const deck = new Mesh(new BoxGeometry(4, 1, 4).translate(0, -0.5, 0));
  const hero = new Character(new ObjectWorld(new Group().add(deck)), { position: [1, 0, 0] });
  for (let tick = 0; tick <= 60; tick++) {
    deck.position.y = tick / 60;
    deck.rotation.y = ((tick / 60) * Math.PI) / 2;
    play(hero, 1);
  }
  expect(hero.position.x).toBeCloseTo(0, 5);
  expect(hero.position.y).toBeCloseTo(1 + SKIN, 5);
  expect(hero.position.z).toBeCloseTo(-1, 5);
  expect(hero.world.meshOf(hero.base).mesh).toBe(deck);

  play(hero, 1);
  deck.position.x += 0.5;
  hero.world.teleportObject(deck);
  play(hero, 2);
  expect(hero.position.x).toBeCloseTo(0, 5);
  deck.position.x += 0.01;
  play(hero, 1);
  expect(hero.position.x).toBeCloseTo(0.01, 5);
});

test('instances move, hide and go', () => {
  const mesh = new InstancedMesh(new BoxGeometry(), undefined, 3);
  for (const at of [0, 1, 2]) mesh.setMatrixAt(at, new Matrix4().makeTranslation(at * 3, at, 0));
  const world = new ObjectWorld(mesh);
  expect(world.meshOf(top(world, 6).body)).toEqual({ mesh, instance: 2 });
  mesh.setMatrixAt(0, new Matrix4().makeScale(0, 0, 0));
  mesh.setMatrixAt(1, new Matrix4().makeTranslation(3, 4, 0));
  mesh.count = 2;
  world.advance();
  expect([0, 3, 6].map((x) => top(world, x)?.point.y)).toEqual([undefined, expect.closeTo(4.5), undefined]);
  world.removeObject(mesh);
  world.advance();
  expect(top(world, 3)).toBeNull();
});

test('meshes can be left out or made volumes, and a broken one is named', () => {
  const [leaves, pond, broken] = [cube(), cube(), cube()];
  const world = new ObjectWorld(new Group().add(leaves, pond), {
    body: (mesh) => mesh === pond && { volume: 'water' },
  });
  expect(top(world, 0)).toBeNull();
  expect(world.overlaps({ low: [0, 0, 0], radius: 0.1 }, { volumes: true })).toHaveLength(1);
  broken.name = 'Rock';
  broken.geometry.attributes.position.setX(0, NaN);
  expect(() => world.addObject(new Group().add(cube(), broken))).toThrow(/the mesh "Rock".*NaN/);
  expect(top(world, 0)).toBeNull();
});
