import {
  Bone,
  type BufferGeometry,
  CapsuleGeometry,
  Color,
  Float32BufferAttribute,
  type Material,
  MathUtils,
  type Object3D,
  Skeleton,
  SkinnedMesh,
  Sphere,
  SphereGeometry,
  Vector3,
} from 'three';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';

import type { FigurePose } from './poses.js';

const DARK = '#1b2a44';
const LIGHT = '#f6f9fc';
const SIDES = [-1, 1];

function ball(radius: number): BufferGeometry {
  return new SphereGeometry(radius, 14, 10);
}

/** A capsule that hangs from a joint. */
function limb(radius: number, length: number): BufferGeometry {
  return new CapsuleGeometry(radius, length, 3, 10).translate(0, -length / 2, 0);
}

/** A jointed figure, 1.8 m tall and facing -Z. It is one mesh, so that a crowd costs few draw calls. */
export class Mannequin extends SkinnedMesh {
  readonly #bones: Bone[] = [];
  readonly #hips = this.#joint(this, 0, 0.93);
  readonly #chest = this.#joint(this.#hips, 0, 0.08);
  readonly #head = this.#joint(this.#chest, 0, 0.5);
  readonly #shoulders = SIDES.map((side) => this.#joint(this.#chest, 0.235 * side, 0.38));
  readonly #elbows = this.#shoulders.map((shoulder) => this.#joint(shoulder, 0, -0.28));
  readonly #thighs = SIDES.map((side) => this.#joint(this.#hips, 0.1 * side, -0.04));
  readonly #knees = this.#thighs.map((thigh) => this.#joint(thigh, 0, -0.42));

  constructor(colour: string, material: Material) {
    super(undefined, material);
    this.geometry = mergeGeometries([
      this.#part(this.#hips, DARK, ball(0.16).scale(1.1, 0.85, 0.85)),
      this.#part(this.#chest, colour, limb(0.17, 0.17).scale(1.15, 1, 0.8).translate(0, 0.3, 0)),
      this.#part(this.#chest, LIGHT, limb(0.11, 0.13).scale(1.15, 1, 0.6).translate(0, 0.33, 0.14)),
      this.#part(this.#head, LIGHT, ball(0.155).translate(0, 0.135, 0)),
      this.#part(this.#head, DARK, ball(0.11).scale(1.12, 0.72, 1).translate(0, 0.145, -0.068)),
      ...this.#shoulders.map((joint) => this.#part(joint, colour, limb(0.066, 0.27))),
      ...this.#elbows.map((joint) => this.#part(joint, colour, limb(0.055, 0.22))),
      ...this.#elbows.map((joint) => this.#part(joint, LIGHT, ball(0.068).translate(0, -0.28, 0))),
      ...this.#thighs.map((joint) => this.#part(joint, colour, limb(0.088, 0.4))),
      ...this.#knees.map((joint) => this.#part(joint, colour, limb(0.072, 0.35))),
      ...this.#knees.map((joint) =>
        this.#part(
          joint,
          DARK,
          limb(0.07, 0.13)
            .rotateX(Math.PI / 2)
            .translate(0, -0.4, 0.01),
        ),
      ),
    ]);
    this.bind(new Skeleton(this.#bones));
    this.castShadow = true;
    // Room for any pose, so that it is not measured again.
    this.boundingSphere = new Sphere(new Vector3(0, 0.9, 0), 1.6);
  }

  #joint(parent: Object3D, x: number, y: number): Bone {
    const bone = new Bone();
    bone.position.set(x, y, 0);
    parent.add(bone);
    this.#bones.push(bone);
    return bone;
  }

  /** Colours a geometry, and fixes it to a joint. */
  #part(joint: Bone, colour: string, geometry: BufferGeometry): BufferGeometry {
    const { count } = geometry.getAttribute('position');
    const each = (...values: number[]): Float32BufferAttribute =>
      new Float32BufferAttribute(Array.from({ length: count }, () => values).flat(), values.length);
    return geometry
      .translate(...joint.getWorldPosition(new Vector3()).toArray())
      .setAttribute('color', each(...new Color(colour).toArray()))
      .setAttribute('skinIndex', each(this.#bones.indexOf(joint), 0, 0, 0))
      .setAttribute('skinWeight', each(1, 0, 0, 0));
  }

  /** Moves a `share` of the way to a pose. */
  blend({ hips, pitch, roll, stoop, arms, legs }: FigurePose, share: number): void {
    const turn = ({ rotation }: Bone, x: number, z = 0): void => {
      rotation.x = MathUtils.lerp(rotation.x, MathUtils.degToRad(x), share);
      rotation.z = MathUtils.lerp(rotation.z, MathUtils.degToRad(z), share);
    };
    this.#hips.position.y = MathUtils.lerp(this.#hips.position.y, hips, share);
    turn(this.#hips, -pitch, roll);
    turn(this.#chest, -stoop);
    turn(this.#head, MathUtils.clamp(0.7 * (pitch + stoop), -30, 50));
    SIDES.forEach((side, at) => {
      turn(this.#shoulders[at], arms[at][0], side * arms[at][2]);
      turn(this.#elbows[at], arms[at][1]);
      turn(this.#thighs[at], legs[at][0], side * legs[at][2]);
      turn(this.#knees[at], -legs[at][1]);
    });
  }
}
