import { once } from 'node:events';
import { cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { dirname, join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { projectChecks } from '../../src/app/project-checks.ts';
import { loadSettings } from '../../src/app/settings.ts';
import { Workspace } from '../../src/app/workspace.ts';
import { MirroirError } from '../../src/core/errors.ts';
import { packageFile } from '../../src/core/package-files.ts';
import { findProgram, runProgram } from '../../src/core/programs.ts';
import { Progress } from '../../src/core/progress.ts';
import { computerChecks } from '../../src/doctor/computer.ts';
import { runChecks } from '../../src/doctor/run.ts';
import web from '../../src/drivers/web/index.ts';
import { mirroir } from '../rigs/cli.ts';
import { scratch } from '../rigs/context.ts';

const PATIENT = { limitMs: 100_000, late: { status: 'fail', hint: 'late' } };
const chromium = findProgram(['chromium', 'google-chrome'], process.env);
const containing = (text) => expect.stringContaining(text);

function project(files = {}) {
  const cwd = scratch();
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(cwd, name)), { recursive: true });
    writeFileSync(join(cwd, name), text, { mode: 0o755 });
  }
  return cwd;
}

async function serve(handle) {
  const server = createServer(handle).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

/** With no display, no programs but the project's `bin` and no adb server, no check finds a device of the developer's. */
const sealed = (cwd) => ({
  HOME: scratch(),
  PATH: join(cwd, 'bin'),
  DISPLAY: '',
  ADB_SERVER_SOCKET: `localfilesystem:${join(cwd, 'no-adb')}`,
  TESSDATA_PREFIX: join(cwd, 'tessdata'),
});

async function check(id, files, flags = {}) {
  const cwd = project(files);
  const settings = loadSettings(flags, [], {}, () => {});
  const workspace = Object.assign(new Workspace({ cwd, env: sealed(cwd), settings, notify() {} }), { targets: [] });
  const checks = [...computerChecks, ...projectChecks, ...web.checks].filter((each) => each.id === id);
  return (await runChecks(new Progress(), checks, workspace, PATIENT))[0];
}

async function doctor(args, cwd = project(), env = {}) {
  const { exit, stdout, stderr } = await mirroir(['doctor', '--json', ...args], { cwd, env: { ...sealed(cwd), ...env } });
  const { ok, checks } = JSON.parse(stdout);
  return { exit, ok, text: stdout + stderr, checks: Object.fromEntries(checks.map((each) => [each.id, each])) };
}

const SOUND = 'name: A\nsteps:\n  - type: ${UNSET}\n';

test.for([
  ['settings', { '.mirroir-mcp/settings.json': '{ "timeout": 5, }' }, 'fail', 'not valid JSON'],
  ['settings', { '.mirroir-mcp/settings.json': '{ "timeout": "soon" }' }, 'fail', 'timeout'],
  ['settings', { '.mirroir-mcp/settings.json': '{ "timeuot": 5 }' }, 'warn', 'timeout'],
  ['targets', { '.mirroir-mcp/targets.json': '{ "targets": { "a": { "type": "andriod" } } }' }, 'fail', 'andriod'],
  ['targets', { '.mirroir-mcp/targets.json': '{ "default_target": "gone" }' }, 'fail', 'gone'],
  ['scenarios', { 'scenarios/a.yaml': 'name: A\nsteps:\n  - tpa: Go\n' }, 'fail', 'a.yaml:3'],
  ['scenarios', { scenarios: 'a file' }, 'fail', 'ENOTDIR'],
  ['compiled', { 'scenarios/a.yaml': SOUND, 'scenarios/a.compiled.json': '{' }, 'warn', 'damaged'],
  ['results', { 'mirroir-test-results': 'a file' }, 'fail', 'cannot be written'],
  ['ffmpeg', { 'bin/ffmpeg': '#!/bin/sh\necho no libavcodec >&2; exit 127' }, 'fail', 'no libavcodec'],
  ['ffmpeg', { 'bin/ffmpeg': '#!/bin/sh\necho V mpeg4' }, 'warn', 'H.264'],
  ['permissions', { '.mirroir-mcp/permissions.json': '{ "deny": ["shel"] }' }, 'fail', 'shel'],
  ['permissions', { '.mirroir-mcp/permissions.json': '{ "allow": ["tpa"] }' }, 'warn', 'tpa'],
])('%s finds fault with %j', async ([id, files, status, message]) => {
  expect(await check(id, files)).toEqual({ id, status, message: containing(message), hint: expect.stringMatching(/\w/) });
});

test('a browser that the settings name must be there', async () => {
  expect(await check('browser', {}, { browser: 'no-such-browser' })).toMatchObject({
    status: 'fail',
    hint: containing('Install'),
  });
});

test('a variable that is unset now is no fault of a scenario', async () => {
  expect(await check('scenarios', { 'scenarios/a.yaml': SOUND })).toMatchObject({ status: 'pass' });
});

test('a check that hangs or throws is a finding, and the others still answer', async () => {
  const checks = [
    { id: 'hangs', run: () => new Promise(() => {}) },
    { id: 'throws', run: () => Promise.reject(new MirroirError('setup', 'Broken', { hint: 'Mend it.' })) },
    { id: 'fine', run: async () => ({ status: 'pass', message: 'Fine' }) },
  ];
  expect(await runChecks(new Progress(), checks, {}, { limitMs: 20, late: { status: 'warn', hint: 'Wait.' } })).toEqual([
    { id: 'hangs', status: 'warn', message: 'No answer within 20 ms', hint: 'Wait.' },
    { id: 'throws', status: 'fail', message: 'Broken', hint: 'Mend it.' },
    { id: 'fine', status: 'pass', message: 'Fine' },
  ]);
});

describe.skipIf(process.platform !== 'linux')('mirroir doctor', () => {
  test('passes on a bare computer, skipping what does not apply, and leaves nothing behind', async () => {
    const cwd = project();
    const { exit, ok, checks } = await doctor([], cwd);
    expect([exit, ok, checks.ocr.status, checks.macos.status, checks.device.status]).toEqual([0, true, 'pass', 'skip', 'skip']);
    expect(readdirSync(cwd)).toEqual([]);
  });

  test('goes on past broken settings and a server that never answers, and shows no credential', async () => {
    const address = (await serve(() => {})).replace('//', '//ada:hunter2hunter2@');
    const cwd = project({
      '.mirroir-mcp/settings.json': '{',
      'tessdata/kor.traineddata': 'cut short',
      '.mirroir-mcp/targets.json': JSON.stringify({ targets: { grid: { type: 'appium', address } } }),
    });
    const { exit, ok, checks, text } = await doctor([], cwd, { ANTHROPIC_API_KEY: 'sk-hunter2-not-a-real-key' });
    expect(checks.models).toMatchObject({ status: 'pass', message: containing('ANTHROPIC_API_KEY') });
    expect([exit, ok, checks.settings.status, checks.ocr.status]).toEqual([3, false, 'fail', 'pass']);
    expect(checks.languages).toMatchObject({ status: 'warn', message: containing('kor') });
    expect(checks['appium-server']).toMatchObject({ status: 'fail', hint: containing('--device grid') });
    expect(text).not.toContain('hunter2');
  });

  test('fails an installation that lacks its OCR models and needs a newer Node', async () => {
    const manifest = { ...JSON.parse(readFileSync(packageFile('package.json'), 'utf8')), engines: { node: '>=100.1' } };
    const cwd = project({ 'package.json': JSON.stringify(manifest) });
    cpSync(packageFile('dist'), join(cwd, 'dist'), { recursive: true });
    mkdirSync(join(cwd, 'node_modules'));
    for (const name of readdirSync(packageFile('node_modules')).filter((name) => name !== '@gutenye'))
      symlinkSync(packageFile(`node_modules/${name}`), join(cwd, 'node_modules', name));
    const args = [join(cwd, 'dist/cli/main.js'), 'doctor', '--no-color'];
    const env = { ...sealed(cwd), FORCE_COLOR: '1' };
    const { stdout, exitCode } = await runProgram(new Progress(), process.execPath, args, { timeoutMs: 100_000, env });
    expect(exitCode).toBe(3);
    expect(stdout).toMatch(/^✗ node +Node \S+ is too old\n +→ Install Node 100.1 or later/m);
    expect(stdout).toMatch(/^✗ ocr /m);
  });

  test.skipIf(!chromium && !process.env.CI)('times a frame of the named device, and sends it no input', async () => {
    const requests = [];
    const url = await serve((request, response) => {
      requests.push(request.url);
      response.setHeader('content-type', 'text/html');
      response.end(
        `<h1 style="margin: 30vh 0">Hello there</h1><script>onpointerdown = onkeydown = () => fetch('/input')</script>`,
      );
    });
    const { checks } = await doctor(['--device', `web:${url}`], project(), { PATH: '/usr/bin:/bin', MIRROIR_BROWSER: chromium });
    expect(checks.device).toMatchObject({ status: 'pass', message: expect.stringMatching(/390x844 frame in [\d.]+ m?s$/) });
    expect(requests).not.toContain('/input');
  });

  test('fails a named device that is not one', async () => {
    const url = await serve((_, response) => response.writeHead(404).end());
    const { exit, checks } = await doctor(['--device', `ios:${url}`]);
    expect([exit, checks['ios-wda'].status, checks.device.status]).toEqual([3, 'fail', 'fail']);
  });
});
