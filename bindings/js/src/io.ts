// The WebAssembly instance, and the two buffers that carry arguments in and results out. A call is `begin()`, some
// `put…`, `run(wasm.name(…))`, and some `get…`, in the order of the Rust file of the same name.

import type { Exports } from './generated/exports.js';
import { type Vec3Like, Vector } from './vectors.js';

/** Surefoot refused a call. Nothing has changed, and the message names the cause. */
export class SurefootError extends Error {
  override name = 'SurefootError';
}

const FAILED = 1;

export let wasm = new Proxy({} as Exports, {
  get() {
    throw new SurefootError('Surefoot is not loaded: call `await init()` first');
  },
});

export let numbers = new Float64Array(0);
let cursor = 0;
/** Counts the calls that have ended, and wraps round. */
export let calls = 0;
const names: string[] = [];

export function attach(instance: WebAssembly.Instance): void {
  wasm = { ...instance.exports } as unknown as Exports;
  run(wasm.numbers_reserve(0));
}

/** Starts a call. `count` is needed only for more than 1,000 numbers. */
export function begin(count = 0): void {
  if (count > numbers.length) run(wasm.numbers_reserve(Math.min(count, 2 ** 31)));
  cursor = 0;
}

/** Ends a call, and throws if it failed. */
export function run(status: number): void {
  calls = (calls + 1) & 0xfffffff;
  // A view has no length once the memory has grown.
  if (status !== 0 || numbers.length === 0) recover(status);
  cursor = 0;
}

function recover(status: number): void {
  numbers = new Float64Array(wasm.memory.buffer, wasm.numbers_address() >>> 0, wasm.numbers_length());
  if (status & FAILED) throw new SurefootError(getText().replace(/`[a-z_.]+`/g, camelCase));
}

/** Refuses an argument whose getter made a call since `before`, for that wrote over this call's numbers. */
export function checkUndisturbed(what: string, before: number): void {
  if (calls !== before) throw new TypeError(`${what} has a getter that calls Surefoot, but must hold plain values`);
}

export function camelCase(key: string): string {
  return key.replace(/_([a-z])/g, (_, letter: string) => letter.toUpperCase());
}

export function refuse(what: string, value: unknown, wanted: string): never {
  throw new TypeError(`${what} is ${describe(value)}, but must be ${wanted}`);
}

function describe(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value.slice(0, 40));
  if (Array.isArray(value)) return `an array of ${String(value.length)}`;
  if (typeof value === 'bigint') return 'a bigint';
  if (typeof value === 'function') return 'a function';
  return typeof value === 'object' && value !== null ? 'an object' : String(value);
}

/** Refuses anything but an object with only these keys, since a misspelt option would otherwise do nothing. */
export function checkKeys(what: string, options: unknown, known: readonly string[]): void {
  if (typeof options !== 'object' || options === null || Array.isArray(options)) refuse(what, options, 'an object');
  for (const key in options) {
    if (!known.includes(key)) throw new TypeError(`${what} has no \`${key}\`; it takes ${known.join(', ')}`);
  }
}

export function whole(what: string, value: number, most = 0xfffffffe, least = 0): number {
  if (Number.isInteger(value) && value >= least && value <= most) return value;
  refuse(what, value, `a whole number from ${String(least)} to ${String(most)}`);
}

/** Writes a number that needs no check. NaN stands for a missing value. */
export function put(value: number): void {
  numbers[cursor++] = value;
}

export function putNumber(what: string, value: number): void {
  if (!Number.isFinite(value)) refuse(what, value, 'a finite number');
  numbers[cursor++] = value;
}

/** Infinity is left for Rust to judge. */
export function putOptional(what: string, value: number | undefined): void {
  if (value !== undefined && (typeof value !== 'number' || Number.isNaN(value))) refuse(what, value, 'a number');
  numbers[cursor++] = value ?? NaN;
}

export function putId(what: string, id: number | null | undefined): void {
  put(id === undefined || id === null ? NaN : whole(what, id));
}

export function putTick(tick: number | undefined): void {
  if (tick === undefined) numbers[cursor++] = NaN;
  else numbers[cursor++] = whole('the tick', tick, Number.MAX_SAFE_INTEGER);
}

export function putFlag(what: string, flag: boolean | undefined): void {
  if (flag !== undefined && typeof flag !== 'boolean') refuse(what, flag, 'true or false');
  put(flag ? 1 : 0);
}

export function putChoice(what: string, name: string, choices: readonly string[]): void {
  if (!choices.includes(name)) refuse(what, name, `one of "${choices.join('", "')}"`);
  put(choices.indexOf(name));
}

export function putLayers(what: string, layers: readonly number[] | undefined): void {
  if (layers === undefined) return put(NaN);
  if (!Array.isArray(layers)) refuse(what, layers, 'an array of layer numbers');
  let bits = 0;
  for (const layer of layers as number[]) bits |= 1 << (whole(`a layer of ${what}`, layer, 32, 1) - 1);
  put(bits >>> 0);
}

/** Each part goes straight into the buffer, because a number that is passed to a function may be boxed. */
export function putVector(what: string, vector: Vec3Like): void {
  const given: unknown = vector;
  if (typeof given !== 'object' || given === null) refuseVector(what, vector);
  if ('length' in vector && vector.length === 3) {
    if (!(Number.isFinite(vector[0]) && Number.isFinite(vector[1]) && Number.isFinite(vector[2]))) {
      refuseVector(what, vector);
    }
    numbers[cursor] = vector[0];
    numbers[cursor + 1] = vector[1];
    numbers[cursor + 2] = vector[2];
  } else {
    const { x, y, z } = vector as Vector;
    if (!(Number.isFinite(x) && Number.isFinite(y) && Number.isFinite(z))) refuseVector(what, vector);
    numbers[cursor] = x;
    numbers[cursor + 1] = y;
    numbers[cursor + 2] = z;
  }
  cursor += 3;
}

function refuseVector(what: string, vector: unknown): never {
  const wanted = 'three finite numbers, as [x, y, z] or { x, y, z }';
  if (typeof vector !== 'object' || vector === null) refuse(what, vector, wanted);
  const { x, y, z, length } = vector as Vector & { length?: unknown };
  if (typeof length === 'number' && length !== 3) refuse(what, vector, wanted);
  const parts = length === 3 ? Array.from(vector as ArrayLike<unknown>) : [x, y, z];
  throw new TypeError(`${what} is (${parts.map(describe).join(', ')}), but must be ${wanted}`);
}

export function lengthOf(what: string, list: ArrayLike<unknown>): number {
  const given: unknown = list;
  if (Array.isArray(given) || (ArrayBuffer.isView(given) && 'length' in given)) return list.length;
  refuse(what, list, 'an array or a typed array');
}

/** Writes the numbers of a list whose length has been checked and reserved. */
export function putNumbers(what: string, list: ArrayLike<number>): void {
  for (let index = 0; index < list.length; index++) {
    if (!Number.isFinite(list[index])) refuse(`number ${String(index)} of ${what}`, list[index], 'finite');
  }
  numbers.set(list, cursor);
  cursor += list.length;
}

/** Bytes as sockets give them. A Node `Buffer` is one. */
export type Bytes = ArrayBuffer | ArrayBufferView;

/** Writes the call's one run of bytes. The numbers that have been written stay. */
export function putBytes(what: string, bytes: Bytes): void {
  let view;
  if (ArrayBuffer.isView(bytes)) view = new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  else if (bytes instanceof ArrayBuffer) view = new Uint8Array(bytes);
  else refuse(what, bytes, 'a Uint8Array or an ArrayBuffer');
  const written = cursor;
  run(wasm.bytes_resize(Math.min(view.length, 2 ** 31)));
  cursor = written;
  viewBytes().set(view);
}

function viewBytes(): Uint8Array<ArrayBuffer> {
  return new Uint8Array(wasm.memory.buffer, wasm.bytes_address() >>> 0, wasm.bytes_length());
}

export function getBytes(): Uint8Array<ArrayBuffer> {
  return viewBytes().slice();
}

export function getText(): string {
  return new TextDecoder().decode(viewBytes());
}

/**
 * The place of the next number. Code that runs on every tick uses `numbers[next()]`, because an engine may make an
 * object of a fraction that is passed to a function or returned from one.
 */
export function next(): number {
  return cursor++;
}

export function skip(count: number): void {
  cursor += count;
}

export function get(): number {
  return numbers[cursor++];
}

export function getFlag(): boolean {
  return numbers[cursor++] === 1;
}

/** A count, a handle or an index. As a small integer it is never boxed. */
export function getCount(): number {
  return numbers[cursor++] | 0;
}

export function getId(): number | null {
  return Number.isNaN(numbers[cursor++]) ? null : numbers[cursor - 1] >>> 0;
}

/** @internal */
export function getVector(into = new Vector()): Vector {
  into.x = numbers[cursor];
  into.y = numbers[cursor + 1];
  into.z = numbers[cursor + 2];
  cursor += 3;
  return into;
}

export function getNumbers(into: Float64Array, count: number): void {
  for (let index = 0; index < count; index++) into[index] = numbers[cursor++];
}

export function getName(): string {
  const index = getCount();
  return (names[index] ??= new TextDecoder().decode(
    new Uint8Array(wasm.memory.buffer, wasm.name_address(index) >>> 0, wasm.name_length(index)),
  ));
}

const NONE: readonly never[] = Object.freeze([]);

/** Reads a count and that many items. An empty list is shared, so that a quiet tick makes no garbage. */
export function getList<T>(getItem: () => T): readonly T[] {
  const count = getCount();
  return count === 0 ? NONE : Array.from({ length: count }, getItem);
}
