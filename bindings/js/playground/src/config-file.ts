// Settings as the text of a config file, which the native library and the command line read too.

import { parse, stringify } from 'smol-toml';
import { type Config, type ConfigOptions, makeConfig, type Setting, settings, type SettingValue } from 'surefoot';

const FORMAT = 1;

/** Files write `sprint_speed`, and the package `sprintSpeed`. */
export function camelKeys(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(camelKeys);
  if (typeof value !== 'object' || value === null) return value;
  const camel = (key: string): string => key.replace(/_([a-z])/g, (_, letter: string) => letter.toUpperCase());
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [camel(key), camelKeys(inner)]));
}

export function valueOf(config: Config, { key }: Setting): SettingValue {
  return key.split('.').reduce<unknown>((table, name) => (table as Record<string, unknown>)[name], config) as never;
}

/** The options that change one setting. */
export function change({ key }: Setting, value: SettingValue): ConfigOptions {
  return key.split('.').reduceRight<unknown>((inner, name) => ({ [name]: inner }), value) as ConfigOptions;
}

export function differs(setting: Setting, one: Config, other: Config): boolean {
  return String(valueOf(one, setting)) !== String(valueOf(other, setting));
}

/** Every setting, or only those that differ from `base`. */
export function writeConfig(config: Config, base?: Config): string {
  const file: Record<string, unknown> = { format: FORMAT };
  for (const setting of settings()) {
    if (base && !differs(setting, config, base)) continue;
    const names = setting.fileKey.split('.');
    const table = names.slice(0, -1).reduce((outer, name) => (outer[name] ??= {}) as typeof file, file);
    table[names[names.length - 1]] = valueOf(config, setting);
  }
  return stringify(file);
}

/** Lays a file over `base`, or over the defaults. It throws if the file is broken. */
export function readConfig(text: string, base: ConfigOptions = {}): Config {
  const { format, ...changes } = parse(text);
  if (format !== FORMAT) throw new Error(`a config file must have \`format = ${String(FORMAT)}\``);
  return makeConfig(base, camelKeys(changes) as ConfigOptions);
}
