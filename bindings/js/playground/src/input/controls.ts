import { type Input, InputLatch } from 'surefoot';

export const BUTTONS = ['jump', 'sprint', 'crouch', 'slide', 'dash', 'fly', 'drop'] as const;
export type Button = (typeof BUTTONS)[number];

/** What one device holds. The stick's `x` is to the right, and its `y` forward. */
export interface Held extends Partial<Record<Button, boolean>> {
  x: number;
  y: number;
}

export type Device = 'keys' | 'pad' | 'touch';

/** What the view does for the devices. Angles are in degrees, to the left and up. */
export interface Steering {
  look(left: number, up: number): void;
  dolly(factor: number): void;
  toggleFirstPerson(): void;
}

/**
 * Merges the devices. Each change waits for the tick that it happened in, so a key that is held for a tenth of a second
 * moves the player as far at 3 frames a second as at 144.
 */
export class Controls {
  readonly #latch = new InputLatch();
  readonly #held = new Map<Device, Held>();
  readonly #changes: { time: number; device: Device; held: Held }[] = [];

  constructor(
    readonly steering: Steering,
    readonly restart: () => void,
  ) {}

  /** @param time In milliseconds, as events have it. */
  hold(device: Device, held: Held, time: number): void {
    this.#changes.push({ time, device, held });
  }

  /** The input of the tick that ends at `time`, with the move in the view's axes. */
  take(time: number): Input {
    while (this.#changes.length > 0 && this.#changes[0].time <= time) {
      const [{ device, held }] = this.#changes.splice(0, 1);
      const all = [...this.#held.set(device, held).values()];
      const sum = (axis: 'x' | 'y'): number => all.reduce((total, one) => total + one[axis], 0);
      const buttons = Object.fromEntries(BUTTONS.map((button) => [button, all.some((one) => one[button])]));
      this.#latch.record({ move: [sum('x'), 0, -sum('y')], ...buttons });
    }
    return this.#latch.take();
  }
}

/** Shows the help and the buttons for a device. */
export function showDevice(device: Device): void {
  document.body.dataset.device = device;
}
