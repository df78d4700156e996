import { begin, getBytes, lengthOf, put, putNumber, putNumbers, putVector, run, wasm, whole } from './io.js';
import { type PoseOptions, putPose } from './pose.js';
import { checked, Resource } from './resource.js';
import type { Vec3Like } from './vectors.js';

/**
 * What a body collides with, centred on the origin. Primitives and hulls are solid, and triangles collide on both
 * sides. Many bodies may share a shape, and they keep it when it is freed.
 */
export class Shape extends Resource {
  private constructor(status: number) {
    super('shape', status, wasm.shape_free);
  }

  /** A box of this full size. */
  static box(size: Vec3Like): Shape {
    begin();
    putVector('the size', size);
    return new Shape(wasm.shape_box());
  }

  /** A ball. */
  static sphere(radius: number): Shape {
    begin();
    putNumber('the radius', radius);
    return new Shape(wasm.shape_sphere());
  }

  /** A capsule along Y. Its height includes both caps. */
  static capsule(radius: number, height: number): Shape {
    putRound(radius, height);
    return new Shape(wasm.shape_capsule());
  }

  /** A cylinder along Y. */
  static cylinder(radius: number, height: number): Shape {
    putRound(radius, height);
    return new Shape(wasm.shape_cylinder());
  }

  /** A cone along Y, with its point at the top. */
  static cone(radius: number, height: number): Shape {
    putRound(radius, height);
    return new Shape(wasm.shape_cone());
  }

  /** The convex hull of points, given as x, y, z, x, y, z… They must not lie in one plane. */
  static hull(points: ArrayLike<number>): Shape {
    begin(lengthOf('the points', points) + 1);
    putTriples('the points', points);
    return new Shape(wasm.shape_hull());
  }

  /**
   * Up to 5 million triangles.
   *
   * @param vertices x, y, z, x, y, z…
   * @param indices Three vertex numbers for each triangle. By default, each three vertices in turn are one.
   */
  static mesh(vertices: ArrayLike<number>, indices?: ArrayLike<number>): Shape {
    const count = lengthOf('the vertices', vertices);
    begin(count + (indices === undefined ? Math.ceil(count / 3) : lengthOf('the indices', indices)) + 2);
    putTriples('the vertices', vertices);
    if (indices === undefined)
      putTriples(
        "the vertices' triples",
        new Uint32Array(count / 3).map((_, at) => at),
      );
    else putTriples('the indices', indices);
    return new Shape(wasm.shape_mesh());
  }

  /**
   * A grid of heights, centred in X and Z. Each row of `columns` heights runs along X.
   *
   * @param cell The size of a cell along X and along Z.
   */
  static heightfield(heights: ArrayLike<number>, columns: number, cell: readonly [number, number]): Shape {
    begin(lengthOf('the heights', heights) + 3);
    put(heights.length);
    putNumbers('the heights', heights);
    lengthOf('the cell', cell);
    putNumber("the cell's X", cell[0]);
    putNumber("the cell's Z", cell[1]);
    return new Shape(wasm.shape_heightfield(whole('the number of columns', columns)));
  }

  /** Several shapes as one. Their triangles are numbered in turn. */
  static compound(parts: readonly (PoseOptions & { shape: Shape })[]): Shape {
    begin(lengthOf('the parts', parts) * 8 + 1);
    put(parts.length);
    for (const part of parts) {
      putShape(part.shape);
      putPose(part);
    }
    return new Shape(wasm.shape_compound());
  }

  /** A copy, scaled along its own axes. A negative factor mirrors it. */
  scaled(scale: number | Vec3Like): Shape {
    begin();
    put(this.handle);
    putVector('the scale', typeof scale === 'number' ? [scale, scale, scale] : scale);
    return new Shape(wasm.shape_scaled());
  }

  /** Its surface, for drawing: nine numbers for each triangle. */
  triangles(): Float32Array<ArrayBuffer> {
    run(wasm.shape_triangles(this.handle));
    return new Float32Array(getBytes().buffer);
  }
}

/** @internal */
export function putShape(shape: Shape): void {
  put(checked('`shape`', shape, Shape, 'Shape').handle);
}

function putRound(radius: number, height: number): void {
  begin();
  putNumber('the radius', radius);
  putNumber('the height', height);
}

function putTriples(what: string, list: ArrayLike<number>): void {
  if (list.length % 3 !== 0) throw new TypeError(`${what} number ${String(list.length)}, but must come in threes`);
  put(list.length);
  putNumbers(what, list);
}
