/** A point or a direction that Surefoot returns. three.js's `Vector3.copy` takes one. */
export interface Vec3 {
  readonly x: number;
  readonly y: number;
  readonly z: number;
}

/** A unit quaternion that Surefoot returns. */
export interface Quat extends Vec3 {
  readonly w: number;
}

/** A point or a direction to give to Surefoot: `[x, y, z]`, a typed array of three, or any `{ x, y, z }`. */
export type Vec3Like = Vec3 | ArrayLike<number>;

/** A unit quaternion to give to Surefoot: `[x, y, z, w]`, or any `{ x, y, z, w }`. */
export type QuatLike = Quat | ArrayLike<number>;

/** @internal A class of its own, so that engines keep its fields as doubles and overwrite them in place. */
export class Vector implements Vec3 {
  x = 0;
  y = 0;
  z = 0;
}

/** @internal */
export const ZERO: Vec3Like = [0, 0, 0];
