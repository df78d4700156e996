import * as io from './io.js';
import { type PoseOptions, putDegrees, putPose } from './pose.js';
import { putShape, type Shape } from './shape.js';
import { type Vec3Like, ZERO } from './vectors.js';

/** A pose on a {@link Path}. */
export interface Key {
  /** In seconds from tick 0. */
  time: number;
  /** The origin by default. */
  position?: Vec3Like;
  /** Degrees about X, then Y, then Z. The angles are interpolated, so 0 to 360 is a full turn. */
  rotation?: Vec3Like;
  /** The body waits at the key before and then jumps to this one, carrying nobody. */
  cut?: boolean;
}

/** Straight lines between keys. The body waits at the first key until its time. */
export interface Path {
  keys: readonly Key[];
  /** `'once'` by default. */
  repeat?: 'once' | 'loop' | 'ping-pong';
}

/**
 * A body that blocks nothing, and reports `entered` and `exited`. A ladder is climbed from its +Z side. `push` is wind,
 * and `up` sets the up axis of characters inside; both are in the body's own axes.
 */
export type Volume = 'trigger' | 'water' | 'ladder' | { push: Vec3Like } | { up: Vec3Like | 'outward' };

/** A body of a {@link World}. With only a shape, it is fixed, solid, at the origin and on layer 1. */
export interface BodyOptions extends PoseOptions {
  shape: Shape;
  /** Constant motion from its pose at tick 0, in m/s. */
  velocity?: Vec3Like;
  /** Constant spin: an axis through its position, scaled to degrees a second. */
  spin?: Vec3Like;
  /** Gives its whole pose at every time, so a client and a server agree on it exactly. */
  path?: Path;
  /** Says that the game will move it. A fixed body becomes such a body at its first `setPose`. */
  posed?: boolean;
  /** The id of a body that its pose or path is relative to. */
  parent?: number;
  /** The id of a character that does not meet it, such as the bearer of a shield. */
  attachedTo?: number;
  /** The layers that it is on, from 1 to 32. */
  layers?: readonly number[];
  /** The layers of the characters that it acts on. All by default. */
  blocks?: readonly number[];
  /** Scales acceleration, braking and a slide's drag: 1 by default, and 0.1 for ice. */
  grip?: number;
  /** A slope limit of its own, in degrees, in place of each character's. */
  maxSlope?: number;
  /** Its mass in kilograms, if a physics engine moves it. Characters then report `impulses` for it. */
  mass?: number;
  /** Makes it solid only to feet that come from its own +Y side. */
  oneWay?: boolean;
  /** Makes it a belt: its surface moves at this many m/s, in its own axes, and it does not. */
  surfaceVelocity?: Vec3Like;
  /** Turns its surface about its origin: an axis scaled to degrees a second. */
  surfaceSpin?: Vec3Like;
  volume?: Volume;
}

/** @internal */
export const BODY_KEYS: readonly (keyof BodyOptions)[] = [
  ...(['shape', 'position', 'rotation', 'quaternion', 'velocity', 'spin', 'path', 'posed', 'parent'] as const),
  ...(['attachedTo', 'layers', 'blocks', 'grip', 'maxSlope', 'mass', 'oneWay', 'surfaceVelocity'] as const),
  ...(['surfaceSpin', 'volume'] as const),
];

/** @internal Starts a call that may hold this path. */
export function beginWithPath(path: Path | undefined): void {
  if (path === undefined) return io.begin();
  io.checkKeys('a path', path, ['keys', 'repeat']);
  io.begin(io.lengthOf('`keys`', path.keys) * 8 + 64);
}

/** @internal */
export function putPath({ keys, repeat = 'once' }: Path): void {
  io.putChoice('`repeat`', repeat, ['once', 'loop', 'ping-pong']);
  io.put(keys.length);
  for (const key of keys) {
    io.checkKeys('a key', key, ['time', 'position', 'rotation', 'cut']);
    io.putNumber("a key's `time`", key.time);
    io.putVector("a key's `position`", key.position ?? ZERO);
    putDegrees(key.rotation);
    io.putFlag('`cut`', key.cut);
  }
}

function putMotion(body: BodyOptions): void {
  const isSteady = body.velocity !== undefined || body.spin !== undefined;
  if (body.path && (isSteady || body.posed || (body.position ?? body.rotation ?? body.quaternion))) {
    throw new TypeError('a `path` gives the whole pose, so the body takes no other position, turn or motion');
  }
  if (isSteady && body.posed) throw new TypeError('a `posed` body takes no `velocity` or `spin`');
  if (body.path) {
    io.put(3);
    putPath(body.path);
  } else if (isSteady) {
    io.put(2);
    io.putVector('`velocity`', body.velocity ?? ZERO);
    io.putVector('`spin`', body.spin ?? ZERO);
  } else {
    io.putFlag('`posed`', body.posed);
  }
}

function putVolume(volume: Volume | undefined): void {
  let vector = ZERO;
  if (volume === undefined) io.put(NaN);
  else if (typeof volume === 'string') io.putChoice('`volume`', volume, ['trigger', 'water', 'ladder']);
  else {
    io.checkKeys('`volume`', volume, ['push', 'up']);
    const given = 'push' in volume ? volume.push : volume.up;
    io.put('push' in volume ? 3 : given === 'outward' ? 5 : 4);
    if ('push' in volume || given !== 'outward') vector = given as Vec3Like;
  }
  io.putVector("the volume's vector", vector);
}

/** @internal Starts a call with a body. */
export function beginBody(body: BodyOptions): void {
  beginWithPath(body.path);
  putShape(body.shape);
  putPose(body);
  putMotion(body);
  io.putId('`parent`', body.parent);
  io.putId('`attachedTo`', body.attachedTo);
  io.putLayers('`layers`', body.layers);
  io.putLayers('`blocks`', body.blocks);
  io.putOptional('`grip`', body.grip);
  io.putOptional('`maxSlope`', body.maxSlope);
  io.putOptional('`mass`', body.mass);
  io.putFlag('`oneWay`', body.oneWay);
  io.putVector('`surfaceVelocity`', body.surfaceVelocity ?? ZERO);
  io.putVector('`surfaceSpin`', body.surfaceSpin ?? ZERO);
  putVolume(body.volume);
}
