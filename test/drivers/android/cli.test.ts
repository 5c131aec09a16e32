import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { NO_ADB, openAndroid } from '../../rigs/android/index.ts';
import { mirroir } from '../../rigs/cli.ts';
import { eventually, useAdbServer } from './connected.ts';
import { demoProject } from './demo.ts';

describe.skipIf(NO_ADB)('Android through the command line', () => {
  const suite = useAdbServer();

  /** Starts a scenario that launches an app and then waits for text that never shows. */
  async function waitInVain(rig, seconds) {
    const project = demoProject(rig);
    writeFileSync(join(project.cwd, 'wait.yaml'), 'name: Wait\nsteps:\n  - launch: Shop\n  - wait_for: Never\n');
    const running = project.start('test', 'wait.yaml', '--timeout', seconds, '--json', 'report.json');
    await eventually(() => rig.calls.some(([name]) => name === 'am')).toBe(true);
    return { ...project, running };
  }

  test('a demo scenario passes live and compiled', { timeout: 240_000 }, async () => {
    const rig = await openAndroid({ server: suite.server });
    onTestFinished(rig.close);
    const { steps } = await demoProject(rig).passLiveAndCompiled('login.yaml');
    expect(steps.filter(({ healed }) => healed)).toEqual([]);
  });

  test('devices connects a phone, and lists it with its problem', async () => {
    const { serial, device, env } = await suite.plug({ attach: false, locked: true });
    expect(await mirroir(['devices', 'connect', serial], { env })).toMatchObject({
      exit: 0,
      stdout: expect.stringContaining(device),
    });
    expect((await mirroir(['devices'], { env })).stdout).toMatch(new RegExp(`${device} +Demo Phone +locked: Unlock`));
  });

  test('a crash is named, and the log is kept', async () => {
    const rig = await suite.plug();
    const { cwd, running, report } = await waitInVain(rig, '1');
    rig.logcat('E AndroidRuntime: Process: com.example.shop, PID: 7', 'E AndroidRuntime: java.lang.Error: boom');
    expect((await running).exit).toBe(1);
    expect(JSON.stringify(report())).toContain('com.example.shop crashed: java.lang.Error: boom');
    expect(readdirSync(cwd, { recursive: true }).filter((file) => file.endsWith('.log'))).toHaveLength(1);
  });

  test('an unplugged phone is a device error, with the report written', async () => {
    const rig = await suite.plug();
    const { running, report } = await waitInVain(rig, '100');
    rig.unplug();
    expect(await running).toMatchObject({ exit: 3, stdout: expect.stringContaining('was disconnected') });
    expect(report().status).toBe('error');
  });
});
