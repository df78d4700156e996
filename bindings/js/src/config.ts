import type { Config, PresetName } from './generated/config.js';
import * as io from './io.js';
import { run, wasm } from './io.js';

/** A value that a setting may have. */
export type SettingValue = number | boolean | string | readonly number[] | readonly boolean[];

/** A setting's description, for building an editor or a console. */
export interface Setting {
  /** Its place in a {@link Config}, such as `'walk.sprintSpeed'`. */
  readonly key: string;
  /** Its key in config files, such as `'walk.sprint_speed'`. */
  readonly fileKey: string;
  /** Such as `'m/s'`, or empty. */
  readonly unit: string;
  /** What it does, in a sentence or two. */
  readonly text: string;
  /** `axes` is three booleans, `vector` three numbers, and `layers` a list of numbers from 1 to 32. */
  readonly kind: 'number' | 'flag' | 'axes' | 'vector' | 'layers' | 'choice';
  /** The names that a `choice` may have. */
  readonly choices: readonly string[];
  /** A `number`'s least value. */
  readonly min: number;
  /** A `number`'s greatest value. */
  readonly max: number;
  /** Whether a `number` must be whole. */
  readonly isWhole: boolean;
}

type Some<T> = { [K in keyof T]?: T[K] extends SettingValue ? T[K] : Some<T[K]> };

/** Any settings of a {@link Config}, laid over a preset if one is named. */
export type ConfigOptions = Some<Config> & { preset?: PresetName };

type Table = Record<string, unknown>;

let described: { presets: readonly PresetName[]; settings: readonly Setting[] } | undefined;

function describe(): NonNullable<typeof described> {
  if (described) return described;
  run(wasm.config_describe());
  const names = io.getList(io.getName) as PresetName[];
  const lines = io.getText().split('\0', io.getCount());
  const list = lines.map((line): Setting => {
    const [fileKey, unit, text, kind, ...choices] = line.split('\t');
    const range = { min: io.get(), max: io.get(), isWhole: io.getFlag() };
    const words = { key: io.camelCase(fileKey), fileKey, unit, text: text.replace(/`[a-z_.]+`/g, io.camelCase) };
    return Object.freeze({ ...words, kind: kind as Setting['kind'], choices: Object.freeze(choices), ...range });
  });
  return (described = { presets: Object.freeze(names), settings: Object.freeze(list) });
}

/** Every setting. */
export function settings(): readonly Setting[] {
  return describe().settings;
}

/** The names of the presets, which follow other engines' sizes, speeds and rules. */
export function presets(): readonly PresetName[] {
  return describe().presets;
}

/**
 * A whole config, as a plain object: each of the options in turn, laid over the defaults. It throws if a setting is
 * unknown or out of range.
 */
export function makeConfig(...options: ConfigOptions[]): Config {
  const config = options.reduce<Config>((base, more) => merged(more, base), preset('default'));
  io.begin();
  putConfig(config);
  run(wasm.config_check());
  return config;
}

function preset(name: PresetName): Config {
  if (!presets().includes(name)) io.refuse('`preset`', name, `one of "${presets().join('", "')}"`);
  run(wasm.config_preset(presets().indexOf(name)));
  return getConfig();
}

function isTable(value: unknown): value is Table {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function overlay(table: Table, changes: unknown, what: string): void {
  io.checkKeys(what, changes, Object.keys(table));
  for (const [name, value] of Object.entries(changes as Table)) {
    const old = table[name];
    if (value === undefined) continue;
    if (isTable(old)) overlay(old, value, `\`${name}\``);
    else table[name] = Array.isArray(value) ? [...(value as unknown[])] : value;
  }
}

/** @internal Lays options over their preset, or else over `base`, which it changes. It may call WebAssembly. */
export function merged(options: ConfigOptions = {}, base?: Config): Config {
  if (!isTable(options)) io.refuse('a config', options, 'an object');
  const { preset: name, ...changes } = options;
  const config = name === undefined ? (base ?? preset('default')) : preset(name);
  overlay(config as unknown as Table, changes, 'a config');
  return config;
}

/** A setting with its key taken apart, which is done once because a game may spawn thousands of characters. */
interface Slot {
  readonly setting: Setting;
  readonly tables: readonly string[];
  readonly name: string;
  readonly what: string;
}

let slots: readonly Slot[] | undefined;

function allSlots(): readonly Slot[] {
  return (slots ??= settings().map((setting) => {
    const tables = setting.key.split('.');
    return { setting, name: tables.pop() as string, tables, what: `\`${setting.key}\`` };
  }));
}

function tableOf(config: object, { tables }: Slot): Table {
  let table = config as Table;
  for (const name of tables) table = (table[name] ??= {}) as Table;
  return table;
}

/** @internal */
export function putConfig(config: Config): void {
  for (const slot of allSlots()) {
    const { what, setting } = slot;
    const value = tableOf(config, slot)[slot.name];
    if (setting.kind === 'vector') io.putVector(what, value as number[]);
    else if (setting.kind === 'axes') {
      if (!Array.isArray(value) || value.length !== 3) io.refuse(what, value, 'three booleans');
      for (const flag of value) io.putFlag(what, flag as boolean);
    } else {
      if (setting.kind === 'number') io.putOptional(what, value as number);
      else if (setting.kind === 'flag') io.putFlag(what, value as boolean);
      else if (setting.kind === 'layers') io.putLayers(what, value as number[]);
      else io.putChoice(what, value as string, setting.choices);
      io.skip(2);
    }
  }
}

const LAYERS = Array.from({ length: 32 }, (_, bit) => bit + 1);

function getValue({ kind, choices }: Setting): SettingValue {
  if (kind === 'vector') return [io.get(), io.get(), io.get()];
  if (kind === 'axes') return [io.getFlag(), io.getFlag(), io.getFlag()];
  const number = io.get();
  io.skip(2);
  if (kind === 'layers') return LAYERS.filter((layer) => (number >>> (layer - 1)) & 1);
  if (kind === 'choice') return choices[number];
  return kind === 'flag' ? number === 1 : number;
}

/** @internal The settings must have been described before the call whose result this reads. */
export function getConfig(): Config {
  const config = {};
  for (const slot of allSlots()) tableOf(config, slot)[slot.name] = getValue(slot.setting);
  return config as Config;
}
