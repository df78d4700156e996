// How the course's bodies look. Each square of the grid is a metre.

import type { Shape } from 'surefoot';
import {
  BoxGeometry,
  BufferAttribute,
  BufferGeometry,
  CanvasTexture,
  CylinderGeometry,
  Mesh,
  MeshBasicMaterial,
  MeshLambertMaterial,
  type Object3D,
  RepeatWrapping,
  SphereGeometry,
  SRGBColorSpace,
  Vector3,
} from 'three';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';

import type { Prop } from '../levels/scenario.js';

/** The first pattern that a body's name matches gives its colour. Gold things move, and green ones are for a mode. */
const COLOURS: [RegExp, string][] = [
  [/^ground/, '#e6d9bd'],
  [/^swim-ramp/, '#d9c592'],
  [/^(crusher|slope-55|buoy|mode-scree)/, '#ef5a4c'],
  [/^(post|rail)-|turntable-bar/, '#3d5170'],
  [/^(rig-|shuttle|turntable|lift|belt)/, '#ffb926'],
  [/^mode-planet/, '#9b7bf0'],
  [/^mode-/, '#35c49a'],
  [/^ice/, '#b6ecff'],
  [/^(ship-sail|ship-cabin)/, '#ffffff'],
  [/^(ship|pier|crate|seesaw|ladder$)/, '#c07f48'],
  [/^hill/, '#f58f6c'],
  [/./, '#dfe6f2'],
];

/** Two metres by two. */
function makeGrid(): CanvasTexture {
  const pen = new OffscreenCanvas(256, 256).getContext('2d') as OffscreenCanvasRenderingContext2D;
  pen.fillStyle = '#d5d5d8';
  pen.fillRect(0, 0, 256, 256);
  for (const [x, y] of [0, 128].flatMap((x) => [0, 128].map((y) => [x, y]))) {
    pen.fillStyle = x === y ? '#ffffff' : '#f3f3f4';
    pen.fillRect(x + 1, y + 1, 126, 126);
  }
  const settings = { wrapS: RepeatWrapping, wrapT: RepeatWrapping, anisotropy: 8, colorSpace: SRGBColorSpace };
  return Object.assign(new CanvasTexture(pen.canvas as never), settings);
}

const grid = makeGrid();

/** Lays the grid on each triangle along the axis that it most faces. The geometry has no index. */
function layGrid(geometry: BufferGeometry, scale: number): void {
  const positions = geometry.getAttribute('position');
  const uv = new BufferAttribute(new Float32Array(positions.count * 2), 2);
  const corners = [new Vector3(), new Vector3(), new Vector3()];
  for (let first = 0; first + 2 < positions.count; first += 3) {
    const [a, b, c] = corners.map((corner, at) => corner.fromBufferAttribute(positions, first + at));
    const [x, y, z] = b.clone().sub(a).cross(c.clone().sub(a)).toArray().map(Math.abs);
    const [across, along] = y >= Math.max(x, z) ? (['x', 'z'] as const) : ([x > z ? 'z' : 'x', 'y'] as const);
    corners.forEach((corner, at) => uv.setXY(first + at, (corner[across] * scale) / 2, (corner[along] * scale) / 2));
  }
  geometry.setAttribute('uv', uv);
}

/** A material with the grid, for a geometry whose unit is `scale` metres. */
export function clay(geometry: BufferGeometry, scale = 1, color = '#e6d9bd'): MeshLambertMaterial {
  layGrid(geometry, scale);
  return new MeshLambertMaterial({ color, map: grid });
}

function geometryOf({ sphere, cylinder, volume, box }: Prop, shape: Shape): BufferGeometry {
  if (volume === 'ladder' && box) return ladder(...box).toNonIndexed();
  if (sphere) return new SphereGeometry(sphere, 48, 24).toNonIndexed();
  if (cylinder) return new CylinderGeometry(cylinder.radius, cylinder.radius, cylinder.height, 48).toNonIndexed();
  const geometry = new BufferGeometry().setAttribute('position', new BufferAttribute(shape.triangles(), 3));
  geometry.computeVertexNormals();
  return geometry;
}

/** Rails and rungs, at the back of the volume. */
function ladder(width: number, height: number, depth: number): BufferGeometry {
  const rails = [-0.4, 0.4].map((side) => new BoxGeometry(0.08, height, 0.12).translate(side * width, 0, 0));
  const rungs = Array.from({ length: height / 0.3 }, (_, at) =>
    new BoxGeometry(0.8 * width, 0.05, 0.05).translate(0, 0.3 * at + 0.2 - height / 2, 0),
  );
  return mergeGeometries([...rails, ...rungs]).translate(0, 0, 0.06 - depth / 2);
}

/** The sea and its bed are drawn apart, and give nothing. */
export function drawProp(prop: Prop, shape: Shape): { object: Object3D; animate?: (seconds: number) => void } | null {
  if (prop.name.startsWith('sea')) return null;
  const geometry = geometryOf(prop, shape);
  if (prop.volume && prop.volume !== 'ladder') {
    const haze = new MeshBasicMaterial({ color: '#8fe3ff', transparent: true, opacity: 0.2, depthWrite: false });
    return { object: new Mesh(geometry, haze) };
  }
  const material = clay(geometry, 1, COLOURS.find(([pattern]) => pattern.test(prop.name))?.[1]);
  const object = Object.assign(new Mesh(geometry, material), { receiveShadow: true });
  object.castShadow = !prop.name.startsWith('ground');
  if (!prop.surfaceVelocity) return { object };
  const [map, [x, , z]] = [grid.clone(), prop.surfaceVelocity as number[]];
  material.map = map;
  return { object, animate: (seconds) => map.offset.set(((-x * seconds) / 2) % 1, ((-z * seconds) / 2) % 1) };
}
