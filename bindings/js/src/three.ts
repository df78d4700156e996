/**
 * A world made from three.js objects.
 *
 * @module
 */

import { type InstancedMesh, Matrix4, type Mesh, type Object3D, Quaternion, Vector3 } from 'three';

import type { BodyOptions } from './body.js';
import { refuse, SurefootError } from './io.js';
import type { PoseOptions } from './pose.js';
import { Shape } from './shape.js';
import { World, type WorldOptions } from './world.js';

/**
 * What a mesh's body may be given. A `shape` is in the mesh's own axes, and stands in for its triangles. Without one, a
 * `volume` is the mesh's convex hull, since triangles have no inside.
 */
export type MeshOptions = Partial<Omit<BodyOptions, keyof PoseOptions | 'velocity' | 'spin' | 'path' | 'parent'>>;

/** How objects become bodies. */
export interface ObjectOptions {
  /**
   * Called once for each mesh, visible or not. It returns `false` to leave the mesh out, or else anything that its
   * body should have, such as `{ grip: 0.1 }` or `{ volume: 'water' }`.
   */
  body?: (mesh: Mesh) => MeshOptions | boolean | undefined;
  /** Says that none of the meshes will move, so that no tick looks at them. */
  fixed?: boolean;
}

/** A change of scale or shear below this is rounding in a 32-bit matrix, and not worth a new shape. */
const SAME_STRETCH = 1e-4;

/** A body for a mesh, or for one of its instances. */
interface Part {
  /** Missing while the matrix is flat, which is how instances are usually hidden. */
  id: number | undefined;
  readonly matrix: Matrix4;
  /** What the matrix does besides moving and turning. It is baked into the shape. */
  readonly stretch: Matrix4;
}

interface Entry {
  readonly mesh: Mesh;
  readonly options: MeshOptions;
  readonly parts: Part[];
}

interface Tree {
  readonly root: Object3D;
  entries: Entry[];
  readonly isFixed: boolean;
}

const matrix = new Matrix4();
const stretch = new Matrix4();
const pose = { position: new Vector3(), quaternion: new Quaternion() };
const [axisX, axisY, axisZ] = [new Vector3(), new Vector3(), new Vector3()];

/**
 * A {@link World} with a body for each mesh and each instance under an `Object3D`. Each tick follows the objects, so a
 * mesh that is animated or moved carries and pushes characters. Skinned and morphed meshes keep the form that they had
 * when they were added.
 */
export class ObjectWorld extends World {
  readonly #trees: Tree[] = [];
  readonly #jumping = new Set<Object3D>();
  readonly #meshes = new Map<number, { mesh: Mesh; instance: number | undefined }>();

  constructor(root?: Object3D, { body, fixed, ...options }: ObjectOptions & WorldOptions = {}) {
    super(options);
    if (root !== undefined) this.addObject(root, { body, fixed });
  }

  /** Adds bodies for the meshes that are now at or under `root`. If one is refused, none is added. */
  addObject(root: Object3D, { body, fixed = false }: ObjectOptions = {}): void {
    if (!(root as Partial<Object3D> | null)?.isObject3D) refuse('the object', root, 'a three.js Object3D');
    if (this.#trees.some((tree) => tree.root === root)) throw new SurefootError('the object is in the world already');
    const tree: Tree = { root, entries: [], isFixed: fixed };
    root.traverse((object) => {
      if (!isSurface(object)) return;
      const options = body?.(object) ?? true;
      if (options !== false) tree.entries.push({ mesh: object, options: options === true ? {} : options, parts: [] });
    });
    this.#trees.push(tree);
    try {
      this.#follow(tree, new Map());
    } catch (error) {
      this.removeObject(root);
      throw error;
    }
  }

  /** Removes the bodies of an object that was added, or of any part of one. */
  removeObject(object: Object3D): void {
    const leaving = new Set<Object3D>();
    object.traverse((part) => leaving.add(part));
    for (const tree of [...this.#trees]) {
      const stays = (entry: Entry): boolean => tree.root !== object && !leaving.has(entry.mesh);
      for (const entry of tree.entries) if (!stays(entry)) for (const part of entry.parts) this.#drop(part);
      tree.entries = tree.entries.filter(stays);
      if (leaving.has(tree.root)) this.#trees.splice(this.#trees.indexOf(tree), 1);
    }
  }

  /** Says that the next move of these meshes is a jump, as when an animation starts again, so it carries nobody. */
  teleportObject(object: Object3D): void {
    object.traverse((part) => this.#jumping.add(part));
  }

  /** The mesh behind the `body` of a hit, a contact or an event, with its instance's number if it has instances. */
  meshOf(body: number): { readonly mesh: Mesh; readonly instance: number | undefined } | undefined {
    return this.#meshes.get(body);
  }

  /** Reads where the objects are now, and then moves the bodies there over one tick. */
  override advance(tick?: number): void {
    for (const tree of this.#trees) if (!tree.isFixed) this.#follow(tree);
    // Clearing makes a new table, even for an empty set.
    if (this.#jumping.size > 0) this.#jumping.clear();
    super.advance(tick);
  }

  /** `shapes` lets copies of one geometry share a shape. */
  #follow({ root, entries }: Tree, shapes?: Map<string, Shape>): void {
    root.updateWorldMatrix(true, false);
    // Only this one brings a skinned mesh's bind matrix up to date.
    root.updateMatrixWorld();
    try {
      for (const entry of entries) {
        const { mesh, parts } = entry;
        const count = isInstanced(mesh) ? mesh.count : 1;
        while (parts.length > count) this.#drop(parts.pop());
        for (let index = 0; index < count; index++) {
          if (isInstanced(mesh)) matrix.fromArray(mesh.instanceMatrix.array, index * 16).premultiply(mesh.matrixWorld);
          else matrix.copy(mesh.matrixWorld);
          if (index === parts.length) parts.push({ id: undefined, matrix: flat(), stretch: flat() });
          if (!parts[index].matrix.equals(matrix)) this.#place(entry, index, shapes);
        }
      }
    } finally {
      shapes?.forEach((shape) => shape.free());
    }
  }

  /** Brings a part's body to `matrix`. */
  #place({ mesh, options, parts }: Entry, index: number, shapes?: Map<string, Shape>): void {
    const part = parts[index];
    try {
      if (!split()) this.#drop(part);
      else if (part.id !== undefined && isSame(part.stretch, stretch)) {
        if (this.#jumping.has(mesh)) this.teleport(part.id, pose);
        else this.setPose(part.id, pose);
      } else {
        const key = sharingKey(mesh, options);
        const shape = shapes?.get(key) ?? shapeOf(mesh, options);
        if (shape) {
          const body = { ...options, ...pose, shape };
          if (part.id === undefined) part.id = this.add(body);
          else this.replace(part.id, { ...body, posed: true });
          this.#meshes.set(part.id, { mesh, instance: isInstanced(mesh) ? index : undefined });
          if (shapes) shapes.set(key, shape);
          else shape.free();
        }
        part.stretch.copy(stretch);
      }
      part.matrix.copy(matrix);
    } catch (cause) {
      throw new SurefootError(`the mesh ${JSON.stringify(mesh.name)}: ${(cause as Error).message}`, { cause });
    }
  }

  #drop(part: Part | undefined): void {
    if (part?.id === undefined) return;
    if (this.has(part.id)) this.remove(part.id);
    this.#meshes.delete(part.id);
    part.id = undefined;
  }
}

/** Wide lines are meshes too, but have no surface. */
function isSurface(object: Object3D): object is Mesh {
  return 'isMesh' in object && !('isLineSegments2' in object);
}

function isInstanced(mesh: Mesh): mesh is InstancedMesh {
  return 'isInstancedMesh' in mesh;
}

function flat(): Matrix4 {
  return new Matrix4().makeScale(0, 0, 0);
}

function isSame(one: Matrix4, other: Matrix4): boolean {
  const { elements } = one;
  const size = Math.max(Math.abs(elements[0]), Math.abs(elements[5]), Math.abs(elements[10]));
  for (let index = 0; index < 11; index++) {
    if (Math.abs(elements[index] - other.elements[index]) > SAME_STRETCH * size) return false;
  }
  return true;
}

/**
 * Splits `matrix` into `pose` and `stretch`, or returns false if it has no area. Unlike `decompose`, this keeps the
 * shear that a turned child of an unevenly scaled parent has.
 */
function split(): boolean {
  if (Number.isNaN(matrix.determinant())) throw new Error('its matrix is not finite');
  pose.position.setFromMatrixPosition(matrix);
  axisX.setFromMatrixColumn(matrix, 0);
  axisY.setFromMatrixColumn(matrix, 1);
  axisZ.setFromMatrixColumn(matrix, 2);
  // A floor may be a box that is scaled to no height, so any one axis may be missing.
  if (axisX.lengthSq() === 0) axisX.crossVectors(axisY, axisZ);
  else if (axisY.lengthSq() === 0) axisY.crossVectors(axisZ, axisX);
  if (axisZ.crossVectors(axisX, axisY).lengthSq() === 0) return false;
  axisY.crossVectors(axisZ.normalize(), axisX.normalize());
  pose.quaternion.setFromRotationMatrix(stretch.makeBasis(axisX, axisY, axisZ)).normalize();
  stretch.transpose().multiply(matrix).setPosition(0, 0, 0);
  return true;
}

function sharingKey(mesh: Mesh, options: MeshOptions): string {
  const isOwn = options.shape ?? options.volume ?? mesh.morphTargetInfluences ?? 'isSkinnedMesh' in mesh;
  const rounded = stretch.elements.map((part) => Math.round((part / stretch.elements[0]) * 1e5));
  return [isOwn ? mesh.uuid : mesh.geometry.uuid, stretch.elements[0].toPrecision(6), ...rounded].join();
}

/** The mesh's triangles, or the given shape, under `stretch`. It is missing if there are no triangles. */
function shapeOf(mesh: Mesh, { shape: given, volume }: MeshOptions): Shape | undefined {
  if (given) return given.scaled([stretch.elements[0], stretch.elements[5], stretch.elements[10]]);
  if ('isBatchedMesh' in mesh) throw new Error('a BatchedMesh cannot be read: leave it out, and add its parts');
  const { index, drawRange } = mesh.geometry;
  const count = mesh.geometry.hasAttribute('position') ? mesh.geometry.getAttribute('position').count : 0;
  const end = Math.min(index?.count ?? count, drawRange.start + drawRange.count);
  const length = Math.floor((end - drawRange.start) / 3) * 3;
  if (length <= 0 || count === 0) return undefined;
  const indices = new Uint32Array(length).map((_, at) => index?.getX(drawRange.start + at) ?? drawRange.start + at);
  const [vertices, vertex] = [new Float64Array(count * 3), new Vector3()];
  for (let at = 0; at < count; at++)
    mesh
      .getVertexPosition(at, vertex)
      .applyMatrix4(stretch)
      .toArray(vertices, at * 3);
  return volume ? Shape.hull(vertices) : Shape.mesh(vertices, indices);
}
