import { element, field, setText } from '../dom.js';
import type { Playground } from '../game/playground.js';

/** Each packet's delay varies by this share of the round trip. */
const JITTER = 0.03;

/** Switches to a server and a client, and sets their link. Returns what to call on each frame. */
export function useLag(playground: Playground): () => void {
  function apply(): void {
    const [milliseconds, percent] = [field('round-trip').valueAsNumber, field('loss').valueAsNumber];
    setText('round-trip-text', `${milliseconds} ms`);
    setText('loss-text', `${percent}%`);
    field('link').disabled = !field('online').checked;
    const roundTrip = milliseconds / 1000;
    const conditions = { roundTrip, jitter: roundTrip * JITTER, loss: percent / 100 };
    playground.setLink(field('online').checked ? conditions : undefined);
  }
  for (const id of ['online', 'round-trip', 'loss']) element(id).oninput = apply;
  apply();
  element('shove').onclick = () => {
    const { hero } = playground.game.cast;
    hero.addImpulse([-4 * hero.forward.z, 5, 4 * hero.forward.x]);
  };

  return () => {
    const { online } = playground;
    if (online) online.isPredicting = field('predict').checked;
    const stats = online?.client.stats();
    setText('corrections', stats ? String(stats.corrections) : '–');
    setText('largest', stats ? `${stats.largestCorrection.toFixed(2)} m` : '–');
    setText('measured', stats ? `${(stats.roundTrip * 1000).toFixed(0)} ms` : '–');
  };
}
