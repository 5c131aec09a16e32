import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { eventually } from '../drivers/android/connected.ts';
import { NO_ADB, REAL_PHONE } from '../rigs/android/index.ts';
import { DEMO_ON } from '../rigs/demo-devices.ts';
import { demoScenarios } from '../rigs/demo-project.ts';

describe.skipIf(NO_ADB)('Android through the real adb server', () => {
  test.each(demoScenarios())('%s passes upright, live and compiled', async (file) => {
    const { passLiveAndCompiled } = await DEMO_ON.android();
    expect(await passLiveAndCompiled(file)).toMatchObject({ healed: [] });
  });

  test.each(demoScenarios())("%s passes with a real phone's delays, live and compiled", async (file) => {
    const { passLiveAndCompiled } = await DEMO_ON.android(REAL_PHONE);
    await passLiveAndCompiled(file);
  });

  test.each(demoScenarios())('%s passes after a rotation, live and compiled', async (file) => {
    const { rig, cwd, passLiveAndCompiled } = await DEMO_ON.android();
    const source = readFileSync(join(cwd, file), 'utf8');
    writeFileSync(join(cwd, file), source.replace('steps:\n', 'steps:\n  - rotate: landscape\n'));
    await passLiveAndCompiled(file);
    expect(rig.state.rotation).toBe(0);
  });

  test('launches a name that no package has from the launcher', async () => {
    const { write, passLiveAndCompiled } = await DEMO_ON.android();
    await passLiveAndCompiled(write('named.yaml', 'launch: Expo Go', 'assert_app: Expo Go', 'reset_app: Expo Go'));
  });

  test('a phone that goes silent ends the run within 20 s, with its report', async () => {
    const { rig, write, run, results } = await DEMO_ON.android();
    write('wait.yaml', 'launch: Shop', 'wait_for: Never');
    const running = run('test', 'wait.yaml', '--timeout', '100', '--json', 'report.json');
    await eventually(() => rig.calls.some(([name]) => name === 'am')).toBe(true);
    rig.state.silent = true;
    const since = performance.now();
    expect((await running).exit).toBe(3);
    expect(performance.now() - since).toBeLessThan(20_000);
    expect(results()[0].status).toBe('error');
  });

  test('kill -9 still leaves the phone as it was', async () => {
    const { rig, write, run } = await DEMO_ON.android();
    const before = { ...rig.state.settings };
    write('turn.yaml', 'rotate: landscape', 'wait_for: Never');
    const running = run('test', 'turn.yaml', '--timeout', '100');
    await eventually(() => rig.state.rotation).toBe(1);
    running.child.kill('SIGKILL');
    await eventually(() => rig.state.settings).toEqual(before);
  });
});
