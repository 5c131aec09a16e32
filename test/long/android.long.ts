import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { packageFile } from '../../src/core/package-files.ts';
import { eventually } from '../drivers/android/connected.ts';
import { demoProject } from '../drivers/android/demo.ts';
import { NO_ADB, openAndroid, REAL_PHONE } from '../rigs/android/index.ts';

const scenarios = readdirSync(packageFile('scenarios/demo')).filter((file) => file.endsWith('.yaml'));

async function open(options) {
  const rig = await openAndroid(options);
  onTestFinished(rig.close);
  return { rig, ...demoProject(rig) };
}

describe.skipIf(NO_ADB)('Android through the real adb server', () => {
  test.each(scenarios)('%s passes upright, live and compiled', async (file) => {
    const { passLiveAndCompiled } = await open();
    await passLiveAndCompiled(file);
  });

  test.each(scenarios)("%s passes with a real phone's delays, live and compiled", async (file) => {
    const { passLiveAndCompiled } = await open(REAL_PHONE);
    await passLiveAndCompiled(file);
  });

  test.each(scenarios)('%s passes after a rotation, live and compiled', async (file) => {
    const { rig, cwd, passLiveAndCompiled } = await open();
    const source = readFileSync(join(cwd, file), 'utf8');
    writeFileSync(join(cwd, file), source.replace('steps:\n', 'steps:\n  - rotate: landscape\n'));
    await passLiveAndCompiled(file);
    expect(rig.state.rotation).toBe(0);
  });

  test('launches a name that no package has from the launcher', async () => {
    const { cwd, passLiveAndCompiled } = await open();
    writeFileSync(
      join(cwd, 'named.yaml'),
      'name: Named\nsteps:\n  - launch: Expo Go\n  - assert_app: Expo Go\n  - reset_app: Expo Go\n',
    );
    await passLiveAndCompiled('named.yaml');
  });

  test('a phone that goes silent ends the run within 20 s, with its report', async () => {
    const { rig, cwd, start, report } = await open();
    writeFileSync(join(cwd, 'wait.yaml'), 'name: Wait\nsteps:\n  - launch: Shop\n  - wait_for: Never\n');
    const running = start('test', 'wait.yaml', '--timeout', '100', '--json', 'report.json');
    await eventually(() => rig.calls.some(([name]) => name === 'am')).toBe(true);
    rig.state.silent = true;
    const since = performance.now();
    expect((await running).exit).toBe(3);
    expect(performance.now() - since).toBeLessThan(20_000);
    expect(report().status).toBe('error');
  });

  test('kill -9 still leaves the phone as it was', async () => {
    const { rig, cwd, start } = await open();
    const before = { ...rig.state.settings };
    writeFileSync(join(cwd, 'turn.yaml'), 'name: Turn\nsteps:\n  - rotate: landscape\n  - wait_for: Never\n');
    const running = start('test', 'turn.yaml', '--timeout', '100');
    await eventually(() => rig.state.rotation).toBe(1);
    running.child.kill('SIGKILL');
    await eventually(() => rig.state.settings).toEqual(before);
  });
});
