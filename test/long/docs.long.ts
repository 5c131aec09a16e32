// The examples of the docs, run as they are written. The Android phone that they name is the simulated one.
import { execFile } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import { describe, expect, onTestFinished, test } from 'vitest';
import { packageFile } from '../../src/core/package-files.ts';
import { NO_ADB, openAndroid } from '../rigs/android/index.ts';
import { scratch } from '../rigs/context.ts';
import { blocksIn } from '../rigs/docs.ts';
import { project } from '../rigs/pages.ts';

/** A project that has mirroir installed and a phone plugged in. `sh` runs a script in it, and stops at a failure. */
async function install(files = {}) {
  const phone = await openAndroid();
  onTestFinished(phone.close);
  const cwd = project(files);
  const bin = join(cwd, 'node_modules/.bin');
  mkdirSync(bin, { recursive: true });
  symlinkSync(packageFile('.'), join(cwd, 'node_modules/mirroir'));
  symlinkSync(packageFile('node_modules/vitest'), join(cwd, 'node_modules/vitest'));
  writeFileSync(join(bin, 'mirroir'), `#!/bin/sh\nexec node '${packageFile('dist/cli/main.js')}' "$@"\n`, { mode: 0o755 });
  const env = { ...process.env, ...phone.env, HOME: scratch(), NO_COLOR: '1', PASSWORD: 'correct-horse-42' };
  env.PATH = `${bin}${delimiter}${env.PATH}`;
  const sh = async (script) => {
    const { code = 0, stdout, stderr } = await promisify(execFile)('sh', ['-ec', script], { cwd, env }).catch((error) => error);
    expect(code, `${script}\n${stdout}${stderr}`).toBe(0);
    return stdout;
  };
  return { cwd, sh };
}

const SMOKE = 'tags: [smoke]\nsteps:\n  - launch: Settings\n  - wait_for: General\n  - home\n';

describe.skipIf(NO_ADB)('the examples', () => {
  test('of the README', async () => {
    const { cwd, sh } = await install();
    await sh(blocksIn('sh', 'README.md')[1]);
    expect(existsSync(join(cwd, 'scenarios/first.compiled.json'))).toBe(true);
  });

  test('of replay and the doctor', async () => {
    const { cwd, sh } = await install();
    cpSync(packageFile('scenarios/demo/login.yaml'), join(cwd, 'scenarios/login.yaml'));
    expect((await sh(blocksIn('sh', 'docs/replay.md')[0])).match(/\((live|compiled)/g).join('')).toBe(
      '(live(compiled(compiled(live',
    );
    expect(await sh(blocksIn('sh', 'docs/doctor.md')[0])).toContain('"ok": true');
  });

  test('of reports', async () => {
    const { cwd, sh } = await install({ 'scenarios/a.yaml': SMOKE, 'scenarios/b.yaml': SMOKE });
    await sh(blocksIn('sh', 'docs/reports.md').join(''));
    expect(['html', 'xml', 'json'].filter((kind) => !existsSync(join(cwd, `report.${kind}`)))).toEqual([]);
  });

  test('of the library and scripts', async () => {
    const [inVitest, helpers] = blocksIn('js', 'docs/library.md');
    const { sh } = await install({ 'sign-in.test.mjs': inVitest, '.mirroir-mcp/helpers.mjs': helpers });
    expect(await sh('node node_modules/vitest/vitest.mjs run sign-in')).toContain('1 passed');
    expect(await sh(blocksIn('sh', 'docs/library.md')[1])).toMatch(/text: '\$\d+/);
  });
});
