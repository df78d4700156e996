// The ground and the walkers' routes, which every engine shares.

export const RATE = 60;
export const SPEED = 5;
export const GRAVITY = 18;
export const RADIUS = 0.3;
export const HEIGHT = 1.8;
export const STEP_HEIGHT = 0.35;

const CELLS = 128;
const rolling = (x, z) => 0.8 * Math.sin(x * 0.3) * Math.cos(z * 0.23);

/** 32,768 triangles, in cells of 1 m. */
function terrain() {
  const [vertices, indices] = [[], []];
  for (let row = 0; row <= CELLS; row++) {
    for (let column = 0; column <= CELLS; column++) {
      const [x, z, at] = [column - CELLS / 2, row - CELLS / 2, row * (CELLS + 1) + column];
      vertices.push(x, rolling(x, z), z);
      if (row < CELLS && column < CELLS)
        indices.push(at, at + CELLS + 1, at + 1, at + 1, at + CELLS + 1, at + CELLS + 2);
    }
  }
  return { vertices: new Float32Array(vertices), indices: new Uint32Array(indices) };
}

export const scenes = {
  box: { box: [CELLS, 1, CELLS], height: () => 0 },
  mesh: { ...terrain(), height: rolling },
};

/** X and Z of 200 walkers, 6 m apart. */
export const starts = Array.from({ length: 200 }, (_, at) => [(at % 15) * 6 - 42, Math.floor(at / 15) * 6 - 42]);

const LAP = 360;
const compass = Array.from({ length: LAP }, (_, at) => [
  Math.cos((at * 2 * Math.PI) / LAP),
  0,
  Math.sin((at * 2 * Math.PI) / LAP),
]);

/** Each walks a circle of 30 m. */
export function direction(walker, tick) {
  return compass[(walker * 37 + tick) % LAP];
}
