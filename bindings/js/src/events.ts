import { get, getFlag, getId, getName, getVector } from './io.js';
import type { Vec3 } from './vectors.js';

/** The name of a movement mode. A later version may add more. */
export type Mode =
  | 'walking'
  | 'falling'
  | 'sliding'
  | 'prone'
  | 'dashing'
  | 'mantling'
  | 'hanging'
  | 'climbing'
  | 'wall-running'
  | 'wall-sliding'
  | 'swimming'
  | 'flying';

/** Something that happened to a character in a tick. A later version may add more types. */
export type CharacterEvent =
  /** `cut-short` means that the tick reached a limit, and did less than was asked. */
  | { readonly type: 'jumped' | 'left-ground' | 'crouched' | 'stood' | 'cut-short' }
  /** `speed` is how fast it was closing on the ground, in m/s. */
  | { readonly type: 'landed'; readonly speed: number }
  /** `height` is in metres, and negative is down. */
  | { readonly type: 'stepped'; readonly height: number }
  | { readonly type: 'mode-changed'; readonly from: Mode; readonly to: Mode }
  | { readonly type: 'base-changed'; readonly from: number | null; readonly to: number | null }
  /** It is given on every tick that there is no room to get out of `body`. */
  | { readonly type: 'crushed'; readonly body: number; readonly depth: number }
  /** `body` is a volume. */
  | { readonly type: 'entered' | 'exited'; readonly body: number }
  | { readonly type: 'move-finished'; readonly tag: number };

/** A surface that supported, stopped or pushed a character. */
export interface Contact {
  readonly kind: 'floor' | 'wall' | 'ceiling';
  /** The id of the body or the character. */
  readonly body: number;
  /** The triangle's number in the body's shape. */
  readonly triangle: number;
  readonly isCharacter: boolean;
  readonly point: Vec3;
  /** From the point toward the capsule. */
  readonly normal: Vec3;
  /** The face's normal, which differs from `normal` at an edge. */
  readonly surfaceNormal: Vec3;
}

/** What a character gives to a body that has a `mass`. Apply it in the physics engine. */
export interface Impulse {
  readonly body: number;
  readonly point: Vec3;
  /** In newton seconds. */
  readonly impulse: Vec3;
}

/** @internal */
export function getEvent(): CharacterEvent {
  const type = getName() as CharacterEvent['type'];
  switch (type) {
    case 'landed':
      return { type, speed: get() };
    case 'stepped':
      return { type, height: get() };
    case 'mode-changed':
      return { type, from: getName() as Mode, to: getName() as Mode };
    case 'base-changed':
      return { type, from: getId(), to: getId() };
    case 'crushed':
      return { type, body: get(), depth: get() };
    case 'entered':
    case 'exited':
      return { type, body: get() };
    case 'move-finished':
      return { type, tag: get() };
    default:
      return { type };
  }
}

/** @internal */
export function getContact(): Contact {
  const source = { kind: getName() as Contact['kind'], body: get(), triangle: get(), isCharacter: getFlag() };
  return { ...source, point: getVector(), normal: getVector(), surfaceNormal: getVector() };
}

/** @internal */
export function getImpulse(): Impulse {
  return { body: get(), point: getVector(), impulse: getVector() };
}
