import * as io from './io.js';
import type { Vec3Like } from './vectors.js';

/** A push that lasts a while, whatever the mode: a knockback, a lunge, a pull or a leap. */
export type LayeredMove = MoveCourse & MoveOptions;

/** Where a {@link LayeredMove} goes. */
export type MoveCourse =
  /** At a constant velocity, in m/s. */
  | { velocity: Vec3Like }
  /** Away from a point at `speed` m/s, or toward it if that is negative. */
  | { from: Vec3Like; speed: number }
  /** A leap by `arc` metres, which peaks `height` above the straight line. */
  | { arc: Vec3Like; height: number }
  /** Brings the feet to a point, which is in the frame of the body `on` if that is given. */
  | { to: Vec3Like; on?: number };

/** What every {@link LayeredMove} may have. */
export interface MoveOptions {
  /** In seconds. */
  duration: number;
  /** Adds to the character's own movement instead of replacing it. */
  additive?: boolean;
  /** Acts only across the up axis, so that the character keeps to the ground or falls. */
  gravity?: boolean;
  /** Its rank among moves that replace, from -128 to 127. */
  priority?: number;
  /** A number from 0 to 255, to cancel it by and to know its `move-finished` event. */
  tag?: number;
  /** The velocity that it leaves behind. */
  finish?: 'discard' | 'keep' | { clamp: number } | { set: Vec3Like };
}

const OPTION_KEYS = ['duration', 'additive', 'gravity', 'priority', 'tag', 'finish'];

function putCourse(move: LayeredMove): void {
  const start = (kind: number, vector: Vec3Like, ...keys: string[]): void => {
    io.checkKeys('this move', move, [...keys, ...OPTION_KEYS]);
    io.put(kind);
    io.putVector(`\`${keys[0]}\``, vector);
  };
  if ('velocity' in move) start(0, move.velocity, 'velocity');
  else if ('from' in move) {
    start(1, move.from, 'from', 'speed');
    io.putNumber('`speed`', move.speed);
  } else if ('arc' in move) {
    start(2, move.arc, 'arc', 'height');
    io.putNumber('`height`', move.height);
  } else if ('to' in move) {
    start(3, move.to, 'to', 'on');
    io.putId('`on`', move.on);
  } else throw new TypeError('a move needs one of `velocity`, `from`, `arc` and `to`');
}

/** @internal */
export function putMove(move: LayeredMove): void {
  io.putNumber('`duration`', move.duration);
  putCourse(move);
  io.putFlag('`additive`', move.additive);
  io.putFlag('`gravity`', move.gravity);
  io.put(io.whole('`priority`', move.priority ?? 0, 127, -128));
  io.put(io.whole('`tag`', move.tag ?? 0, 255));
  const { finish } = move;
  if (finish === undefined) io.put(NaN);
  else if (typeof finish === 'string') io.putChoice('`finish`', finish, ['discard', 'keep']);
  else if ('clamp' in finish) {
    io.put(2);
    io.putNumber('`clamp`', finish.clamp);
  } else {
    io.put(3);
    io.putVector('`set`', finish.set);
  }
}
