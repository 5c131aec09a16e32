import { expect, onTestFinished, test } from 'vitest';
import { scratch } from '../rigs/context.ts';
import { demoProject, demoScenarios } from '../rigs/demo-project.ts';
import { startWda } from '../rigs/wda/server.ts';
import { SIMULATOR, toolbox } from '../rigs/wda/tools.ts';

async function start(state = {}) {
  const wda = await startWda(state);
  onTestFinished(wda.close);
  return wda;
}

async function simulator(state = {}) {
  const wda = await start({ isSimulator: true, name: SIMULATOR.name, ...state });
  const { env } = toolbox(scratch(), { fake: ['xcrun', 'plutil'], simulators: [SIMULATOR], apps: await wda.apps() });
  return demoProject({ type: 'ios', address: SIMULATOR.udid }, { env: { ...env, MIRROIR_WDA_PORT: `${wda.port}` } });
}

async function phone(options = {}, state = {}) {
  const wda = await start(state);
  return { wda, ...demoProject({ type: 'ios', address: wda.url, ...options }, { env: { PATH: scratch() } }) };
}

test.each(demoScenarios())('%s passes on a simulator, live and compiled', async (file) => {
  expect(await (await simulator()).passLiveAndCompiled(file)).toMatchObject({ ocrCalls: 0 });
});

test.each(demoScenarios())('%s passes on a phone with a slow stream and no app list, live and compiled', async (file) => {
  expect(await (await phone({ streamLagMs: 400 }, { lagMs: 300, scale: 3 })).passLiveAndCompiled(file)).toMatchObject({
    ocrCalls: 0,
  });
});

test('a scenario passes on screenshots alone', async () => {
  expect(await (await phone({}, { video: 'off' })).passLiveAndCompiled('settings.yaml')).toMatchObject({ ocrCalls: 0 });
});

test('a booted simulator is among the devices', async () => {
  const { stdout } = await (await simulator()).run('devices');
  expect(stdout).toMatch(new RegExp(`ios:${SIMULATOR.udid}.*iPhone 16`));
});

test("the phone's own screens and gestures work as steps", async () => {
  const { write, passTest } = await phone();
  write(
    'system.yaml',
    'set_network: wifi_off',
    'launch: Shop',
    'assert_app: Shop',
    'reset_app: Shop',
    'launch: Settings',
    'rotate: landscape',
    'scroll_to: General',
    'tap: General',
    'wait_for: About',
    'rotate: portrait',
    'back',
    'wait_for: Airplane Mode',
    'spotlight',
    'type: Régl',
    'wait_for: Top Hit',
    'clear_text',
    'assert_not_visible: Top Hit',
    'open_url: shop://main',
    'wait_for: Canvas Backpack',
  );
  await passTest('system.yaml');
});

test('losing WebDriverAgent ends the run as a device fault', async () => {
  const { wda, write, run } = await phone();
  write('wait.yaml', 'launch: Settings', 'wait_for: Never');
  const running = run('test', 'wait.yaml', '--timeout', '100');
  await expect.poll(() => wda.bodiesOf('POST /wda/apps/launch').length, { timeout: 60_000 }).toBe(1);
  wda.stop();
  expect(await running).toMatchObject({ exit: 3, stdout: expect.stringContaining('no longer answers') });
});
