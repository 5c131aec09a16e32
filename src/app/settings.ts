import { join } from 'node:path';
import { Type } from '@sinclair/typebox';
import { type Settings, SettingsSchema } from '../core/settings.ts';
import { didYouMean } from '../core/suggest.ts';
import { checked, readJson } from './config-files.ts';

const KEYS = Object.keys(SettingsSchema.properties);
const Layer = Type.Object(
  Object.fromEntries(
    Object.entries(SettingsSchema.properties).map(([key, { default: _, ...rest }]) => [key, Type.Optional(rest)]),
  ),
);

export const envNameOf = (key: string): string => `MIRROIR_${key.replace(/[A-Z]/g, '_$&').toUpperCase()}`;

export type SettingFlags = { [Key in keyof Settings]?: unknown };

/** Each setting comes from a flag, else the first of `folders` that has it, else the environment, else its default. */
export function loadSettings(
  flags: SettingFlags,
  folders: string[],
  env: NodeJS.ProcessEnv,
  warn: (message: string) => void,
): Settings {
  const settings: Record<string, unknown> = Object.fromEntries(
    Object.entries(SettingsSchema.properties).map(([key, schema]) => [key, schema.default]),
  );
  const lay = (data: unknown, where: string) => {
    for (const [key, value] of Object.entries(checked(Layer, data, where))) {
      if (KEYS.includes(key)) settings[key] = value;
      // The original mirroir has many timing settings that waiting on the screen makes needless.
      else if (key !== '$schema')
        warn(`${where}: "${key}" is not a setting, and is ignored. ${didYouMean(key, KEYS) ?? ''}`.trim());
    }
  };
  for (const key of KEYS) {
    const value = env[envNameOf(key)];
    if (value) lay({ [key]: value === '1' && key === 'headed' ? true : value }, envNameOf(key));
  }
  for (const file of folders.toReversed().map((folder) => join(folder, 'settings.json'))) {
    const data = readJson(file);
    if (data !== undefined) lay(data, file);
  }
  for (const [key, value] of Object.entries(flags)) {
    if (KEYS.includes(key) && value !== undefined) lay({ [key]: value }, `--${key.replace(/[A-Z]/g, '-$&').toLowerCase()}`);
  }
  return settings as Settings;
}
