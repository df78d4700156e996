// The course's other characters.

import { Character, type World } from 'surefoot';

import type { Extra } from './level.js';
import { type Actor, inputOf, RATE } from './scenario.js';

/** One who plays a script over and over, and is put back at each start. */
export function scripted(world: World, actor: Actor, duration: number): Extra {
  const { name, position = [0, 0, 0], yaw = 0, config } = actor;
  const character = new Character(world, { position, yaw, config });
  return {
    character,
    isOrange: name.startsWith('orange'),
    act(tick) {
      const played = (tick - 1) % (duration * RATE);
      if (played === 0) {
        character.teleport(position);
        character.setYaw(yaw);
      }
      return inputOf(actor, played + 1);
    },
  };
}

const CROWD = { x: 10, z: 12.5, rows: [-1, 0, 1], spacing: 0.9 };
/** One who is within this many metres of its place stays where it is. */
const NEAR_ENOUGH = 0.15;

/** Light figures to wade through, round a heavy one. Each walks back to its place. */
export function crowd(world: World): Extra[] {
  return CROWD.rows.flatMap((row) =>
    CROWD.rows.map((column): Extra => {
      const isHeavy = row === 0 && column === 0;
      const [radius, height, mass] = isHeavy ? [0.45, 2.7, 800] : [0.25, 1.3, 15];
      const gait = { facing: { followsMovement: true }, walk: { speed: 1.5 } };
      const config = { radius, height, collision: { mass, pushing: true }, ...gait };
      const home = { x: CROWD.x + row * CROWD.spacing, y: 0, z: CROWD.z + column * CROWD.spacing };
      const character = new Character(world, { position: home, yaw: 90, config });
      return {
        character,
        isOrange: isHeavy,
        act() {
          // It cannot swim back from the sea.
          if (character.position.y < -2) character.teleport(home);
          const [x, z] = [home.x - character.position.x, home.z - character.position.z];
          return Math.hypot(x, z) > NEAR_ENOUGH ? { move: [2 * x, 0, 2 * z] } : {};
        },
      };
    }),
  );
}
