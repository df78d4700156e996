// What playing alone and playing through a server have in common.

import {
  Character,
  type CharacterView,
  type Config,
  type Input,
  type Placement,
  type Pose,
  type Remote,
  type World,
} from 'surefoot/net';

import type { Extra, Level } from '../levels/level.js';

/** What is needed to draw a character. */
export type Look = Omit<Remote, 'pitch' | 'isCrouched'> & { shape?: Config['shape'] };

/** Copies what a later read would overwrite. */
export function lookOf(character: CharacterView, placement: Placement): Look {
  const { id, shape, radius, mode, isGrounded, bodyForward, bodyUp, relativeVelocity } = character;
  const { position, quaternion, forward, up, height } = placement;
  const place = { position, quaternion, forward, up, height };
  return structuredClone({ id, shape, radius, mode, isGrounded, bodyForward, bodyUp, relativeVelocity, ...place });
}

/** Everyone in a level, in the world that has the last word on them. */
export class Cast {
  readonly world: World;
  readonly hero: Character;
  readonly extras: Extra[];

  /** @param from A cast in the same level to carry on from. */
  constructor(level: Level, config: Config, from?: Cast) {
    this.world = level.makeWorld(from?.world.tick ?? 0);
    this.hero = new Character(this.world, { ...level.start, config });
    this.extras = level.populate(this.world);
    from?.everyone().forEach((other, at) => this.everyone()[at].restore(other.save()));
  }

  everyone(): Character[] {
    return [this.hero, ...this.extras.map(({ character }) => character)];
  }
}

export interface Game {
  readonly cast: Cast;
  /** The world that the player sees. */
  readonly world: World;
  /** The player's character in that world. */
  readonly player: CharacterView;
  /** How far through its last tick to draw. */
  readonly fraction: number;
  /** Plays a frame's ticks. It asks for an input before each. */
  update(seconds: number, nextInput: () => Input): void;
  playerLook(): Look;
  otherLooks(): readonly Look[];
  bodyPose(id: number): Pose | null;
  free(): void;
}
