import { type Character, Crowd, type Input, type Pose, type World } from 'surefoot';

import { type Cast, type Game, type Look, lookOf } from './game.js';

/** A game with no network. */
export class LocalGame implements Game {
  readonly world: World;
  readonly player: Character;
  fraction = 1;
  readonly #crowd: Crowd;

  constructor(readonly cast: Cast) {
    this.world = cast.world;
    this.player = cast.hero;
    this.#crowd = new Crowd(cast.world);
  }

  update(seconds: number, nextInput: () => Input): void {
    this.fraction = this.world.run(seconds, () => {
      const inputs = [nextInput(), ...this.cast.extras.map((extra) => extra.act(this.world.tick))];
      this.#crowd.step(this.cast.everyone(), inputs);
    });
  }

  playerLook(): Look {
    return lookOf(this.player, this.player.interpolate(this.fraction));
  }

  otherLooks(): Look[] {
    return this.cast.extras.map(({ character }) => lookOf(character, character.interpolate(this.fraction)));
  }

  bodyPose(id: number): Pose | null {
    return this.world.pose(id, this.fraction);
  }

  free(): void {
    for (const part of [this.#crowd, ...this.cast.everyone(), this.world]) part.free();
  }
}
