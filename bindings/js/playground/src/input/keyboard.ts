import { type Controls, showDevice } from './controls.js';

const DEGREES_A_PIXEL = 0.15;
const ARROW_DEGREES_A_SECOND = 120;
const PLAYING_KEYS = /^(Key[WASDCZQFXRV]|Space|Shift|Arrow)/;

/** Whether a control on the page wants this key, as a text box wants all and a button wants Space. */
function isForPage({ target, code, ctrlKey, metaKey, altKey }: KeyboardEvent): boolean {
  if (ctrlKey || metaKey || altKey || !(target instanceof Element)) return true;
  if (target.matches('select, [type=text], [type=number], [type=search]')) return true;
  return target.matches('button, input, summary') && /^(Space|Arrow)/.test(code);
}

/** Listens to the keys, by their place on the keyboard. Returns what to call on each frame. */
export function useKeyboard(controls: Controls): (seconds: number) => void {
  const down = new Set<string>();
  const axis = (less: string, more: string): number => Number(down.has(more)) - Number(down.has(less));

  function report({ timeStamp }: Event): void {
    const stick = { x: axis('KeyA', 'KeyD'), y: axis('KeyS', 'KeyW') };
    // Crouch is not on Ctrl, because Ctrl+W closes the tab.
    const stance = { sprint: down.has('ShiftLeft') || down.has('ShiftRight'), crouch: down.has('KeyZ') };
    const moves = { jump: down.has('Space'), slide: down.has('KeyC'), dash: down.has('KeyQ') };
    controls.hold('keys', { ...stick, ...stance, ...moves, fly: down.has('KeyF'), drop: down.has('KeyX') }, timeStamp);
  }

  addEventListener('keydown', (event) => {
    if (!PLAYING_KEYS.test(event.code) || isForPage(event)) return;
    event.preventDefault();
    if (event.repeat) return;
    showDevice('keys');
    if (event.code === 'KeyR') controls.restart();
    if (event.code === 'KeyV') controls.steering.toggleFirstPerson();
    down.add(event.code);
    report(event);
  });
  addEventListener('keyup', (event) => down.delete(event.code) && report(event));
  addEventListener('blur', (event) => {
    down.clear();
    report(event);
  });

  return (seconds) => {
    const turn = ARROW_DEGREES_A_SECOND * seconds;
    controls.steering.look(axis('ArrowRight', 'ArrowLeft') * turn, axis('ArrowDown', 'ArrowUp') * turn);
  };
}

/** A click captures the mouse. Where a page may not capture it, dragging looks round. */
export function useMouse({ steering }: Controls, canvas: HTMLElement): void {
  canvas.addEventListener('pointerdown', ({ pointerType }) => {
    if (pointerType === 'mouse') Promise.resolve(canvas.requestPointerLock()).catch(() => undefined);
  });
  canvas.addEventListener('pointermove', ({ pointerType, buttons, movementX, movementY }) => {
    if (pointerType !== 'mouse' || (buttons === 0 && document.pointerLockElement !== canvas)) return;
    steering.look(-movementX * DEGREES_A_PIXEL, -movementY * DEGREES_A_PIXEL);
  });
  canvas.addEventListener('wheel', ({ deltaY }) => steering.dolly(1.12 ** Math.sign(deltaY)), { passive: true });
}
