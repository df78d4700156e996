import { type Config, makeConfig, type PresetName, presets, settings } from 'surefoot';

import { readConfig, writeConfig } from '../config-file.js';
import { element, field, make } from '../dom.js';
import type { Playground } from '../game/playground.js';
import { messageOf, reportError, tell } from '../notice.js';
import { inWords, settingRow } from './setting-row.js';

/** Every setting by its table, the presets, and saving as a file or a link. `usual` is the course's own config. */
export function useSettings(playground: Playground, usual: Config): void {
  listSettings(playground, usual);
  for (const place of document.querySelectorAll<HTMLElement>('[data-settings]')) {
    const wanted = settings().filter(({ key }) => place.dataset.settings?.split(' ').includes(key));
    place.append(...wanted.map((setting) => settingRow(setting, playground, usual)));
  }
  for (const name of presets()) {
    const onclick = (): void => {
      playground.configure(withModes(name, usual));
      tell(`Loaded the preset ${name}.`);
    };
    element('presets').append(make('button', { onclick }, name));
  }

  element('load').onclick = () => field('file').click();
  element('save').onclick = () => {
    const href = `data:application/toml,${encodeURIComponent(writeConfig(playground.config))}`;
    make('a', { href, download: 'surefoot-config.toml' }).click();
  };
  element('share').onclick = () => void share(playground.config, usual);
  addEventListener('hashchange', () => followLink(playground, usual));
  followLink(playground, usual);
}

/** A preset, with the course's traversal modes still on so that every station works. */
function withModes(preset: PresetName, usual: Config): Config {
  if (preset === 'default') return usual;
  const modes = Object.entries(usual).filter(([name, table]) => name !== 'slide' && 'enabled' in Object(table));
  return makeConfig({ preset }, Object.fromEntries(modes), { collision: { pushing: true } });
}

function listSettings(playground: Playground, usual: Config): void {
  const groups = new Map<string, HTMLDetailsElement>();
  const rows = settings().map((setting) => {
    const table = setting.key.includes('.') ? inWords(setting.key.split('.')[0]) : 'body';
    const group = groups.get(table) ?? make('details', {}, make('summary', {}, table));
    const row = group.appendChild(settingRow(setting, playground, usual));
    groups.set(table, group);
    return { row, words: `${inWords(setting.key)} ${setting.key} ${setting.fileKey} ${setting.text}`.toLowerCase() };
  });
  element('all-settings').append(...groups.values());
  field('search').oninput = () => {
    const wanted = field('search').value.trim().toLowerCase();
    for (const { row, words } of rows) row.hidden = !words.includes(wanted);
    for (const group of groups.values()) {
      group.hidden = !group.querySelector('.setting:not([hidden])');
      group.open = wanted !== '';
    }
  };
}

/** A link holds a config file of what differs from the course's settings. */
async function share(config: Config, usual: Config): Promise<void> {
  history.replaceState(null, '', `#${new URLSearchParams({ config: writeConfig(config, usual) })}`);
  try {
    await navigator.clipboard.writeText(location.href);
    tell('The link is copied.');
  } catch {
    tell('The link is in the address bar.');
  }
}

function followLink(playground: Playground, usual: Config): void {
  const text = new URLSearchParams(location.hash.slice(1)).get('config');
  try {
    if (text !== null) playground.configure(readConfig(text, usual));
  } catch (error) {
    reportError(`The link's settings were not used: ${messageOf(error)}`);
  }
}
