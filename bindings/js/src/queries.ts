import { CharacterView } from './character-view.js';
import * as io from './io.js';
import { checked } from './resource.js';
import { type Vec3, type Vec3Like, Vector } from './vectors.js';

/** What a query sees. By default, every solid body at the newest tick, and no character. */
export interface Filter {
  /** Only bodies and characters on these layers. */
  layers?: readonly number[];
  /** The id of a body or a character to leave out, with the bodies attached to it. */
  ignore?: number;
  /** Sees volumes too. */
  volumes?: boolean;
  /** Sees these characters too, as they are now. */
  characters?: readonly CharacterView[];
  /** A past tick that the world remembers. */
  tick?: number;
  /** Sees bodies where they are drawn, this far through the tick. A camera needs it. */
  fraction?: number;
}

/** A capsule between the centres of its caps. Without `high`, it is a sphere. */
export interface Capsule {
  low: Vec3Like;
  high?: Vec3Like;
  radius: number;
}

/** What a cast met first. */
export interface Hit {
  /** How far along the cast, from 0 to 1. */
  readonly fraction: number;
  /** How far along the cast, in metres. */
  readonly distance: number;
  /** The id of the body or the character. */
  readonly body: number;
  /** The triangle's number in the body's shape. */
  readonly triangle: number;
  readonly isCharacter: boolean;
  readonly point: Vec3;
  /** From the point toward what was cast. */
  readonly normal: Vec3;
  /** The face's normal, which differs from `normal` at an edge. */
  readonly surfaceNormal: Vec3;
}

/** Something that a capsule overlaps. */
export interface Overlap {
  /** The id of the body or the character. */
  readonly body: number;
  /** In metres. */
  readonly depth: number;
  readonly isCharacter: boolean;
  readonly point: Vec3;
  /** The way out. */
  readonly normal: Vec3;
}

/** @internal */
export class HitResult implements Hit {
  fraction = 0;
  distance = 0;
  body = 0;
  triangle = 0;
  isCharacter = false;
  readonly point = new Vector();
  readonly normal = new Vector();
  readonly surfaceNormal = new Vector();
}

/** @internal */
export function getHit(into: Hit | null | undefined): Hit | null {
  if (!io.getFlag()) return null;
  const hit = into instanceof HitResult ? into : new HitResult();
  hit.fraction = io.numbers[io.next()];
  hit.distance = io.numbers[io.next()];
  hit.body = io.get();
  hit.triangle = io.get();
  hit.isCharacter = io.getFlag();
  io.getVector(hit.point);
  io.getVector(hit.normal);
  io.getVector(hit.surfaceNormal);
  return hit;
}

/** @internal */
export function getOverlap(): Overlap {
  return { body: io.get(), depth: io.get(), isCharacter: io.getFlag(), point: io.getVector(), normal: io.getVector() };
}

const NOBODY: readonly CharacterView[] = [];
const FILTER_KEYS = ['layers', 'ignore', 'volumes', 'characters', 'tick', 'fraction'];

/** @internal Starts a query with its filter. */
export function beginQuery(filter: Filter): void {
  io.checkKeys('a filter', filter, FILTER_KEYS);
  const { characters = NOBODY } = filter;
  io.begin(io.lengthOf('`characters`', characters) * 3 + 32);
  io.put(characters.length);
  for (const character of characters) checked('a character', character, CharacterView, 'Character').putPlace();
  io.putTick(filter.tick);
  io.putOptional('`fraction`', filter.fraction);
  io.putLayers('`layers`', filter.layers);
  io.putId('`ignore`', filter.ignore);
  io.putFlag('`volumes`', filter.volumes);
}

/** @internal */
export function putCapsule(capsule: Capsule): void {
  io.putVector('`low`', capsule.low);
  io.putVector('`high`', capsule.high ?? capsule.low);
  io.putNumber('`radius`', capsule.radius);
}
