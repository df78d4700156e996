import type { Character } from './character.js';
import { CharacterView } from './character-view.js';
import * as io from './io.js';
import { run, wasm } from './io.js';
import { type Placement, PlacementResult } from './pose.js';
import { checked, Resource } from './resource.js';

/** Takes the jolt of steps and crouching out of a camera. */
export class ViewSmoother extends Resource {
  readonly #character: Character;
  readonly #placement = new PlacementResult();

  /** @param halfLife A jolt halves every this many seconds. 0.05 by default. */
  constructor(character: Character, halfLife?: number) {
    checked<CharacterView>('the character', character, CharacterView, 'Character');
    io.begin();
    io.putOptional('the half-life', halfLife);
    super('smoother', wasm.smoother_new(), wasm.smoother_free);
    this.#character = character;
  }

  /** Takes in the character's last tick. Call it after each step. */
  follow(): void {
    this.#character.begin();
    run(wasm.smoother_follow(this.handle, this.#character.world.handle));
  }

  /** As `Character.interpolate`, with a smoothed `position` and `height`. The next call overwrites the result. */
  interpolate(fraction: number): Placement {
    this.#character.begin();
    io.putNumber('the fraction', fraction);
    run(wasm.smoother_placement(this.handle));
    return this.#placement.read();
  }
}
