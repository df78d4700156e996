import { element, field, make } from '../dom.js';
import type { Playground } from '../game/playground.js';
import type { Course } from '../levels/course.js';
import { HILLTOP, type Station, STATIONS } from '../levels/stations.js';
import { tell } from '../notice.js';

/** The buttons that go to a station. They work only on the course. */
export function useTour(playground: Playground, course: Course): void {
  function visit(station: Station): void {
    playground.place(station);
    tell(`${station.title}: ${station.hint}.`);
  }
  const buttons = STATIONS.map((station) => make('button', { onclick: () => visit(station) }, station.title));
  element('stations').append(...buttons);
  element('try-slide').onclick = () => visit(HILLTOP);
  playground.addEventListener('level', () => {
    for (const button of [...buttons, ...document.querySelectorAll<HTMLButtonElement>('[data-course]')]) {
      button.disabled = playground.level !== course;
    }
  });

  // The figure looks the same in every shape, so a new shape is shown.
  let { shape } = course.config;
  playground.addEventListener('config', () => {
    if (playground.config.shape !== shape) field('outline').checked = true;
    shape = playground.config.shape;
  });
}
