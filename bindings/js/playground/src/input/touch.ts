import { element } from '../dom.js';
import { type Button, type Controls, type Held, showDevice } from './controls.js';

/** The pixels of drag that push the stick fully, and that start a sprint. */
const FULL = 40;
const SPRINT = 70;
const DEGREES_A_PIXEL = 0.35;

/** A drag that starts on the left half is the stick, and one on the right half looks round. */
export function useTouch(controls: Controls, canvas: HTMLElement): void {
  let held: Held = { x: 0, y: 0 };
  const drags = new Map<number, { isStick: boolean; x: number; y: number }>();
  if (matchMedia('(pointer: coarse)').matches) showDevice('touch');

  function change(changes: Partial<Held>, { timeStamp }: Event): void {
    held = { ...held, ...changes };
    controls.hold('touch', held, timeStamp);
  }

  function push(right: number, down: number, event: Event): void {
    const length = Math.hypot(right, down);
    const [x, y] = [right / Math.max(length, FULL), -down / Math.max(length, FULL)];
    element('knob').style.translate = `${x * FULL}px ${-y * FULL}px`;
    change({ x, y, sprint: length > SPRINT }, event);
  }

  canvas.addEventListener('pointerdown', ({ pointerType, pointerId, clientX, clientY }) => {
    if (pointerType === 'mouse') return;
    showDevice('touch');
    drags.set(pointerId, { isStick: clientX < innerWidth / 2, x: clientX, y: clientY });
  });
  canvas.addEventListener('pointermove', (event) => {
    const drag = drags.get(event.pointerId);
    if (!drag) return;
    document.body.classList.add('moved');
    const [right, down] = [event.clientX - drag.x, event.clientY - drag.y];
    if (drag.isStick) return push(right, down, event);
    controls.steering.look(-right * DEGREES_A_PIXEL, -down * DEGREES_A_PIXEL);
    [drag.x, drag.y] = [event.clientX, event.clientY];
  });
  canvas.onpointerup = canvas.onpointercancel = (event) => {
    if (drags.get(event.pointerId)?.isStick) push(0, 0, event);
    drags.delete(event.pointerId);
  };

  for (const button of element('buttons').querySelectorAll('button')) {
    const name = button.dataset.button as Button;
    button.onpointerdown = (event) => change({ [name]: true }, event);
    button.onpointerup = button.onpointercancel = (event) => change({ [name]: false }, event);
    button.oncontextmenu = (event) => event.preventDefault();
  }
}
