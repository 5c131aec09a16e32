import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { decodePicture } from '../../src/core/picture.ts';
import { findProgram } from '../../src/core/programs.ts';
import { mirroir } from '../rigs/cli.ts';
import { flow } from '../rigs/fake-phone.ts';
import { html, project, readJson } from '../rigs/pages.ts';
import { openPhone } from '../rigs/phone.ts';

const DEVICE = ['--device', 'web:app.html'];
const hasFfmpeg = process.env.CI || findProgram(['ffmpeg'], process.env);

test('shards on a pool keep same-named scenarios apart, and merge into valid reports', async () => {
  const label = '<b>&\\"]]>\\e[31m\\x01';
  const cwd = project({
    'app.html': html('<p>General</p>'),
    '.mirroir-mcp/targets.json': JSON.stringify({
      default_target: 'pair',
      targets: { pair: { type: 'web', url: 'app.html', width: 360, height: 640, sessions: 2 } },
    }),
    'scenarios/a/same.yaml': flow(['screenshot: shot']),
    'scenarios/b/same.yaml': `name: "${label}"\n${flow(['assert_visible: General', `tap: "Generic ${label}"`, 'home'])}`,
    'scenarios/c/same.yaml': flow(['screenshot: shot']),
  });
  const shard = (i) => mirroir(['test', '--shard', `${i}/2`, '--timeout', '0.2', '--json', `${i}.json`], { cwd });
  expect([(await shard(1)).exit, (await shard(2)).exit]).toEqual([0, 1]);
  expect((await mirroir(['test', '--last-failed', '--dry-run'], { cwd })).stdout).toMatch(
    /b\/same.yaml[\s\S]*1 scenario checked/,
  );

  const { exit, stdout } = await mirroir(['merge-reports', '1.json', '2.json', '--json', 'all.json', '--junit', 'all.xml'], {
    cwd,
  });
  expect([exit, stdout.includes('\u001b')]).toEqual([1, false]);
  expect(stdout).toMatch(/scenarios\/b\/same.yaml:4 +tap[\s\S]*Nearest on the screen: "General"/);
  const { scenarios } = readJson(cwd, 'all.json');
  const pictures = scenarios.map(({ artifacts }) => artifacts[0].path);
  expect([new Set(pictures).size, new Set(scenarios.slice(0, 2).map(({ device }) => device)).size]).toEqual([3, 2]);
  expect(await decodePicture(join(cwd, pictures[0]))).toMatchObject({ width: 360, height: 640 });
  expect(scenarios[2].steps.map(({ status }) => status)).toEqual(['passed', 'failed', 'skipped']);

  const phone = await openPhone({ url: 'about:blank' });
  const failures = await phone.page.evaluate(
    (xml) => {
      const report = new DOMParser().parseFromString(xml, 'text/xml');
      return [...report.querySelectorAll('failure, parsererror')].map((node) => node.getAttribute('message'));
    },
    readFileSync(join(cwd, 'all.xml'), 'utf8'),
  );
  await phone.close();
  expect(failures).toEqual([expect.stringContaining('same.yaml:4  tap "Generic <b>&')]);
});

test.skipIf(!hasFfmpeg)('a secret that the app shows is in no report, log, screenshot or video', async () => {
  const secret = 'hunter2-9f3k';
  const cwd = project({
    'app.html': html(
      '<p>Account</p><input placeholder=Token style="font:inherit" oninput="console.log(this.value); echo.textContent = \'Yours is \' + this.value"><p id=echo>',
    ),
    'flow.yaml': flow(['tap: Token', `type: ${secret}`, 'screenshot: shot', 'tap: Yours is nothing']),
  });
  const { exit, stdout, stderr } = await mirroir(
    ['test', 'flow.yaml', ...DEVICE, '-v', '--video', '--timeout', '1', '--json', 'r.json', '--junit', 'r.xml'],
    { cwd },
  );
  const results = join(cwd, 'mirroir-test-results/flow');
  expect([exit, readdirSync(results).sort()]).toEqual([1, ['device.log', 'failure.png', 'shot.png', 'video.mp4']]);
  const texts = [
    stdout,
    stderr,
    ...['r.json', 'r.xml', 'mirroir-test-results/flow/device.log'].map((file) => readFileSync(join(cwd, file), 'utf8')),
  ];
  expect(texts.filter((text) => text.includes('hunt'))).toEqual([]);

  execFileSync('ffmpeg', ['-loglevel', 'error', '-sseof', '-0.3', '-i', 'video.mp4', '-frames:v', '1', 'video.png'], {
    cwd: results,
  });
  for (const picture of ['shot.png', 'failure.png', 'video.png']) {
    const read = (await mirroir(['describe', '--image', picture], { cwd: results })).stdout;
    expect([picture, /Account/.test(read), /hunter/i.test(read)]).toEqual([picture, true, false]);
  }
});

test('Ctrl-C writes the reports and closes the browser', async () => {
  const cwd = project({
    'app.html': html('<p>General</p>'),
    'a.yaml': flow(['home', 'wait_for: Never']),
    'b.yaml': flow(['home']),
  });
  const run = mirroir(['test', 'a.yaml', 'b.yaml', ...DEVICE, '-v', '--timeout', '100', '--json', 'r.json'], { cwd });
  await expect.poll(() => run.output.stderr, { timeout: 90_000 }).toContain('✓ home');
  const children = execFileSync('pgrep', ['-P', String(run.child.pid)], { encoding: 'utf8' })
    .trim()
    .split('\n');
  run.child.kill('SIGINT');
  expect((await run).exit).toBe(130);
  expect(readJson(cwd, 'r.json')).toMatchObject({
    status: 'interrupted',
    scenarios: [{ failure: { code: 'interrupted' } }, { status: 'skipped' }],
  });
  for (const pid of children) expect(() => process.kill(Number(pid), 0)).toThrow();
});

test('a report that cannot be written is exit 3, and the others are still written', async () => {
  const cwd = project({ 'app.html': html('<p>General</p>'), 'flow.yaml': flow(['home']) });
  const { exit, stderr } = await mirroir(['test', 'flow.yaml', ...DEVICE, '--junit', 'app.html/r.xml', '--json', 'r.json'], {
    cwd,
  });
  expect([exit, existsSync(join(cwd, 'r.json')), stderr]).toEqual([
    3,
    true,
    expect.stringContaining('Cannot write app.html/r.xml'),
  ]);
});

test('describe draws what it reads on a device, and find reads a picture', async () => {
  const cwd = project({ 'app.html': html('<p>General</p><p>Not Connected</p>') });
  const described = JSON.parse((await mirroir(['describe', ...DEVICE, '--json', '-o', 'boxes.png'], { cwd })).stdout);
  expect(described.lines.map(({ text }) => text)).toEqual(['General', 'Not Connected']);
  const { exit, stdout } = await mirroir(['find', 'General', 'Connected', '--image', 'boxes.png', '--json'], { cwd });
  expect([exit, JSON.parse(stdout).map(({ matches }) => matches.length)]).toEqual([1, [1, 0]]);
});

test('a tap lands on a page that is zoomed out for want of a viewport tag', async () => {
  const link = `<a style="position:absolute;left:600px;top:900px" onclick="this.textContent='Opened'">Details</a>`;
  const cwd = project({
    'app.html': `<body style="font:48px Inter,sans-serif">${link}`,
    'flow.yaml': flow(['tap: Details', 'assert_visible: Opened']),
  });
  expect(await mirroir(['test', 'flow.yaml', ...DEVICE], { cwd })).toMatchObject({ exit: 0 });
});
