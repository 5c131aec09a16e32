import { createHash } from 'node:crypto';
import { readFile, stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import { allSteps, type RunResult, type ScenarioResult } from '../../core/events.ts';
import { decodePicture, toThumbnail } from '../../core/picture.ts';

/** A larger picture is shrunk. */
const PICTURE_BYTES = 200_000;
const FILE_BYTES = 64 << 20;
/** Past this, a browser is slow to open the page. The pictures of failures go in first. */
const ALL_PICTURES_BYTES = 150 << 20;
const LOG_CHARACTERS = 50_000;
const READ_AT_ONCE = 16;

export interface Attachments {
  /** Data URLs, each picture once. */
  pictures: string[];
  /** By path: an index into `pictures`, and the end of a log. */
  pictureOf: Record<string, number>;
  logs: Record<string, string>;
}

const SIGNATURES = { png: '89504e47', jpeg: 'ffd8ff' };
const formatOf = (bytes: Buffer) =>
  Object.entries(SIGNATURES).find(([, start]) => bytes.toString('hex', 0, 4).startsWith(start))?.[0];

/** The file in the first folder that has it. */
async function readIn(folders: string[], path: string): Promise<Buffer | undefined> {
  for (const file of folders.map((folder) => resolve(folder, path))) {
    const stats = await stat(file).catch(() => undefined);
    if (stats?.isFile() && stats.size <= FILE_BYTES) return readFile(file).catch(() => undefined);
  }
  return undefined;
}

async function pictureAt(folders: string[], path: string): Promise<Buffer | undefined> {
  const bytes = await readIn(folders, path);
  if (!bytes || !formatOf(bytes)) return undefined;
  return bytes.length <= PICTURE_BYTES ? bytes : decodePicture(bytes).then(toThumbnail, () => undefined);
}

/** Reads the pictures and logs that a result names. One that is missing is left out, and the page says so. */
export async function gatherAttachments({ scenarios }: RunResult, folders: string[]): Promise<Attachments> {
  const tries = scenarios.flatMap((scenario) => [scenario, ...(scenario.attempts ?? [])]);
  const pathsOf = (scenario: ScenarioResult) => [
    ...scenario.artifacts.flatMap(({ kind, path }) => (kind === 'log' || kind === 'video' ? [] : path)),
    ...allSteps(scenario).flatMap(({ frame }) => frame?.path ?? []),
  ];
  const paths = [...new Set([...tries.filter(({ failure }) => failure), ...tries].flatMap(pathsOf))];

  const attachments: Attachments = { pictures: [], pictureOf: {}, logs: {} };
  const known = new Map<string, number>();
  let total = 0;
  for (let start = 0; start < paths.length && total < ALL_PICTURES_BYTES; start += READ_AT_ONCE) {
    const batch = paths.slice(start, start + READ_AT_ONCE);
    for (const [i, bytes] of (await Promise.all(batch.map((path) => pictureAt(folders, path)))).entries()) {
      if (!bytes) continue;
      const hash = createHash('sha256').update(bytes).digest('hex');
      if (!known.has(hash)) {
        known.set(hash, attachments.pictures.push(`data:image/${formatOf(bytes)};base64,${bytes.toString('base64')}`) - 1);
        total += bytes.length;
      }
      attachments.pictureOf[batch[i]!] = known.get(hash)!;
    }
  }
  for (const { kind, path } of tries.flatMap(({ artifacts }) => artifacts)) {
    const bytes = kind === 'log' && path.endsWith('.log') ? await readIn(folders, path) : undefined;
    if (bytes) attachments.logs[path] = bytes.toString().slice(-LOG_CHARACTERS);
  }
  return attachments;
}
