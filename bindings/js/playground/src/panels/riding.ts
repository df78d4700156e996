import type { ConfigOptions } from 'surefoot';
import { Group, Mesh, MeshBasicMaterial, RingGeometry, Vector3 } from 'three';

import { element, field, setText } from '../dom.js';
import type { Look } from '../game/game.js';
import type { Playground } from '../game/playground.js';
import type { Course } from '../levels/course.js';
import { setPose } from '../view/stage.js';

type Platform = Playground['config']['platform'];

interface Rule {
  isOn(platform: Platform): boolean;
  off: ConfigOptions['platform'];
  /** The body to try it on, and a spot on that body's top. */
  deck: string;
  spot: [number, number, number];
}

const SHUTTLE = { deck: 'shuttle', spot: [0, 0.15, 0] } satisfies Partial<Rule>;
const RULES: Record<string, Rule> = {
  find: { isOn: ({ floorLayers }) => floorLayers.length > 0, off: { floorLayers: [] }, ...SHUTTLE },
  carry: { isOn: ({ ride }) => ride, off: { ride: false }, deck: 'turntable', spot: [-2.5, 0.15, 0] },
  inherit: { isOn: ({ onLeave }) => onLeave !== 'nothing', off: { onLeave: 'nothing' }, ...SHUTTLE },
};

/** The three rules of riding, and a ring on the deck that shows how far the player has slipped. */
export class RidingPanel extends Group {
  readonly #ring = new Mesh(
    new RingGeometry(0.42, 0.55, 40).rotateX(-Math.PI / 2).translate(0, 0.01, 0),
    new MeshBasicMaterial({ color: '#e5204f' }),
  );
  #deck: number | undefined;

  constructor(playground: Playground, course: Course) {
    super();
    this.add(this.#ring);
    playground.addEventListener('placed', () => (this.#deck = undefined));
    for (const [name, rule] of Object.entries(RULES)) {
      const box = field(`rule-${name}`);
      const on = Object.fromEntries(Object.entries(course.config.platform).filter(([key]) => key in (rule.off ?? {})));
      box.onchange = () => playground.configure({ platform: box.checked ? on : rule.off });
      playground.addEventListener('config', () => (box.checked = rule.isOn(playground.config.platform)));
      element(`try-${name}`).onclick = () => {
        const deck = course.idOf(rule.deck);
        setPose(this, playground.game.cast.world.pose(deck));
        this.#ring.position.set(...rule.spot);
        playground.place({ position: this.#ring.getWorldPosition(new Vector3()), yaw: 0 });
        this.#deck = deck;
      };
    }
  }

  show({ game }: Playground, player: Look): void {
    setPose(this, this.#deck === undefined ? null : game.bodyPose(this.#deck));
    const { x, z } = this.#ring.getWorldPosition(new Vector3()).sub(player.position);
    setText('drift', this.visible ? `${Math.hypot(x, z).toFixed(2)} m` : '–');
  }
}
