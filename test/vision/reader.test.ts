import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { MirroirError } from '../../src/core/errors.ts';
import { centerOf, contains, heightOf } from '../../src/core/geometry.ts';
import { packageFile } from '../../src/core/package-files.ts';
import { Progress } from '../../src/core/progress.ts';
import { findLanguage } from '../../src/vision/ocr/languages.ts';
import { createReader } from '../../src/vision/reader.ts';
import { scratch } from '../rigs/context.ts';
import { CASES, FOREIGN_CASES } from './cases.ts';
import { buttons, noBrowser, openScreens, rows } from './screens.ts';

const progress = new Progress();
const host = () => ({ env: process.env, homeDir: scratch() });
const blank = (width, height) => ({ width, height, channels: 3, data: new Uint8Array(width * height * 3) });

describe.skipIf(noBrowser)('on JPEG frames of a phone page', () => {
  let screens;
  beforeAll(async () => {
    screens = await openScreens({ scale: 2, quality: 80 });
  });
  afterAll(() => screens?.close());

  async function check({ html, locale, lines = [], ...labels }) {
    const { picture, boxes } = await screens.draw(html);
    const reader = createReader({ ...host(), locale });
    for (const [kind, texts] of Object.entries(labels))
      for (const text of texts) {
        const found = await reader.find(progress, picture, { text }, { want: 'best' });
        expect
          .soft(
            found.map((match) => (match.whole ? 'whole' : 'part')),
            text,
          )
          .toEqual(kind === 'absent' ? [] : [kind]);
        if (!found[0] || !boxes[text]) continue;
        for (const side of ['left', 'right'])
          if (text.length > 1) expect.soft(Math.abs(found[0].box[side] - boxes[text][side]), text).toBeLessThan(8);
        expect.soft(contains(boxes[text], centerOf(found[0].box)), text).toBe(true);
      }
    expect((await reader.read(progress, picture)).map((line) => line.text)).toEqual(expect.arrayContaining(lines));
    await reader.close();
  }

  test.each(Object.entries(CASES))('matches %s', (_, screen) => check(screen));

  for (const [code, screen] of Object.entries(FOREIGN_CASES))
    test.skipIf(!process.env.CI && !findLanguage(code, { env: process.env, homeDir: '' }))(`matches ${code}`, () =>
      check(screen),
    );

  test('the best matches are every whole line, in whatever style', async () => {
    const { picture } = await screens.draw(
      `<h1>Sign In</h1>${rows('Sign in to continue', 'Sign Up', '<b>SIGN IN</b>', '<code>Sign In</code>', 'Sign In')}${buttons('Sign in')}`,
    );
    const find = (query, options) => createReader(host()).find(progress, picture, query, options);
    expect(await find({ text: 'Sign In' }, { want: 'best' })).toHaveLength(5);
    expect((await find({ text: 'Sign In' })).map((match) => match.whole)).toEqual([true, true, true, true, true, false]);
    expect((await find({ text: 'SIGN IN', exact: true })).map((match) => match.text)).toEqual(['SIGN IN']);
  });

  test('reads few lines for one label, and none twice', async () => {
    const names = 'Battery Camera Display Family Garden Health Kitchen Library Music Network'.split(' ');
    const { picture } = await screens.draw(rows(...names.map((name) => `${name} Options`)));
    const reader = createReader(host());
    expect(await reader.find(progress, picture, { text: 'Library Options' }, { want: 'best' })).toHaveLength(1);
    expect(reader.ocrCalls).toBeLessThan(6);
    expect(await reader.read(progress, picture)).toHaveLength(10);
    const fork = reader.fork();
    expect(await fork.read(progress, { ...picture })).toHaveLength(10);
    expect(fork.ocrCalls).toBe(0);
  });

  test('gives a regex its groups and a box on the ink, within the regions asked for', async () => {
    const { picture, boxes } = await screens.draw(rows('Your code is <a>482913</a> today', 'Your code is <a>100200</a> today'));
    const reader = createReader(host());
    const found = await reader.find(progress, picture, { regex: /(\d{3})(\d+)/ }, { regions: [boxes[482913]] });
    expect(found).toMatchObject([{ text: '482913', groups: ['482', '913'], whole: false }]);
    expect(Math.abs(found[0].box.left - boxes[482913].left)).toBeLessThan(5);
    expect(Math.abs(heightOf(found[0].box) - 25)).toBeLessThan(3);
  });
});

test.each([
  [390, 844],
  [1, 1],
  [3000, 2],
])('a blank picture of %i by %i has no text and needs no model', async (width, height) => {
  const reader = createReader(host());
  expect(await reader.read(progress, blank(width, height))).toEqual([]);
  expect(await reader.find(progress, blank(width, height), { text: '+' })).toEqual([]);
  expect(reader.ocrCalls).toBe(0);
});

test.each([
  ['Настройки', 'tesseract-ocr-rus'],
  ['ログイン', 'tesseract-ocr-jpn'],
  ['螢幕顯示與隱私權軟體', 'tesseract-ocr-chi-tra'],
])('%s without its language data is a setup error, not an absence', async (text, name) => {
  const reader = createReader({ env: { TESSDATA_PREFIX: scratch() }, homeDir: scratch() });
  const error = { code: 'setup', hint: expect.stringContaining(name) };
  await expect(reader.find(progress, blank(40, 40), { text })).rejects.toMatchObject(error);
  await expect(reader.warmUp(progress, ['General', text])).rejects.toMatchObject(error);
});

test('a script that no engine reads is refused', async () => {
  await expect(createReader(host()).find(progress, blank(40, 40), { text: 'הגדרות' })).rejects.toMatchObject({
    code: 'unsupported',
  });
});

test('an abort ends a call', async () => {
  const signal = AbortSignal.abort(new MirroirError('interrupted', 'Stopped'));
  await expect(createReader(host()).read(new Progress({ signal }), blank(40, 40))).rejects.toMatchObject({ code: 'interrupted' });
});

test.each([
  ['ends by itself with the engine loaded', 'await loading; process.exitCode = 7'],
  ['keeps its exit code while the engine loads', 'setTimeout(() => process.exit(7), 250)'],
])('the process %s', async (_, ending) => {
  const url = (file) => JSON.stringify(pathToFileURL(join(packageFile('dist'), file)).href);
  const script = `const { createReader } = await import(${url('vision/reader.js')});
    const { Progress } = await import(${url('core/progress.js')});
    const loading = createReader({ env: {}, homeDir: '.' }).warmUp(new Progress(), []); ${ending}`;
  await expect(promisify(execFile)(process.execPath, ['--input-type=module', '-e', script])).rejects.toMatchObject({ code: 7 });
});
