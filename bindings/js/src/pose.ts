import { getFlag, getVector, next, numbers, put, putNumber, putVector, refuse } from './io.js';
import { type Quat, type QuatLike, type Vec3, type Vec3Like, Vector, ZERO } from './vectors.js';

/** A place and a turn. Give `rotation` or `quaternion`, or neither. */
export interface PoseOptions {
  /** In metres. The origin by default. */
  position?: Vec3Like;
  /** Degrees about X, then Y, then Z, all fixed axes. */
  rotation?: Vec3Like;
  /** The turn as a unit quaternion. It is used if both are given, so a three.js object does as a pose. */
  quaternion?: QuatLike;
}

/** Where to draw a body. */
export interface Pose {
  readonly position: Vec3;
  readonly quaternion: Quat;
}

/** Where to draw a character. `position` is its feet, and `quaternion` takes -Z to `forward` and Y to `up`. */
export interface Placement extends Pose {
  readonly forward: Vec3;
  readonly up: Vec3;
  /** The capsule's height, in metres. */
  readonly height: number;
}

class Rotation implements Quat {
  x = 0;
  y = 0;
  z = 0;
  w = 1;

  read(): void {
    this.x = numbers[next()];
    this.y = numbers[next()];
    this.z = numbers[next()];
    this.w = numbers[next()];
  }
}

/** @internal */
export class PoseResult implements Pose {
  readonly position = new Vector();
  readonly quaternion = new Rotation();

  read(): this {
    getVector(this.position);
    this.quaternion.read();
    return this;
  }

  readSome(): this | null {
    return getFlag() ? this.read() : null;
  }
}

/** @internal */
export class PlacementResult extends PoseResult implements Placement {
  readonly forward = new Vector();
  readonly up = new Vector();
  height = 0;

  override read(): this {
    super.read();
    getVector(this.forward);
    getVector(this.up);
    this.height = numbers[next()];
    return this;
  }
}

/** @internal */
export function putDegrees(rotation: Vec3Like = ZERO): void {
  if ((rotation as { isEuler?: boolean } | null)?.isEuler) {
    throw new TypeError('`rotation` is in degrees, and a three.js Euler is not: give a `quaternion`');
  }
  putVector('`rotation`', rotation);
}

/** @internal */
export function putPose(pose: PoseOptions): void {
  // A bare vector would otherwise mean the origin.
  if (typeof pose !== 'object' || (pose as unknown) === null || 'length' in pose || 'x' in pose) {
    refuse('a pose', pose, 'an object such as { position: [x, y, z] }');
  }
  const { position = ZERO, quaternion } = pose;
  putVector('`position`', position);
  if (quaternion === undefined) {
    putDegrees(pose.rotation);
    put(NaN);
  } else if ('w' in quaternion) {
    if (!Number.isFinite(quaternion.x + quaternion.y + quaternion.z + quaternion.w)) {
      refuse('`quaternion`', quaternion, 'four finite numbers');
    }
    numbers[next()] = quaternion.x;
    numbers[next()] = quaternion.y;
    numbers[next()] = quaternion.z;
    numbers[next()] = quaternion.w;
  } else {
    for (let part = 0; part < 4; part++) putNumber('a part of `quaternion`', quaternion[part]);
  }
}
