// A pose for each movement mode. Angles are in degrees, and lengths in metres for a figure that is 1.8 m tall.

import { MathUtils } from 'three';

/** How far a limb swings forward, how far its middle joint bends, and how far it is raised to the side. */
type Limb = [swing: number, bend: number, spread: number];

export interface FigurePose {
  /** The hips' height above the feet. */
  hips: number;
  /** The whole body's lean forward, and to the left. */
  pitch: number;
  roll: number;
  /** The chest's further lean forward. */
  stoop: number;
  /** Left, then right. */
  arms: Limb[];
  legs: Limb[];
}

export interface Motion {
  mode: string;
  /** In m/s, across and along the up axis. */
  speed: number;
  rise: number;
  /** How far through a stride, in radians. */
  phase: number;
  /** 0 when standing, and 1 when fully crouched. */
  crouch: number;
  /** 1 if there is a wall on the right, and -1 if on the left. */
  wallSide: number;
}

const { clamp, lerp } = MathUtils;

/** Both limbs of a pair. The left has `side` 1, and the right -1. */
function pair(limb: (side: number) => Limb): Limb[] {
  return [limb(1), limb(-1)];
}

function pose(hips: number, pitch: number, arms: Limb[], legs: Limb[], stoop = 0): FigurePose {
  return { hips, pitch, roll: 0, stoop, arms, legs };
}

function walk({ speed, phase, crouch }: Motion): FigurePose {
  const [effort, sin, cos] = [clamp(speed / 6, 0, 1.15) ** 0.6, Math.sin(phase), Math.cos(phase)];
  return pose(
    lerp(0.93, 0.4, crouch) - effort * (0.07 - 0.05 * Math.abs(sin)) * (1 - crouch),
    9 * effort,
    pair((side) => [20 * crouch - 50 * effort * side * sin, 12 + 70 * Math.max(effort, crouch), 8]),
    pair((side) => [
      85 * crouch + effort * (16 + 46 * side * sin),
      135 * crouch + effort * (22 + 72 * Math.max(0, side * cos)) * (1 - crouch),
      3 + 10 * crouch,
    ]),
    55 * crouch + 5 * effort,
  );
}

function fall(motion: Motion): FigurePose {
  if (motion.crouch > 0.5) return walk({ ...motion, speed: 0 });
  const sink = clamp(0.5 - motion.rise / 10, 0, 1);
  const arms = pair((side) => [15 - 40 * side * (1 - sink), 55, 25 + 60 * sink]);
  return pose(
    0.95,
    6,
    arms,
    pair((side) => [25 + 40 * side * (1 - 0.6 * sink), 70 - 35 * sink, 6]),
  );
}

/** Upright and treading when still, and stretched out along the travel at speed. */
function glide({ speed, rise }: Motion, arms: (effort: number) => Limb[], legs: Limb[]): FigurePose {
  const effort = clamp(Math.hypot(speed, rise) / 2.5, 0, 1);
  return pose(0.95, effort * clamp(80 - MathUtils.radToDeg(Math.atan2(rise, speed)), 0, 160), arms(effort), legs);
}

const POSES: Record<string, (motion: Motion) => FigurePose> = {
  walking: walk,
  falling: fall,
  sliding: () =>
    pose(
      0.2,
      -52,
      [
        [25, 35, 55],
        [-50, 15, 35],
      ],
      [
        [36, 4, 4],
        [72, 105, 14],
      ],
      22,
    ),
  prone: ({ phase }) => {
    const reach = (side: number): number => side * Math.sin(1.5 * phase);
    const legs = pair((side) => [0, 20 - 15 * reach(side), 16 - 12 * reach(side)]);
    return pose(
      0.16,
      88,
      pair((side) => [125 + 25 * reach(side), 55, 18]),
      legs,
      -22,
    );
  },
  dashing: () =>
    pose(
      0.8,
      48,
      pair(() => [-55, 10, 22]),
      [
        [85, 100, 4],
        [-8, 25, 4],
      ],
    ),
  mantling: () =>
    pose(
      0.9,
      22,
      pair(() => [60, 45, 22]),
      [
        [105, 115, 10],
        [15, 45, 4],
      ],
      25,
    ),
  hanging: ({ phase }) => {
    const sway = 8 * Math.sin(2 * phase);
    return pose(
      0.88,
      3,
      pair(() => [158, 12, 10 + sway]),
      pair((side) => [14 + 8 * side, 32, 6 - sway / 2]),
    );
  },
  climbing: ({ phase }) => {
    const reach = (side: number): number => side * Math.sin(2 * phase);
    const legs = pair((side) => [55 - 28 * reach(side), 80 - 32 * reach(side), 8]);
    return pose(
      0.92,
      4,
      pair((side) => [110 + 35 * reach(side), 55 - 25 * reach(side), 14]),
      legs,
    );
  },
  'wall-running': (motion) => ({ ...walk(motion), roll: 22 * motion.wallSide }),
  'wall-sliding': () =>
    pose(
      0.9,
      -8,
      [
        [140, 25, 15],
        [45, 60, 45],
      ],
      [
        [65, 95, 10],
        [28, 35, 6],
      ],
    ),
  swimming: (motion) => {
    const stroke = Math.sin(motion.phase);
    const legs = pair((side) => [8 + 18 * side * Math.sin(2 * motion.phase), 22, 6]);
    return glide(motion, (effort) => pair(() => [30 + effort * (85 + 50 * stroke), 25, 50 - 22 * stroke]), legs);
  },
  flying: (motion) =>
    glide(
      motion,
      (effort) => [
        [-10, 15, 22],
        [170 * effort, 12, 22 - 16 * effort],
      ],
      [
        [22, 55, 3],
        [-2, 8, 3],
      ],
    ),
};

/** A mode that has no pose of its own is drawn as a fall. */
export function poseOf(motion: Motion): FigurePose {
  return (POSES[motion.mode] ?? fall)(motion);
}
