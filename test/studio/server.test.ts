import { chmodSync, existsSync, readFileSync, symlinkSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { packageFile } from '../../src/core/package-files.ts';
import { decodePicture } from '../../src/core/picture.ts';
import { mirroir } from '../rigs/cli.ts';
import { scratch } from '../rigs/context.ts';
import { html, project } from '../rigs/pages.ts';
import { clientOf, eventually, lacksBrowser, startStudio } from '../rigs/studio.ts';

const statusOf = (url, headers = {}) =>
  new Promise((resolve) => get(url, { headers }, (response) => resolve(response.resume().statusCode)));

describe('the studio without a device', () => {
  const outside = project({ 'kept.yaml': 'steps: [home]\n' });
  const cwd = project({
    'scenarios/crlf.yaml': 'steps:\r\n  - home\r\n',
    '.hidden/a.yaml': 'steps: [home]\n',
    'browser.sh': '#!/bin/sh\necho "$1" > opened.txt\n',
  });
  const text = 'steps:\n  - back\n';
  let studio;
  beforeAll(async () => {
    symlinkSync(outside, join(cwd, 'link'));
    chmodSync(join(cwd, 'browser.sh'), 0o755);
    studio = await startStudio([], { cwd, open: true, env: { BROWSER: join(cwd, 'browser.sh') } });
  });
  afterAll(async () => expect((await studio.close()).exit).toBe(130));

  test('hands its address to the browser that BROWSER names', async () => {
    await eventually(() => existsSync(join(cwd, 'opened.txt')) && readFileSync(join(cwd, 'opened.txt'), 'utf8').trim()).toBe(
      studio.url,
    );
  });

  test('answers only with its token, its Host and its Origin', async () => {
    const { origin } = new URL(studio.url);
    expect(await statusOf(studio.url, { origin })).toBe(200);
    for (const path of ['/', '/?token=wrong', '/news', '/frame', '/picture']) expect(await statusOf(origin + path)).toBe(401);
    expect((await fetch(`${origin}/stop`, { method: 'POST', body: '{}' })).status).toBe(401);
    expect(await statusOf(studio.url, { host: 'example.test' })).toBe(403);
    expect(await statusOf(studio.url, { origin: 'http://example.test' })).toBe(403);
  });

  test('refuses a malformed request by name', async () => {
    expect(await studio.call('touch', { device: 'x', stroke: [{ x: 2, y: 0, ms: 0 }] })).toMatchObject({ code: 'bad_input' });
    expect(await (await fetch(studio.at('save'), { method: 'POST', body: 'hunter2' })).text()).not.toContain('hunter2');
    expect(await studio.call('connect', { device: 'web:unlisted.html' })).toMatchObject({ code: 'forbidden' });
  });

  test.for(['../a.yaml', 'link/a.yaml', '.hidden/a.yaml', '.mirroir-mcp/agents/a.yaml', join(outside, 'a.yaml')])(
    'neither opens nor saves %s',
    async (file) => {
      expect(await studio.call('open', { file })).toMatchObject({ code: 'forbidden' });
      expect(await studio.call('save', { file, text, version: '' })).toMatchObject({ code: 'forbidden' });
    },
  );

  test('saves only YAML, keeps line ends, and does not take a new file for an old one', async () => {
    const file = 'scenarios/crlf.yaml';
    expect(await studio.call('save', { file: 'browser.sh', text, version: '' })).toMatchObject({ code: 'bad_input' });
    expect((await studio.call('save', { file, text, version: '' })).conflict).toMatch(/exists already/);
    const { version } = await studio.call('open', { file });
    expect((await studio.call('save', { file, text, version })).conflict).toBeUndefined();
    expect(readFileSync(join(cwd, file), 'utf8')).toBe('steps:\r\n  - back\r\n');
    await studio.call('save', { file: '.mirroir-mcp/scenarios/b.yaml', text, version: '' });
    expect((await studio.call('files')).files).toEqual(['.mirroir-mcp/scenarios/b.yaml', file]);
  });

  test('says which variables a draft lacks, also once the page has filled them', async () => {
    const draft = { file: 'a.yaml', text: 'steps:\n  - type: ${CODE}\n  - type: ${OTHER:-x}\n' };
    expect(await studio.call('check', draft)).toMatchObject({ problems: [{ line: 2, warning: true }], variables: ['CODE'] });
    expect(await studio.call('check', { ...draft, env: { CODE: '1' } })).toEqual({
      problems: [],
      steps: [2, 3],
      variables: ['CODE'],
    });
  });

  test('a port in use, or an unknown device, ends the command', async () => {
    expect(await mirroir(['studio', '--no-open', '--port', new URL(studio.url).port])).toMatchObject({ exit: 3, stdout: '' });
    expect(await mirroir(['studio', '--no-open', '--device', 'nosuch'])).toMatchObject({ exit: 2, stdout: '' });
  });
});

describe.skipIf(lacksBrowser)('the studio with a device', () => {
  test('a slow viewer gets the newest frame, not those that it missed', async () => {
    const cwd = project({
      'a.html': html(
        '<script>let n = 0; onclick = () => document.body.style.background = ["red", "lime", "blue"][n++]</script><div style="height:90vh">',
      ),
    });
    const studio = await startStudio(['--device', 'web:a.html'], { cwd });
    onTestFinished(() => studio.close());
    async function frameAfter(seen) {
      const response = await fetch(studio.at('frame', { seen }));
      const { data } = await decodePicture(new Uint8Array(await response.arrayBuffer()));
      return {
        id: response.headers.get('x-frame').split(' ')[0],
        colour: [...data.subarray(0, 3)].map((part) => Math.round(part / 255)),
      };
    }
    const first = await frameAfter('');
    for (let i = 0; i < 3; i++)
      await studio.call('touch', { device: 'web:a.html', stroke: [{ x: 0.2 + i * 0.3, y: 0.5, ms: 0 }] });
    await eventually(async () => (await frameAfter('')).colour).toEqual([0, 0, 1]);
    expect((await frameAfter(first.id)).colour).toEqual([0, 0, 1]);
  });

  test("under mcp --studio the page sees the agent's taps, and the agent gets the marked frame without secrets", async () => {
    const cwd = project({
      'a.html': html('<p>Total 12.50</p><p>plum-Tiger-8841</p><button style="font:inherit">Checkout</button>'),
      '.mirroir-mcp/permissions.json': '{"allow": ["tap", "long_press"]}',
    });
    const device = 'web:a.html';
    const transport = new StdioClientTransport({
      command: process.execPath,
      args: [packageFile('dist/cli/main.js'), 'mcp', '--studio', '--device', device, '-e', 'PASSWORD=plum-Tiger-8841'],
      cwd,
      env: { ...process.env, HOME: scratch() },
      stderr: 'pipe',
    });
    let [stderr, news] = ['', ''];
    transport.stderr.on('data', (text) => {
      stderr += text;
    });
    const agent = new Client({ name: 'test', version: '1' });
    onTestFinished(() => agent.close());
    await agent.connect(transport);
    await eventually(() => stderr).toMatch(/The studio is at http/);
    const studio = clientOf(/http\S+/.exec(stderr)[0]);
    get(studio.at('news'), (response) =>
      response
        .on('error', () => {})
        .on('data', (text) => {
          news += text;
        }),
    ).on('error', () => {});
    const use = (name, args = {}) => agent.callTool({ name, arguments: args }, undefined, { timeout: 100_000 });
    await eventually(() => news).toContain('"agent":true');

    expect((await use('get_marked_frame')).content[0].text).toMatch(/No frame is frozen/);
    await use('tap', { text: 'Checkout' });
    await eventually(() => news).toMatch(/"gesture":\{"kind":"tap".*"status":"passed","text":"tap \\"Checkout/s);
    expect(await studio.call('type', { device, text: 'a' })).toMatchObject({ code: 'forbidden' });

    await studio.call('freeze', { device });
    await studio.call('mark', { regions: [{ left: 0, top: 0.05, right: 1, bottom: 0.5 }], note: 'The total is wrong' });
    const [words, picture] = (await use('get_marked_frame')).content;
    expect(words.text).toMatch(/Region 1: 0,42 to 390,422, which reads "Total 12.50", "•••", "Checkout"\n.*The total is wrong/);
    expect(picture).toMatchObject({ type: 'image', mimeType: 'image/png' });

    const holding = use('long_press', { text: 'Checkout', duration: 30 });
    await eventually(() => news).toContain('"kind":"long_press"');
    await studio.call('stop');
    expect((await holding).content[0].text).toMatch(/Stopped/);
    expect(news).not.toContain('plum');
  });
});
