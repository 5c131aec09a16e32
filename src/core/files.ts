import { mkdir } from 'node:fs/promises';
import { dirname, isAbsolute, relative } from 'node:path';
import { MirroirError, messageOf } from './errors.ts';

/** Writes the whole file or none of it, making its folder first. */
export async function writeWhole(path: string, data: string | Buffer, options: { mode?: number } = {}): Promise<void> {
  const { default: writeFileAtomic } = await import('write-file-atomic');
  try {
    await mkdir(dirname(path), { recursive: true });
    await writeFileAtomic(path, data, options);
  } catch (cause) {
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
