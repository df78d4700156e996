import { type Controls, showDevice } from './controls.js';

/** Places in the standard layout. */
const PLACES = { jump: 0, crouch: 1, dash: 2, fly: 3, sprint: 6, slide: 7, drop: 13 };
const RESTART = 8;
const VIEW = 11;
const DEAD_ZONE = 0.15;
const DEGREES_A_SECOND = 180;

/** A stick with its dead zone taken out, and up as positive. */
function stick(x = 0, y = 0): { x: number; y: number } {
  const length = Math.hypot(x, y);
  const scale = length > DEAD_ZONE ? (length - DEAD_ZONE) / (1 - DEAD_ZONE) / length : 0;
  return { x: x * scale, y: -y * scale };
}

/** Returns what to call on each frame, with its length and the time that it began. */
export function useGamepad(controls: Controls): (seconds: number, start: number) => void {
  let before: boolean[] = [];
  return (seconds, start) => {
    // Some browsers have no gamepads on a page that is not served securely.
    const pad = 'getGamepads' in navigator ? navigator.getGamepads().find((one) => one?.mapping === 'standard') : null;
    const pressed = pad?.buttons.map((button) => button.pressed) ?? [];
    const [move, look] = [stick(pad?.axes[0], pad?.axes[1]), stick(pad?.axes[2], pad?.axes[3])];
    const buttons = Object.fromEntries(Object.entries(PLACES).map(([button, place]) => [button, pressed[place]]));
    controls.hold('pad', { ...move, ...buttons }, start);
    controls.steering.look(-look.x * DEGREES_A_SECOND * seconds, look.y * DEGREES_A_SECOND * seconds);
    if (pressed[RESTART] && !before[RESTART]) controls.restart();
    if (pressed[VIEW] && !before[VIEW]) controls.steering.toggleFirstPerson();
    if (pressed.includes(true) || move.x !== 0 || move.y !== 0) showDevice('pad');
    before = pressed;
  };
}
