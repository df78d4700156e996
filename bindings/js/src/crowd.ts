import { Character } from './character.js';
import { type Input, INPUT_LENGTH, putInput } from './input.js';
import * as io from './io.js';
import { run, wasm } from './io.js';
import { Resource } from './resource.js';
import { checkedWorld, type World } from './world.js';

/**
 * Steps many characters in one call. They block each other, and can stand on and push each other, as their
 * `collision` settings say. The result is the same in any order. A crowd holds only working memory.
 */
export class Crowd extends Resource {
  readonly #world: World;
  #positions = new Float64Array(0);

  constructor(world: World) {
    checkedWorld(world);
    super('crowd', wasm.crowd_new(), wasm.crowd_free);
    this.#world = world;
  }

  /**
   * Plays a tick for each character, with the input at its place. Each then has its own `events`.
   *
   * @param tick A past tick to play again.
   * @returns Their feet, as x, y, z, x, y, z… The next call overwrites it.
   */
  step(characters: readonly Character[], inputs: readonly Input[], tick?: number): Float64Array {
    this.#begin(characters, INPUT_LENGTH, tick);
    if (io.lengthOf('the inputs', inputs) !== characters.length) {
      io.refuse('the number of inputs', inputs.length, 'that of the characters');
    }
    for (const input of inputs) putInput(input);
    run(wasm.crowd_step(this.handle, this.#world.handle));
    return this.#getPositions(characters.length);
  }

  /** As {@link step}, with `Character.moveAndSlide`. The velocities are x, y, z, x, y, z… */
  moveAndSlide(characters: readonly Character[], velocities: ArrayLike<number>, tick?: number): Float64Array {
    this.#begin(characters, 3, tick);
    if (io.lengthOf('the velocities', velocities) !== characters.length * 3) {
      io.refuse("the velocities' length", velocities.length, 'three for each character');
    }
    io.putNumbers('the velocities', velocities);
    run(wasm.crowd_move_and_slide(this.handle, this.#world.handle));
    return this.#getPositions(characters.length);
  }

  #begin(characters: readonly Character[], numbersEach: number, tick: number | undefined): void {
    io.begin(io.lengthOf('the characters', characters) * (1 + numbersEach) + 2);
    this.#world.putStep(tick);
    io.put(characters.length);
    for (const character of characters) {
      if (!(character instanceof Character)) io.refuse('a member of the crowd', character, 'a Character');
      if (character.world !== this.#world) throw new io.SurefootError('a character is in another world than the crowd');
      io.put(character.handle);
    }
  }

  #getPositions(count: number): Float64Array {
    if (this.#positions.length !== count * 3) this.#positions = new Float64Array(count * 3);
    io.getNumbers(this.#positions, count * 3);
    return this.#positions;
  }
}
