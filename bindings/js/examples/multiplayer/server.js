import { Character, init, Server } from 'surefoot/net';
import { WebSocket, WebSocketServer } from 'ws';

import { makeWorld } from './level.js';

/** A client whose socket is this many bytes behind loses packets, as it would over UDP. */
const MOST_QUEUED = 64 * 1024;

/**
 * Runs the game for the WebSockets that connect to an HTTP server.
 *
 * @param {import('node:events').EventEmitter} http
 */
export async function host(http) {
  await init();
  const world = makeWorld();
  const server = new Server(world, { rootMotionSpeed: 0 });
  /** @type {Map<number, WebSocket>} */
  const sockets = new Map();
  const door = new WebSocketServer({ noServer: true, maxPayload: 2048 });
  let joined = 0;

  /** @param {WebSocket} socket */
  function welcome(socket) {
    const client = joined++;
    sockets.set(client, socket);
    socket.on('message', (packet) => server.receive(client, /** @type {Buffer} */ (packet)));
    socket.on('error', (error) => console.warn(`client ${client}: ${error.message}`));
    socket.on('close', () => {
      sockets.delete(client);
      server.lose(client);
    });
  }

  http.on('upgrade', (request, socket, head) => {
    // A browser lets any site open a WebSocket, so only this server's own page is let in.
    if (request.headers.origin === `http://${request.headers.host}`) door.handleUpgrade(request, socket, head, welcome);
    else socket.destroy();
  });

  function tick() {
    server.step();
    for (const { client, bytes } of server.packets()) {
      const socket = sockets.get(client);
      if (socket?.readyState === WebSocket.OPEN && socket.bufferedAmount < MOST_QUEUED) socket.send(bytes);
    }
    for (const event of server.events()) {
      console.log(`client ${event.client} ${event.type}`);
      if (event.type !== 'asked') sockets.get(event.client)?.close();
      else if (sockets.has(event.client)) {
        server.admit(event.client, new Character(world, { position: [(event.client % 9) - 4, 0, 4] }));
      }
    }
  }

  let last = performance.now();
  setInterval(() => {
    const now = performance.now();
    world.run((now - last) / 1000, tick);
    last = now;
  }, 4);
}
