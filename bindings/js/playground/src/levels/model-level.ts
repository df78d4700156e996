import type { Config, World } from 'surefoot';
import { ObjectWorld } from 'surefoot/three';
import {
  type AnimationClip,
  AnimationMixer,
  Box3,
  DoubleSide,
  Group,
  InstancedMesh,
  type Material,
  Mesh,
  type Object3D,
  PropertyBinding,
  Texture,
} from 'three';

import type { Game } from '../game/game.js';
import { clay } from '../view/props.js';
import type { Extra, Level } from './level.js';
import type { Model } from './model-file.js';
import { placeToStand } from './place-to-stand.js';

const MOST_TRIANGLES = 3_000_000;
const MOST_MESHES = 50_000;
/** A fall ends this many metres below the level. */
const FATAL_FALL = 30;

export interface Units {
  scale: number;
  isZUp: boolean;
}

function meshesOf(root: Object3D): Mesh[] {
  return root.getObjectsByProperty('isMesh', true) as Mesh[];
}

function materialsOf(mesh: Mesh): Material[] {
  return [mesh.material].flat();
}

/** Counts every instance, and refuses a model that the page could not hold. */
export function countTriangles({ scene }: Model): number {
  let [triangles, instances] = [0, 0];
  for (const mesh of meshesOf(scene)) {
    const [{ index, attributes }, copies] = [mesh.geometry, mesh instanceof InstancedMesh ? mesh.count : 1];
    triangles += Math.floor((index?.count ?? attributes.position?.count ?? 0) / 3) * copies;
    instances += copies;
  }
  if (triangles === 0) throw new Error('it has no triangles');
  if (triangles > MOST_TRIANGLES) throw new Error(`it has more than ${MOST_TRIANGLES.toLocaleString('en')} triangles`);
  if (instances > MOST_MESHES) throw new Error(`it has more than ${MOST_MESHES.toLocaleString('en')} meshes`);
  return triangles;
}

/** A world whose meshes are wherever the animations have them at each tick, so that all such worlds agree. */
class AnimatedWorld extends ObjectWorld {
  constructor(
    root: Object3D,
    readonly mixer: AnimationMixer,
    readonly clips: readonly AnimationClip[],
  ) {
    super(root, { fixed: clips.length === 0 });
  }

  override advance(tick = this.tick + 1): void {
    this.mixer.setTime(tick * this.dt);
    for (const { duration, tracks } of this.clips) {
      if (Math.floor((tick * this.dt) / duration) === Math.floor((this.tick * this.dt) / duration)) continue;
      // A loop whose ends differ jumps back to its start, and must not fling its riders there.
      for (const track of tracks) {
        const size = track.getValueSize();
        if (track.values.slice(0, size).every((part, at) => part === track.values.at(at - size))) continue;
        const { nodeName } = PropertyBinding.parseTrackName(track.name);
        const node = PropertyBinding.findNode(this.mixer.getRoot(), nodeName) as Object3D | null;
        if (node) this.teleportObject(node);
      }
    }
    super.advance(tick);
  }
}

/** A level from the player's own file. All its animations play in a loop. */
export class ModelLevel implements Level {
  readonly root = new Group();
  readonly start: Level['start'];
  readonly bottom: number;
  readonly #mixer: AnimationMixer;
  readonly #clips: AnimationClip[];
  /** The world that the start was found in, which is handed out first. */
  #spare: World | undefined;

  constructor({ scene, animations }: Model, { scale, isZUp }: Units, config: Config) {
    this.root.add(scene).scale.setScalar(scale);
    this.root.rotation.x = isZUp ? -Math.PI / 2 : 0;
    this.#clips = animations.filter((clip) => clip.duration > 0);
    this.#mixer = new AnimationMixer(scene);
    for (const clip of this.#clips) this.#mixer.clipAction(clip).play();
    this.#spare = this.makeWorld(0);
    const bounds = new Box3().setFromObject(this.root);
    this.bottom = bounds.min.y - FATAL_FALL;
    this.start = placeToStand(this.#spare, bounds, config);
    for (const mesh of meshesOf(scene)) {
      mesh.castShadow = mesh.receiveShadow = true;
      // An .obj has only the loader's blank material.
      if (materialsOf(mesh)[0].type === 'MeshPhongMaterial') mesh.material = clay(mesh.geometry, scale);
      // Triangles collide on both sides, so they are drawn on both.
      for (const material of materialsOf(mesh)) material.side = DoubleSide;
    }
  }

  makeWorld(tick: number): World {
    this.#mixer.setTime(0);
    const world = this.#spare ?? new AnimatedWorld(this.root, this.#mixer, this.#clips);
    this.#spare = undefined;
    if (tick > 0) for (const each of [tick - 1, tick]) world.advance(each);
    return world;
  }

  populate(): Extra[] {
    return [];
  }

  draw({ world, fraction }: Game): void {
    this.#mixer.setTime(Math.max(0, world.tick - 1 + fraction) * world.dt);
  }

  nameOf(body: number, world: World): string | undefined {
    const mesh = (world as ObjectWorld).meshOf(body)?.mesh;
    return (mesh?.userData.name as string | undefined) ?? mesh?.name;
  }

  dispose(): void {
    for (const mesh of meshesOf(this.root)) {
      mesh.geometry.dispose();
      for (const material of materialsOf(mesh)) {
        for (const part of Object.values(material)) if (part instanceof Texture) part.dispose();
        material.dispose();
      }
    }
  }
}
