import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { type Static, Type } from '@sinclair/typebox';
import { Value } from '@sinclair/typebox/value';
import { MirroirError } from '../../core/errors.ts';
import { writeWhole } from '../../core/files.ts';
import type { Size } from '../../core/geometry.ts';

const VERSION = 1;

const positive = Type.Number({ exclusiveMinimum: 0 });
const CalibrationSchema = Type.Union([
  Type.Object({ pointer: Type.Literal('absolute'), diameter: positive }),
  Type.Object({ pointer: Type.Literal('relative'), diameter: positive, gain: positive, slowGain: positive }),
]);

/** `diameter` is the pointer's, in pixels. The gains are pixels per mouse unit, at the board's full pace and in a short move. */
export type Calibration = Static<typeof CalibrationSchema>;
export type RelativeCalibration = Extract<Calibration, { pointer: 'relative' }>;

/** A phone is known by the board in it and by its picture's size, so each way up has a file of its own. */
export const calibrationFile = (homeDir: string, boardId: string, { width, height }: Size): string =>
  join(homeDir, 'hid', `calibration-${boardId.replace(/\W/g, '-')}-${width}x${height}.json`);

async function readJson(file: string): Promise<{ version?: unknown } | undefined> {
  try {
    return JSON.parse(await readFile(file, 'utf8'));
  } catch {
    return undefined;
  }
}

/** Nothing if the file is missing, damaged or of another version: measuring again takes a few seconds. */
export async function loadCalibration(file: string): Promise<Calibration | undefined> {
  const { version, ...saved } = (await readJson(file)) ?? {};
  return version === VERSION && Value.Check(CalibrationSchema, saved) ? saved : undefined;
}

export async function saveCalibration(file: string, calibration: Calibration): Promise<void> {
  if (Number((await readJson(file))?.version) > VERSION) {
    throw new MirroirError('setup', `${file} was written by a newer mirroir, and was left as it is`, {
      hint: 'Upgrade mirroir, or delete the file.',
    });
  }
  await writeWhole(file, `${JSON.stringify({ version: VERSION, ...calibration }, null, 2)}\n`);
}
