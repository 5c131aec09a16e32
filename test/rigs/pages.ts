import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { scratch } from './context.ts';

/** A folder with those files in it. */
export function project(files) {
  const cwd = scratch();
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(cwd, path)), { recursive: true });
    writeFileSync(join(cwd, path), text);
  }
  return cwd;
}

export const readJson = (cwd, file) => JSON.parse(readFileSync(join(cwd, file), 'utf8'));

export const html = (body) =>
  `<!doctype html><meta charset=utf-8><meta name=viewport content="width=device-width"><body style="font:18px Inter,sans-serif;margin:70px 20px">${body}`;
