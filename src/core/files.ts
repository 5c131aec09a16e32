import { mkdir, realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, isAbsolute, relative } from 'node:path';
import { MirroirError, messageOf } from './errors.ts';

/** Writes the whole file or none of it, making its folder first. (write-file-atomic takes a short write on a full disk for a whole one.) */
export async function writeWhole(path: string, data: string | Buffer, options: { mode?: number } = {}): Promise<void> {
  let draft: string | undefined;
  try {
    await mkdir(dirname(path), { recursive: true });
    const old = await stat(path).catch(() => undefined);
    // A pipe or /dev/stdout cannot be replaced.
    if (old && !old.isFile()) return await writeFile(path, data);
    const file = old ? await realpath(path) : path;
    draft = `${file}.${crypto.randomUUID().slice(0, 8)}.part`;
    await writeFile(draft, data, { mode: options.mode ?? old?.mode, flush: true });
    await rename(draft, file);
  } catch (cause) {
    if (draft) await rm(draft, { force: true }).catch(() => {});
    throw new MirroirError('setup', `Cannot write ${path}: ${messageOf(cause)}`, {
      cause,
      hint: 'Check that the folder can be written to and the disk is not full.',
    });
  }
}

/** A path as a user would type it: relative when it lies under `cwd`. */
export function displayPath(path: string, cwd: string): string {
  const near = relative(cwd, path);
  return near.startsWith('..') || isAbsolute(near) ? path : near || '.';
}

/** Any text as one safe part of a file name. */
export const fileNameOf = (text: string): string =>
  [...text.replace(/[^\p{L}\p{N}_-]+/gu, '-').replace(/^-+|-+$/g, '')].slice(0, 60).join('') || 'unnamed';

/** UTF-8 bytes as text, without a byte order mark. Other encodings are refused rather than misread. */
export function decodeText(bytes: Uint8Array): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch (cause) {
    throw new MirroirError('bad_input', 'The file is not UTF-8 text', { cause, hint: 'Save it with the UTF-8 encoding.' });
  }
}
