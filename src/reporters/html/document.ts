import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import type { RunResult } from '../../core/events.ts';
import { packageFile } from '../../core/package-files.ts';
import { gatherAttachments } from './attachments.ts';

const built = (name: string) => readFile(packageFile(`dist/reporters/html/page/${name}`), 'utf8');

/** The whole report as one page that fetches nothing. All of the run's text is data for its script, never markup. */
export async function renderDocument(result: RunResult, folders: string[]): Promise<string> {
  const [script, style, { pictures, ...index }] = await Promise.all([
    built('main.js'),
    built('main.css'),
    gatherAttachments(result, folders),
  ]);
  const hash = (text: string) => `'sha256-${createHash('sha256').update(text).digest('base64')}'`;
  return [
    '<!doctype html>',
    '<html lang="en">',
    '<meta charset="utf-8">',
    `<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src ${hash(style)}; script-src ${hash(script)}">`,
    '<meta name="viewport" content="width=device-width, initial-scale=1">',
    '<title>mirroir report</title>',
    '<link rel="icon" href="data:,">',
    `<style>${style}</style>`,
    '<div id="report"><p>This report needs JavaScript. If your CI server blocks it, download the file and open it.</p></div>',
    `<script type="application/json" id="data">${JSON.stringify({ result, ...index }).replaceAll('<', '\\u003c')}</script>`,
    `<script>${script}</script>`,
    // They come last, so that the page is in use while they load.
    ...pictures.map((url, i) => `<script type="text/plain" id="picture-${i}">${url}</script>`),
    '</html>\n',
  ].join('\n');
}
