import { Shape, World } from 'surefoot';

/** @type {(Omit<import('surefoot').BodyOptions, 'shape'> & { size: [number, number, number] })[]} */
export const BOXES = [
  { size: [40, 1, 40], position: [0, -0.5, 0] },
  { size: [8, 0.3, 8], position: [0, 0.15, -4], spin: [0, 30, 0] },
  {
    size: [3, 0.3, 3],
    path: {
      keys: [
        { time: 1, position: [9, 0, -4] },
        { time: 4, position: [9, 4, -4] },
      ],
      repeat: 'ping-pong',
    },
  },
];

/** The server and each client build the same world. A box's id is its place in the list. */
export function makeWorld() {
  const world = new World();
  for (const { size, ...body } of BOXES) world.add({ shape: Shape.box(size), ...body });
  return world;
}
