import { readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { NO_ADB } from '../../rigs/android/index.ts';
import { mirroir } from '../../rigs/cli.ts';
import { androidProject, DEMO_ON } from '../../rigs/demo-devices.ts';
import { eventually, useAdbServer } from './connected.ts';

describe.skipIf(NO_ADB)('Android through the command line', () => {
  const suite = useAdbServer();

  /** Starts a scenario that launches an app and then waits for text that never shows. */
  async function waitInVain(rig, seconds) {
    const project = androidProject(rig);
    project.write('wait.yaml', 'launch: Shop', 'wait_for: Never');
    const running = project.run('test', 'wait.yaml', '--timeout', seconds, '--json', 'report.json');
    await eventually(() => rig.calls.some(([name]) => name === 'am')).toBe(true);
    return { ...project, running };
  }

  test('a scenario passes live and compiled', async () => {
    const { write, passLiveAndCompiled } = await DEMO_ON.android({ server: suite.server });
    await passLiveAndCompiled(write('short.yaml', 'launch: Settings', 'tap: General', 'assert_visible: About'));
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
    const { cwd, running, results } = await waitInVain(rig, '1');
    rig.logcat('E AndroidRuntime: Process: com.example.shop, PID: 7', 'E AndroidRuntime: java.lang.Error: boom');
    expect((await running).exit).toBe(1);
    expect(JSON.stringify(results())).toContain('com.example.shop crashed: java.lang.Error: boom');
    expect(readdirSync(cwd, { recursive: true }).filter((file) => file.endsWith('.log'))).toHaveLength(1);
  });

  test('an unplugged phone is a device error, with the report written', async () => {
    const rig = await suite.plug();
    const { running, results } = await waitInVain(rig, '100');
    rig.unplug();
    expect(await running).toMatchObject({ exit: 3, stdout: expect.stringContaining('was disconnected') });
    expect(results()[0].status).toBe('error');
  });
});
