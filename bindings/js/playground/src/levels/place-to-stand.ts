import type { Config, Hit, Vec3, World } from 'surefoot';
import { type Box3, Vector3 } from 'three';

/** Columns are tried on a grid with this many on each side of the middle. */
const STEPS = 12;
const MOST_FLOORS = 64;
/** The y of the normal of ground that counts as flat. */
const FLAT = 0.9;
const CLEARANCE = 0.1;
const HEADINGS = [0, 45, 90, 135, 180, 225, 270, 315];
/** The metres that are looked along each heading. */
const SIGHT = 30;

/** The surfaces in a column, from the lowest up. */
function surfaces(world: World, x: number, z: number, bounds: Box3): Hit[] {
  const found: Hit[] = [];
  for (let y = bounds.max.y + 1; found.length < MOST_FLOORS; y = found[0].point.y - 0.01) {
    const hit = world.castRay([x, y, z], [0, bounds.min.y - 1 - y, 0]);
    if (!hit) break;
    found.unshift(hit);
  }
  return found;
}

/** How far one can see along each heading. */
function views(world: World, { x, y, z }: Vec3): number[] {
  return HEADINGS.map((yaw) => {
    const angle = (yaw * Math.PI) / 180;
    return world.castRay([x, y + 1, z], [-Math.sin(angle) * SIGHT, 0, -Math.cos(angle) * SIGHT])?.distance ?? SIGHT;
  });
}

/** The lowest flat floor with headroom near the level's middle, facing the longest view. */
export function placeToStand(world: World, bounds: Box3, { radius, height }: Config): { position: Vec3; yaw: number } {
  const [middle, cell] = [bounds.getCenter(new Vector3()), bounds.getSize(new Vector3()).divideScalar(2 * STEPS + 1)];
  const line = Array.from({ length: 2 * STEPS + 1 }, (_, at) => at - STEPS);
  const columns = line.flatMap((x) => line.map((z) => [x, z])).sort((a, b) => Math.hypot(...a) - Math.hypot(...b));
  let enclosed;
  for (const [column, row] of columns) {
    for (const { point, surfaceNormal } of surfaces(
      world,
      middle.x + column * cell.x,
      middle.z + row * cell.z,
      bounds,
    )) {
      const position = new Vector3(0, CLEARANCE, 0).add(point);
      const [low, high] = [radius, height - radius].map((y) => new Vector3(0, y, 0).add(position));
      if (surfaceNormal.y < FLAT || world.overlaps({ low, high, radius }).length > 0) continue;
      const distances = views(world, position);
      const longest = Math.max(...distances);
      const start = { position, yaw: HEADINGS[distances.indexOf(longest)] };
      // The inside of a closed prop has headroom too, but no view.
      if (longest > 4 * height) return start;
      enclosed ??= start;
    }
  }
  if (enclosed) return enclosed;
  const size = bounds.getSize(new Vector3()).toArray();
  const measures = size.map((part) => Number(part.toPrecision(3))).join(' × ');
  throw new Error(`it has no flat floor with room to stand. It measures ${measures} m, so check its units and up axis`);
}
