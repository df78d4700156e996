import { Character, Client, Link, Server, Shape } from 'surefoot/net';
import { expect, test } from 'vitest';

import { flatWorld, xyz } from './support.js';

const DECK = 1;

function level() {
  const world = flatWorld();
  world.add({ shape: Shape.box([30, 0.4, 30]), spin: [0, 20, 0] });
  return world;
}

/** A server, and clients at 150 ms that lose a twentieth of their packets. */
function match(worlds) {
  const [server, heroes, news] = [new Server(level()), [], []];
  const link = (seed) => new Link({ roundTrip: 0.15, jitter: 0.01, loss: 0.05 }, seed);
  const seats = worlds.map((world, at) => ({ client: new Client(world), up: link(at), down: link(at + 9) }));
  let now = 0;
  function run(seconds, input = {}) {
    for (let count = 0; count < seconds * 60; count++) {
      now += 1 / 60;
      seats.forEach(({ client, up, down }, at) => {
        for (const packet of down.receive(now)) client.receive(packet, now);
        client.update(now, () => (at === 0 ? input : {}));
        for (const packet of client.packets()) up.send(packet, now);
        for (const packet of up.receive(now)) server.receive(at, packet);
      });
      for (const event of server.events()) {
        news.push(event);
        if (event.type !== 'asked') continue;
        heroes[event.client] = new Character(server.world, { position: [event.client * 12 - 3, 0.2, 0] });
        server.admit(event.client, heroes[event.client]);
      }
      server.step();
      for (const { client, bytes } of server.packets()) seats[client].down.send(bytes, now);
    }
  }
  run(3);
  return { server, heroes, news, run, clients: seats.map((seat) => seat.client) };
}

test('a client predicts a jump on a turning deck with no correction, and another sees it', () => {
  const {
    clients: [mover, watcher],
    heroes,
    run,
  } = match([level(), level()]);
  const before = mover.stats().corrections;
  run(0.5, { move: [0, 0, -1], jump: true });
  run(2);
  expect(mover.stats()).toMatchObject({ corrections: before, roundTrip: expect.closeTo(0.17, 1) });
  const jumps = (client, type) =>
    [...client.events()].filter((told) => told.type === type && told.event.type === 'jumped');
  expect([jumps(mover, 'happened').length, jumps(watcher, 'remote').length]).toEqual([1, 1]);
  const fromAxis = ({ position }) => Math.hypot(position.x, position.z);
  expect(fromAxis(heroes[0])).not.toBeCloseTo(3, 1);
  for (const seen of [mover.character, mover.placement(), mover.serverPlacement(), watcher.remotes()[0]]) {
    expect(fromAxis(seen)).toBeCloseTo(fromAxis(heroes[0]), 2);
  }
  expect(watcher.remotes()).toMatchObject([{ id: heroes[0].id, mode: 'walking', isGrounded: true }]);
});

test("the server's changes reach the client", () => {
  const {
    server,
    clients: [client],
    heroes: [hero],
    run,
  } = match([level()]);
  const before = client.stats().corrections;
  hero.teleport([40, 0, 0]);
  hero.configure({ walk: { speed: 1 } });
  server.changeBody(DECK, 'remove');
  run(2);
  expect(client.stats().corrections).toBeGreaterThan(before);
  expect(xyz(client.character.position)).toEqual(xyz(hero.position));
  expect([client.character.config().walk.speed, client.bodyPose(DECK)]).toEqual([1, null]);
});

test('messages and buttons arrive, and broken packets are dropped', () => {
  const {
    server,
    clients: [client],
    heroes: [hero],
    run,
  } = match([level()]);
  client.send(new Uint8Array([1, 2]));
  server.broadcast(new Uint8Array([3]).buffer);
  const before = client.stats().droppedPackets;
  for (let length = 0; length < 200; length++) {
    const noise = Uint8Array.from({ length }, (_, at) => at * 89 + length);
    server.receive(0, noise);
    client.receive(noise, 3);
  }
  run(1, { buttons: 0x8001 });
  expect([...server.messages()]).toMatchObject([{ client: 0, bytes: new Uint8Array([1, 2]) }]);
  expect([...client.messages()]).toMatchObject([{ bytes: new Uint8Array([3]) }]);
  expect([server.input(hero).buttons, client.status]).toEqual([0x8001, 'playing']);
  expect(client.stats().droppedPackets - before).toBeGreaterThanOrEqual(200);
});

test('another level is refused, and a kick takes the character', () => {
  const { server, clients, heroes, news, run } = match([level(), flatWorld()]);
  expect(news).toContainEqual(expect.objectContaining({ type: 'refused', client: 1, reason: 'level' }));
  server.kick(0);
  run(1);
  expect(clients.map((client) => client.ending.reason)).toEqual(['kicked', 'level']);
  expect(() => heroes[0].position).toThrow('has left');
});
