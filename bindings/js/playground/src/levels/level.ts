import type { Character, Input, Vec3Like, World } from 'surefoot';
import type { Object3D } from 'three';

import type { Game } from '../game/game.js';

/** A character that the level plays. */
export interface Extra {
  readonly character: Character;
  readonly isOrange: boolean;
  /** Its input for a tick. It may also put the character back in its place. */
  act(tick: number): Input;
}

/** Somewhere to play: the course, or a file. */
export interface Level {
  /** What is drawn. */
  readonly root: Object3D;
  readonly start: { position: Vec3Like; yaw: number };
  /** A player who falls below this height starts again. */
  readonly bottom: number;
  /** A new world at a tick. All are alike, as a server's and a client's must be. */
  makeWorld(tick: number): World;
  populate(world: World): Extra[];
  /** Puts what moves where it should be drawn. */
  draw(game: Game): void;
  nameOf(body: number, world: World): string | undefined;
  /** Frees what it has on the graphics card. */
  dispose(): void;
}
