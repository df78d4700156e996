import { element } from '../dom.js';
import { clearError } from '../notice.js';

/** Each tab opens its panel, or closes it again. */
export function useTabs(): void {
  const tabs = [...document.querySelectorAll('nav button')];
  for (const tab of tabs) {
    tab.ariaExpanded = 'false';
    tab.addEventListener('click', () => {
      const isOpening = tab.ariaExpanded === 'false';
      for (const other of tabs) {
        other.ariaExpanded = String(isOpening && other === tab);
        element(other.getAttribute('aria-controls') ?? '').hidden = other.ariaExpanded === 'false';
      }
    });
  }
  addEventListener('pointerdown', clearError);
  // After a click the keys go back to the game, or Space would press the same button again.
  addEventListener('click', ({ target, detail }) => {
    const isDone = target instanceof Element && target.matches('button, summary, [type=checkbox], [type=range]');
    if (isDone && detail > 0) element('view').focus();
  });
}
