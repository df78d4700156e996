import * as io from './io.js';
import { run, wasm } from './io.js';
import { Resource } from './resource.js';
import { type Vec3, type Vec3Like, Vector, ZERO } from './vectors.js';

/** What a player or a bot asks for in one tick. Buttons are held states, and the character works out presses. */
export interface Input {
  /** A direction. Its length, up to 1, is how far the stick is pushed. */
  move?: Vec3Like;
  /** The axes of `move`: the world's (the default), the base's, or the character's, in which -Z is forward. */
  frame?: 'world' | 'base' | 'facing';
  /** Jumps, mantles, and rises in water and in flight. */
  jump?: boolean;
  sprint?: boolean;
  /** Crouches, lies down, and sinks in water and in flight. */
  crouch?: boolean;
  slide?: boolean;
  dash?: boolean;
  /** Starts and ends flight. */
  fly?: boolean;
  /** Falls through one-way bodies. */
  drop?: boolean;
  /** Sets the facing, in degrees: 0 looks along -Z and 90 along -X. */
  yaw?: number;
  /** Turns left by this many degrees. Unlike `yaw`, it adds to a base's turn, so it suits a mouse. */
  turn?: number;
  /** The aim above the horizon, in degrees, which swimming and flying follow. */
  pitch?: number;
  /** An animation's displacement in this tick, in the character's axes, in place of the mode's own move. */
  rootMotion?: Vec3Like;
  /** The game's own 16 buttons, one in each bit. */
  buttons?: number;
  /** Up to eight of the game's own axes, each from -1 to 1. */
  axes?: ArrayLike<number>;
}

const FRAMES = ['world', 'base', 'facing'] as const;
const AXES = 8;
const NO_AXES: readonly number[] = [];

/** @internal The most numbers that an input takes. */
export const INPUT_LENGTH = 14 + AXES;

/** @internal */
export function putInput(input: Input): void {
  if (typeof input !== 'object' || (input as unknown) === null || 'length' in input) {
    io.refuse('the input', input, 'an object such as { move: [x, y, z] }');
  }
  const before = io.calls;
  io.putVector('`move`', input.move ?? ZERO);
  const own = input.buttons === undefined ? 0 : io.whole('`buttons`', input.buttons, 0xffff);
  const first = (input.jump ? 1 : 0) | (input.sprint ? 2 : 0) | (input.crouch ? 4 : 0) | (input.slide ? 8 : 0);
  io.put(first + (input.dash ? 16 : 0) + (input.fly ? 32 : 0) + (input.drop ? 64 : 0) + own * 0x10000);
  const hasMore =
    (input.frame ?? input.rootMotion ?? input.axes ?? input.yaw ?? input.turn ?? input.pitch) !== undefined;
  io.put(hasMore ? 1 : 0);
  if (hasMore) putRest(input);
  io.checkUndisturbed('the input', before);
}

function putRest(input: Input): void {
  const { rootMotion, axes = NO_AXES } = input;
  if (!Number.isFinite(input.yaw ?? 0)) io.refuse('`yaw`', input.yaw, 'a finite number');
  if (!Number.isFinite(input.turn ?? 0)) io.refuse('`turn`', input.turn, 'a finite number');
  if (!Number.isFinite(input.pitch ?? 0)) io.refuse('`pitch`', input.pitch, 'a finite number');
  io.numbers[io.next()] = input.yaw ?? NaN;
  io.numbers[io.next()] = input.turn ?? 0;
  io.numbers[io.next()] = input.pitch ?? 0;
  io.putChoice('`frame`', input.frame ?? 'world', FRAMES);
  io.put(rootMotion === undefined ? 0 : 1);
  if (rootMotion !== undefined) io.putVector('`rootMotion`', rootMotion);
  io.put(io.whole('the number of `axes`', io.lengthOf('`axes`', axes), AXES));
  if (axes.length > 0) io.putNumbers('`axes`', axes);
}

/** An input as Surefoot has rounded it. */
export interface PlayedInput extends Readonly<Required<Omit<Input, 'yaw' | 'rootMotion'>>> {
  readonly move: Vec3;
  readonly yaw: number | undefined;
  readonly rootMotion: Vec3 | undefined;
}

/** @internal */
export class InputResult implements PlayedInput {
  readonly move = new Vector();
  frame: PlayedInput['frame'] = 'world';
  jump = false;
  sprint = false;
  crouch = false;
  slide = false;
  dash = false;
  fly = false;
  drop = false;
  yaw: number | undefined = undefined;
  turn = 0;
  pitch = 0;
  rootMotion: Vector | undefined = undefined;
  buttons = 0;
  readonly axes = new Float64Array(AXES);

  read(): this {
    io.getVector(this.move);
    const bits = io.getCount();
    this.jump = (bits & 1) !== 0;
    this.sprint = (bits & 2) !== 0;
    this.crouch = (bits & 4) !== 0;
    this.slide = (bits & 8) !== 0;
    this.dash = (bits & 16) !== 0;
    this.fly = (bits & 32) !== 0;
    this.drop = (bits & 64) !== 0;
    this.buttons = bits >>> 16;
    const yaw = io.numbers[io.next()];
    this.yaw = Number.isNaN(yaw) ? undefined : yaw;
    this.turn = io.numbers[io.next()];
    this.pitch = io.numbers[io.next()];
    this.frame = FRAMES[io.getCount()];
    this.rootMotion = io.getFlag() ? io.getVector(this.rootMotion) : undefined;
    io.getNumbers(this.axes, AXES);
    return this;
  }
}

/** Gathers input between ticks, so that no tap or turn is lost however fast or slow the frames are. */
export class InputLatch extends Resource {
  readonly #taken = new InputResult();

  constructor() {
    super('latch', wasm.latch_new(), wasm.latch_free);
  }

  /** Notes the input as it is now. Call it on each frame or each key event. Turns and root motion add up. */
  record(input: Input): void {
    io.begin();
    putInput(input);
    run(wasm.latch_record(this.handle));
  }

  /** The input for the next tick. The next call overwrites the result. */
  take(): PlayedInput {
    run(wasm.latch_take(this.handle));
    return this.#taken.read();
  }

  /**
   * The degrees turned since the last tick. To answer the mouse on every frame, a camera turns the interpolated facing
   * by these, and by `1 - fraction` of the last tick's `turn`.
   */
  get pendingTurn(): number {
    run(wasm.latch_pending_turn(this.handle));
    return io.get();
  }
}
