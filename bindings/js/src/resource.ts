import { getCount, refuse, run, SurefootError } from './io.js';

type Release = (handle: number) => number;

const collector = new FinalizationRegistry<[Release, number]>(([release, handle]) => run(release(handle)));

/**
 * Something that holds WebAssembly memory. The garbage collector frees it in time, and {@link free} does so at once.
 */
export abstract class Resource {
  #handle: number;
  readonly #release: Release;
  readonly #noun: string;

  /** @internal Takes the handle that the call with this status has just returned. */
  protected constructor(noun: string, status: number, release: Release) {
    run(status);
    this.#handle = getCount();
    this.#release = release;
    this.#noun = noun;
    collector.register(this, [release, this.#handle], this);
  }

  /** @internal */
  get handle(): number {
    if (this.#handle < 0) throw new SurefootError(`the ${this.#noun} has been freed`);
    return this.#handle;
  }

  /** Frees its memory. Any later use throws, except another `free`. */
  free(): void {
    if (this.#handle < 0) return;
    collector.unregister(this);
    run(this.#release(this.#handle));
    this.#handle = -1;
  }
}

/** @internal Handles of different types overlap, so an argument's class is checked before its handle is taken. */
export function checked<T extends object>(what: string, value: T, type: { prototype: T }, name: string): T {
  if (!Object.prototype.isPrototypeOf.call(type.prototype, value)) refuse(what, value, `a ${name}`);
  return value;
}
