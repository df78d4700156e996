import type { CharacterView, Mode } from 'surefoot';

import { element, setText } from '../dom.js';
import type { Look } from '../game/game.js';
import type { Playground } from '../game/playground.js';
import { RATE } from '../levels/scenario.js';

const TICKS_SHOWN = 6 * RATE;
/** The m/s between the plot's lines. */
const GRID = 5;
const COLOURS: Partial<Record<Mode, string>> = { walking: '#4cc2ff', sliding: '#ff8a3c', falling: '#c9d6e6' };
const OTHER_MODES = '#4fe0b0';

/** The mode, the base and the place, with a plot of the speed on the base at each tick. */
export class Readout {
  readonly #samples: { speed: number; mode: Mode }[] = [];
  readonly #pen = (element('plot') as HTMLCanvasElement).getContext('2d') as CanvasRenderingContext2D;
  #slide = { seconds: 0, metres: 0, top: 0 };

  /** Call it once a tick. */
  record({ relativeVelocity: { x, y, z }, mode }: CharacterView): void {
    const speed = Math.hypot(x, y, z);
    if (mode === 'sliding') {
      const isNew = this.#samples.at(-1)?.mode !== mode;
      const { seconds, metres, top } = isNew ? { seconds: 0, metres: 0, top: 0 } : this.#slide;
      this.#slide = { seconds: seconds + 1 / RATE, metres: metres + speed / RATE, top: Math.max(top, speed) };
    }
    if (this.#samples.push({ speed, mode }) > TICKS_SHOWN) this.#samples.shift();
  }

  show({ game, level }: Playground, { mode, position: { x, y, z } }: Look): void {
    const { base } = game.player;
    setText('mode', mode);
    setText('base', base === null ? 'with no base' : `on ${level.nameOf(base, game.world) || 'the level'}`);
    setText('speed', (this.#samples.at(-1)?.speed ?? 0).toFixed(1));
    setText('place', [x, y, z].map((part) => part.toFixed(2)).join(', '));
    const { seconds, metres, top } = this.#slide;
    if (top > 0) setText('last-slide', `${metres.toFixed(1)} m in ${seconds.toFixed(1)} s, top ${top.toFixed(1)} m/s`);
    this.#plot();
  }

  #plot(): void {
    const [pen, { width, height }] = [this.#pen, this.#pen.canvas];
    const top = Math.max(2 * GRID, ...this.#samples.map(({ speed }) => speed)) * 1.1;
    const [step, scale] = [width / TICKS_SHOWN, (height - 4) / top];
    pen.clearRect(0, 0, width, height);
    this.#samples.forEach(({ speed, mode }, at) => {
      const left = width - (this.#samples.length - at) * step;
      pen.fillStyle = COLOURS[mode] ?? OTHER_MODES;
      pen.fillRect(Math.floor(left), height, Math.ceil(step), -3 - speed * scale);
    });
    pen.font = '20px system-ui';
    const gap = GRID * Math.ceil(top / (4 * GRID));
    for (let speed = gap; speed < top; speed += gap) {
      const y = Math.round(height - 3 - speed * scale);
      pen.fillStyle = '#ffffff30';
      pen.fillRect(34, y, width, 2);
      pen.fillStyle = '#ffffff';
      pen.fillText(String(speed), 0, Math.max(16, y + 8));
    }
  }
}
