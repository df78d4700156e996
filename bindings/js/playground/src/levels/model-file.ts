// Reads a .glb, a .gltf that holds its own data, or an .obj. Nothing that a file names is ever fetched.

import { type AnimationClip, LoadingManager, type Object3D, type WebGLRenderer } from 'three';
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';
import { DRACOLoader } from 'three/addons/loaders/DRACOLoader.js';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { KTX2Loader } from 'three/addons/loaders/KTX2Loader.js';
import { OBJLoader } from 'three/addons/loaders/OBJLoader.js';

import { messageOf } from '../notice.js';

export interface Model {
  scene: Object3D;
  animations: AnimationClip[];
}

export type Progress = (text: string, share: number) => Promise<void>;

const MOST_MEGABYTES = 256;
const MOST_ELEMENTS = 60_000_000;
const DEEPEST = 256;
const CHUNK = 8 << 20;

export async function readModel(file: File, renderer: WebGLRenderer, progress: Progress): Promise<Model> {
  const kind = /\.(glb|gltf|obj)$/i.exec(file.name)?.[1].toLowerCase();
  if (!kind) throw new Error('it is not a .glb, .gltf or .obj file');
  if (file.size === 0) throw new Error('it is empty');
  if (file.size > MOST_MEGABYTES << 20) throw new Error(`it is larger than ${MOST_MEGABYTES} MiB`);
  const bytes = new Uint8Array(file.size);
  for (let at = 0; at < file.size; at += CHUNK) {
    await progress('Reading', (0.3 * at) / file.size);
    bytes.set(new Uint8Array(await file.slice(at, at + CHUNK).arrayBuffer()), at);
  }
  if (decode(bytes.subarray(0, 64)).startsWith('version https://git-lfs')) {
    throw new Error('it is a Git LFS pointer, and not the model itself');
  }
  await progress('Decoding', 0.3);
  return kind === 'obj' ? parseObj(decode(bytes)) : parseGltf(bytes, renderer);
}

/** Windows tools may save UTF-16, with a byte-order mark. */
function decode(bytes: Uint8Array): string {
  return new TextDecoder({ 0xff: 'utf-16le', 0xfe: 'utf-16be' }[bytes[0]] ?? 'utf-8').decode(bytes);
}

function parseObj(text: string): Model {
  // The loader draws a whole object as lines if it has one loose edge, which Blender exports.
  const faces = text.replace(/\r\n?/g, '\n').replace(/^\s*[lp]\s.*$/gm, '');
  return { scene: new OBJLoader().parse(faces), animations: [] };
}

interface Gltf {
  nodes?: { children?: number[] }[];
  accessors?: { count: number }[];
}

/** Refuses what would make the loader wait for ever, or run out of memory. */
function checkGltf({ nodes = [], accessors = [] }: Gltf): void {
  if (!(accessors.reduce((sum, { count }) => sum + count, 0) <= MOST_ELEMENTS)) {
    throw new Error(`it claims more than ${MOST_ELEMENTS.toLocaleString('en')} vertices, indices and keys`);
  }
  const parents = new Map<number, number>();
  nodes.forEach(({ children = [] }, parent) => {
    for (const child of children) {
      if (!(child in nodes) || parents.has(child)) throw new Error(`node ${child} is missing, or has two parents`);
      parents.set(child, parent);
    }
  });
  for (const node of parents.keys()) {
    for (let [above, depth] = [parents.get(node), 0]; above !== undefined; above = parents.get(above)) {
      if (++depth > DEEPEST) throw new Error(`node ${node} is its own ancestor, or more than ${DEEPEST} deep`);
    }
  }
}

async function parseGltf(bytes: Uint8Array<ArrayBuffer>, renderer: WebGLRenderer): Promise<Model> {
  const start = decode(bytes.subarray(0, 64));
  if (!/^(glTF|\s*\{)/.test(start)) throw new Error('it does not start as a glTF file does');
  if (start.startsWith('glTF') && (bytes.length < 12 || new DataView(bytes.buffer).getUint32(8, true) > bytes.length)) {
    throw new Error('it is cut short');
  }
  let outside: string | undefined;
  const manager = new LoadingManager().setURLModifier((url) => {
    if (/^(blob|data):/.test(url)) return url;
    outside ??= url;
    // An address that fails at once. A missing texture is then left out, and a missing buffer is an error.
    return 'blob:missing';
  });
  const [draco, basis] = [new DRACOLoader(), new KTX2Loader().detectSupport(renderer)];
  const loader = new GLTFLoader(manager).setDRACOLoader(draco).setKTX2Loader(basis).setMeshoptDecoder(MeshoptDecoder);
  loader.register((parser) => ({ name: 'limits', beforeRoot: () => Promise.resolve(checkGltf(parser.json as Gltf)) }));
  try {
    const { scene, animations } = await loader.parseAsync(bytes.buffer, '');
    if (!(scene as Object3D | undefined)) throw new Error('it has no scene');
    return { scene, animations };
  } catch (cause) {
    const why = outside ? `it needs another file, ${outside}; export it as one .glb` : messageOf(cause);
    throw new Error(why, { cause });
  } finally {
    draco.dispose();
    basis.dispose();
  }
}
