// Puts the playground together, and runs its frames.

import { init, type Input } from 'surefoot/net';

import { element, field } from './dom.js';
import { Playground } from './game/playground.js';
import { Controls } from './input/controls.js';
import { useGamepad } from './input/gamepad.js';
import { useKeyboard, useMouse } from './input/keyboard.js';
import { useTouch } from './input/touch.js';
import { Course } from './levels/course.js';
import type { Level } from './levels/level.js';
import { clearNotice, messageOf, reportError, tell } from './notice.js';
import { useFiles } from './panels/files.js';
import { useLag } from './panels/lag.js';
import { Readout } from './panels/readout.js';
import { RidingPanel } from './panels/riding.js';
import { useSettings } from './panels/settings.js';
import { useTabs } from './panels/tabs.js';
import { useTour } from './panels/tour.js';
import { FollowCamera } from './view/camera.js';
import { Figures } from './view/figures.js';
import { Stage } from './view/stage.js';

/** A longer frame, such as the first after a hidden tab, is cut to this many seconds. */
const LONGEST_FRAME = 1;
/** The player's figure is hidden when the camera is within this many metres of its eyes. */
const TOO_NEAR = 0.5;

export async function play(): Promise<void> {
  await init();
  const canvas = element('view') as HTMLCanvasElement;
  const stage = new Stage(canvas, new URLSearchParams(location.search).has('plain'));
  const course = new Course();
  const playground = new Playground(course, course.config);
  const [camera, figures, readout] = [new FollowCamera(), new Figures(), new Readout()];
  const riding = new RidingPanel(playground, course);
  stage.add(course.root, figures, riding);
  playground.addEventListener('placed', () => camera.face(playground.game.cast.hero.forward));
  playground.addEventListener('level', (event) => {
    const old = (event as CustomEvent<Level>).detail;
    stage.remove(old.root).add(playground.level.root);
    old.dispose();
  });

  const controls = new Controls(camera, () => playground.place(playground.level.start));
  const polls = [useKeyboard(controls), useGamepad(controls)];
  useMouse(controls, canvas);
  useTouch(controls, canvas);

  clearNotice();
  useTabs();
  useTour(playground, course);
  useFiles(playground, course, stage.renderer);
  const showLag = useLag(playground);
  useSettings(playground, course.config);
  playground.configure({});

  /** @param start When the frame's first tick begins, in milliseconds. */
  function frame(seconds: number, start: number): void {
    const { game, level } = playground;
    const isFree = playground.config.facing.followsMovement;
    for (const poll of polls) poll(seconds, start);
    let ticks = 0;
    game.update(seconds, (): Input => {
      const mishap = playground.rescue();
      if (mishap) tell(`You ${mishap}, and start again.`);
      readout.record(game.player);
      return camera.steer(controls.take(start + ++ticks * game.world.dt * 1000), isFree);
    });

    const player = game.playerLook();
    camera.follow(player, isFree, game.world, game.fraction, seconds);
    level.draw(game);
    figures.player.visible = camera.reach > TOO_NEAR;
    figures.player.outline.visible = field('outline').checked;
    figures.show(playground, player, seconds);
    riding.show(playground, player);
    readout.show(playground, player);
    showLag();
    stage.render(camera, player.position);
  }

  let last: number | undefined;
  stage.renderer.setAnimationLoop((now) => {
    const seconds = Math.min((now - (last ?? now)) / 1000, LONGEST_FRAME);
    last = now;
    try {
      frame(seconds, now - seconds * 1000);
      document.body.classList.add('playing');
    } catch (error) {
      stage.renderer.setAnimationLoop(null);
      reportError(`The game has stopped: ${messageOf(error)}. Reload the page to start again.`);
      throw error;
    }
  });
}
