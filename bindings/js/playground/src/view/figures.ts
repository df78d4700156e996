import type { Vec3, World } from 'surefoot';
import { Group, Vector3 } from 'three';

import type { Look } from '../game/game.js';
import type { Playground } from '../game/playground.js';
import { Figure } from './figure.js';

/** The normal of a wall within an arm's length. A wall run keeps a gap, so its wall is not among the contacts. */
function wallBeside({ position, up, height, radius }: Look, world: World): Vec3 | undefined {
  const low = new Vector3()
    .copy(up)
    .multiplyScalar(0.6 * height)
    .add(position);
  const near = world.overlaps({ low, radius: 1.6 * radius });
  return near.find(({ normal }) => Math.abs(new Vector3().copy(normal).dot(up)) < 0.5)?.normal;
}

/** Everyone on the screen: the player, the server's ghost of them, and the extras. */
export class Figures extends Group {
  readonly player = new Figure('blue');
  readonly #ghost = new Figure('ghost');
  readonly #extras = new Map<number, Figure>();

  constructor() {
    super();
    this.add(this.player, this.#ghost);
  }

  show({ game, online, config }: Playground, player: Look, seconds: number): void {
    this.player.show(player, config.height, seconds, wallBeside(player, game.world));

    const ghost = online?.isPredicting ? online.serverLook() : undefined;
    const { x, y, z } = player.position;
    // Where the two agree, it would only flicker through the player.
    this.#ghost.visible =
      !!ghost && Math.hypot(ghost.position.x - x, ghost.position.y - y, ghost.position.z - z) > 0.05;
    if (ghost) this.#ghost.show(ghost, config.height, seconds);

    for (const figure of this.#extras.values()) figure.visible = false;
    for (const look of game.otherLooks()) {
      let figure = this.#extras.get(look.id);
      if (!figure) {
        const extra = game.cast.extras.find(({ character }) => character.id === look.id);
        figure = new Figure(extra?.isOrange ? 'orange' : 'blue');
        this.#extras.set(look.id, figure);
        this.add(figure);
      }
      figure.visible = true;
      figure.show(look, look.height, seconds);
    }
  }
}
