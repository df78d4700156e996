// Reads the parts of a scenario file that the built-in course uses. docs/scenarios.md describes the format.

import { type BodyOptions, type CharacterOptions, type Input, type Key, type Path, Shape } from 'surefoot';
import { parse } from 'smol-toml';

import { camelKeys } from '../config-file.js';

type Triple = [number, number, number];
type Round = { radius: number; height: number };

/** A `[[body]]`. */
export interface Prop extends Omit<BodyOptions, 'shape' | 'parent' | 'path'> {
  name: string;
  box?: Triple;
  sphere?: number;
  cylinder?: Round;
  hull?: Triple[];
  parent?: string;
  keys?: Key[];
  repeat?: Path['repeat'];
}

/** A `[[character]]`. */
export interface Actor extends CharacterOptions {
  name: string;
  input?: (Input & { time: number })[];
}

export interface Scenario {
  duration: number;
  body: Prop[];
  character: Actor[];
}

export const RATE = 60;

export function parseScenario(text: string): Scenario {
  return camelKeys(parse(text)) as Scenario;
}

export function shapeOf({ name, box, sphere, cylinder, hull }: Prop): Shape {
  if (box) return Shape.box(box);
  if (sphere) return Shape.sphere(sphere);
  if (cylinder) return Shape.cylinder(cylinder.radius, cylinder.height);
  if (hull) return Shape.hull(hull.flat());
  throw new Error(`${name} has a shape that the playground does not read`);
}

/** What a key leaves out stays as it was, and the body's own pose stands in for a key at time 0. */
function filledIn(keys: Key[], { position, rotation }: Prop): Key[] {
  let last: Key = { time: 0, position, rotation };
  const start = keys[0].time > 0 ? [last] : [];
  return [...start, ...keys.map((key) => (last = { ...last, cut: false, ...key }))];
}

/** The bodies, each of which has its place in the list as its id. */
export function bodiesOf(scenario: Scenario): BodyOptions[] {
  return scenario.body.map((prop) => {
    const { name, box, sphere, cylinder, hull, parent, keys, repeat, position, rotation, ...rest } = prop;
    const motion = keys ? { path: { keys: filledIn(keys, prop), repeat } } : { position, rotation };
    const above = parent === undefined ? undefined : scenario.body.findIndex((other) => other.name === parent);
    return { ...rest, ...motion, parent: above, shape: shapeOf({ name, box, sphere, cylinder, hull }) };
  });
}

/** The first tick that starts at or after a time. */
export function tickOf(time: number): number {
  return Math.ceil((time - 1e-6) * RATE) + 1;
}

/** What an actor holds on a tick. */
export function inputOf({ input = [] }: Actor, tick: number): Input {
  return input.reduce<Input>((held, cue) => (tickOf(cue.time) <= tick ? Object.assign(held, cue) : held), {});
}
