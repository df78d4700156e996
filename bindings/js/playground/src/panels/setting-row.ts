import type { Config, Setting, SettingValue } from 'surefoot';

import { change, differs, valueOf } from '../config-file.js';
import { make } from '../dom.js';
import type { Playground } from '../game/playground.js';
import { clearError, reportError } from '../notice.js';

/** The controls of one setting, and how to put a value in them. */
interface Editor {
  controls: HTMLElement[];
  write: (value: SettingValue) => void;
}

type Commit = (value: SettingValue) => void;

/** `sprintSpeed` as "sprint speed". */
export function inWords(name: string): string {
  return name.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
}

function numberEditor({ min, max, isWhole, key }: Setting, usual: number, commit: Commit): Editor {
  const box = make('input', { type: 'number', step: isWhole ? '1' : 'any' });
  box.onchange = () => commit(box.valueAsNumber);
  // Most limits are far beyond any useful value. The box still takes all of them.
  const reach = 4 * Math.abs(usual) || 10;
  const ends = { min: String(Math.max(min, -reach)), max: String(Math.min(max, reach)) };
  const slider = make('input', { type: 'range', step: isWhole ? '1' : 'any', ariaLabel: key, tabIndex: -1, ...ends });
  slider.oninput = () => commit(Math.min(max, Math.max(min, Number(slider.valueAsNumber.toPrecision(3)))));
  return { controls: [box, slider], write: (value) => (box.value = slider.value = String(value)) };
}

function flagsEditor(names: string[], commit: (flags: boolean[]) => void): Editor {
  const boxes = names.map((name) => make('input', { type: 'checkbox', ariaLabel: name }));
  for (const box of boxes) box.onchange = () => commit(boxes.map(({ checked }) => checked));
  const write = (value: SettingValue): void => [value].flat().forEach((flag, at) => (boxes[at].checked = !!flag));
  return { controls: [make('span', {}, ...boxes)], write };
}

/** A vector or a list of layers, as numbers with commas or spaces between. */
function listEditor(commit: Commit): Editor {
  const box = make('input', { type: 'text' });
  box.onchange = () => commit((box.value.match(/[^\s,[\]]+/g) ?? []).map(Number));
  return { controls: [box], write: (value) => (box.value = [value].flat().join(', ')) };
}

function editorOf(setting: Setting, usual: SettingValue, commit: Commit): Editor {
  if (setting.kind === 'number') return numberEditor(setting, usual as number, commit);
  if (setting.kind === 'flag') return flagsEditor([setting.key], ([flag]) => commit(flag));
  if (setting.kind === 'axes') return flagsEditor(['X', 'Y', 'Z'], commit);
  if (setting.kind !== 'choice') return listEditor(commit);
  const list = make('select', {}, ...setting.choices.map((choice) => new Option(choice)));
  list.onchange = () => {
    commit(list.value);
    // Or W, A, S and D would go on choosing.
    list.blur();
  };
  return { controls: [list], write: (value) => (list.value = String(value)) };
}

/** A row that edits a setting live. It is marked while it differs from `usual`. */
export function settingRow(setting: Setting, playground: Playground, usual: Config): HTMLElement {
  const editor = editorOf(setting, valueOf(usual, setting), (value) => {
    try {
      playground.configure(change(setting, value));
      clearError();
    } catch (error) {
      reportError(error);
      refresh();
    }
  });
  const name = inWords(setting.key.split('.').at(-1) ?? '') + (setting.unit && ` (${setting.unit})`);
  const parts = [make('span', {}, name), ...editor.controls, make('p', {}, setting.text)];
  const row = make('label', { className: 'setting', title: setting.text }, ...parts);
  row.dataset.key = setting.key;

  function refresh(): void {
    editor.write(valueOf(playground.config, setting));
    row.classList.toggle('changed', differs(setting, playground.config, usual));
  }
  playground.addEventListener('config', refresh);
  return row;
}
