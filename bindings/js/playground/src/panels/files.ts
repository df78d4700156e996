import type { WebGLRenderer } from 'three';

import { readConfig } from '../config-file.js';
import { element, field, setText } from '../dom.js';
import type { Playground } from '../game/playground.js';
import type { Course } from '../levels/course.js';
import { countTriangles, ModelLevel } from '../levels/model-level.js';
import { messageOf, reportError, showProgress, tell } from '../notice.js';

const LARGEST_CONFIG = 1 << 20;

/** Opens the levels and config files that are dropped or chosen. After a bad one, play goes on as it was. */
export function useFiles(playground: Playground, course: Course, renderer: WebGLRenderer): void {
  /** The last level that was given, which a change of units opens again. */
  let levelFile: File | undefined;
  /** Files open one at a time, in the order given. */
  let queue = Promise.resolve();

  async function openConfig(file: File): Promise<void> {
    if (file.size > LARGEST_CONFIG) throw new Error('it is too large for a config file');
    playground.configure(readConfig(await file.text()));
    tell(`Loaded the settings in ${file.name}.`);
  }

  async function openLevel(file: File): Promise<void> {
    levelFile = file;
    const units = { scale: field('scale').valueAsNumber, isZUp: field('z-up').checked };
    if (!(units.scale >= 1e-4 && units.scale <= 1e4)) throw new Error('a unit must be from 0.0001 to 10,000 metres');
    const progress = (step: string, share: number): Promise<void> => showProgress(`${step} ${file.name}…`, share);
    await progress('Opening', 0);
    // The loaders are a large part of the page, and most visits need none.
    const { readModel } = await import('../levels/model-file.js');
    const model = await readModel(file, renderer, progress);
    const triangles = `${countTriangles(model).toLocaleString('en')} triangles`;
    await progress(`Building ${triangles} of collision for`, 0.6);
    playground.open(new ModelLevel(model, units, playground.config));
    setText('level-name', `${file.name}: ${triangles}`);
    tell(`Opened ${file.name}.`);
  }

  function open(file: File | undefined): void {
    if (!file) return;
    queue = queue
      .then(() => (/\.toml$/i.test(file.name) ? openConfig(file) : openLevel(file)))
      .catch((error: unknown) => reportError(`Could not open ${file.name}: ${messageOf(error)}`));
  }

  element('choose').onclick = () => field('file').click();
  field('file').onchange = () => {
    open(field('file').files?.[0]);
    field('file').value = '';
  };
  field('scale').onchange = field('z-up').onchange = () => open(levelFile);
  element('course').onclick = () => {
    levelFile = undefined;
    setText('level-name', '');
    playground.open(course);
  };
  addEventListener('dragover', (event) => event.preventDefault());
  addEventListener('drop', (event) => {
    event.preventDefault();
    // An .obj often comes with its materials and textures.
    const files = [...(event.dataTransfer?.files ?? [])];
    open(files.find(({ name }) => /\.(glb|gltf|obj)$/i.test(name)) ?? files[0]);
  });
}
