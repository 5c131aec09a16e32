import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { inspect } from 'node:util';
import { describe, expect, onTestFinished, test } from 'vitest';
import { MirroirError } from '../../../src/core/errors.ts';
import { packageFile } from '../../../src/core/package-files.ts';
import { Progress } from '../../../src/core/progress.ts';
import definition from '../../../src/drivers/appium/index.ts';
import { startCloud } from '../../rigs/appium/cloud.ts';
import { driverContext, scratch } from '../../rigs/context.ts';

const progress = new Progress();
const eventually = (read) => expect.poll(read, { timeout: 30_000 });
const ANDROID = { platformName: 'Android', 'appium:automationName': 'UiAutomator2' };
const IOS = { platformName: 'iOS', 'appium:automationName': 'XCUITest' };
const TAP = { kind: 'tap', at: { x: 0.5, y: 0.25 } };

const targetAt = (address, options = {}) => ({
  name: 'cloud',
  driver: 'appium',
  address,
  options: { capabilities: ANDROID, ...options },
});

async function start(options = {}) {
  const cloud = await startCloud(options);
  onTestFinished(cloud.close);
  return cloud;
}
async function connect(cloud, options = {}, context = driverContext()) {
  const driver = await definition.connect(progress, targetAt(cloud.url, options), context);
  onTestFinished(() => driver.close(progress));
  return driver;
}
const refuse =
  (...error) =>
  () =>
    Promise.reject(error);
const firstMove = (cloud) => cloud.bodiesOf('POST /actions')[0].actions[0].actions[0];

describe('a billed session', () => {
  test('sends its credentials with every call, and is deleted once', async () => {
    const cloud = await start({ login: 'ci:s3cret' });
    const context = driverContext({ env: { GRID_KEY: 's3cret' } });
    const driver = await connect(cloud, { user: 'ci', key: '${GRID_KEY}' }, context);
    expect(await driver.capture(progress)).toMatchObject({ width: 600, height: 1200 });
    expect(cloud.bodiesOf('POST /session')[0].capabilities.alwaysMatch).toEqual({ ...ANDROID, 'appium:newCommandTimeout': 300 });
    await Promise.all([driver.close(progress), driver.close(progress)]);
    expect([cloud.sessions.size, cloud.bodiesOf('DELETE').length, context.secrets[0]]).toEqual([0, 1, 's3cret']);
  });

  test('is deleted after mirroir is killed', async () => {
    const cloud = await start();
    const built = (file) => JSON.stringify(pathToFileURL(packageFile(`dist/${file}`)));
    const program = `
      const [{ default: { connect } }, { Progress }] = await Promise.all([import(${built('drivers/appium/index.js')}), import(${built('core/progress.js')})]);
      await connect(new Progress(), ${JSON.stringify(targetAt(cloud.url))}, { env: process.env, settings: {}, addSecret() {} });
      console.log('connected');`;
    const child = spawn(process.execPath, ['--input-type=module', '-e', program]);
    await once(child.stdout, 'data');
    expect(cloud.sessions.size).toBe(1);
    child.kill('SIGKILL');
    await eventually(() => cloud.sessions.size).toBe(0);
  });

  test('is deleted when it starts only after an interruption', async () => {
    const controller = new AbortController();
    let admit;
    const queued = () => {
      controller.abort(new MirroirError('interrupted', 'Interrupted'));
      return new Promise((resolve) => {
        admit = resolve;
      });
    };
    const cloud = await start({ answers: { 'POST /session': queued } });
    const connecting = definition.connect(new Progress({ signal: controller.signal }), targetAt(cloud.url), driverContext());
    await expect(connecting).rejects.toMatchObject({ code: 'interrupted' });
    admit();
    await eventually(() => cloud.bodiesOf('DELETE').length).toBe(1);
  });

  test("is asked for once, and a refusal is told in the server's words", async () => {
    const cloud = await start({ answers: { 'POST /session': refuse(500, 'session not created', 'No device matches\nStack') } });
    await expect(connect(cloud)).rejects.toMatchObject({
      code: 'setup',
      message: `${cloud.url} gave no session: No device matches`,
    });
    expect(cloud.bodiesOf('POST /session')).toHaveLength(1);
  });

  test('that cannot be deleted is reported', async () => {
    const cloud = await start({ answers: { DELETE: refuse(500, 'unknown error', 'Busy') } });
    const context = driverContext();
    await (await connect(cloud, {}, context)).close(progress);
    expect(context.notices).toEqual([expect.stringContaining('may still be open')]);
  });
});

test('input is never sent twice, typed text is never quoted, an abort reaches the socket, and a lost session says so', async () => {
  const cloud = await start();
  const driver = await connect(cloud);
  for (const answer of [refuse(503, 'unknown error', 'Try again'), (_, request) => void request.socket.destroy()]) {
    cloud.answers['POST /actions'] = answer;
    await expect(driver.touch(progress, TAP)).rejects.toMatchObject({ code: 'device_error' });
  }
  expect(cloud.bodiesOf('POST /actions')).toHaveLength(2);

  cloud.answers.type = refuse(500, 'unknown error', 'Cannot type hünter2');
  expect(inspect(await driver.type(progress, 'hünter2').catch((error) => error), { depth: 9 })).toMatch(
    /^(?!.*hünter2).*Tap a text field/s,
  );

  const controller = new AbortController();
  let hungUp;
  cloud.answers['GET /source'] = (_, request) => {
    hungUp = once(request.socket, 'close');
    controller.abort(new MirroirError('interrupted', 'Interrupted'));
    return hungUp;
  };
  await expect(driver.uiDump(new Progress({ signal: controller.signal }))).rejects.toMatchObject({ code: 'interrupted' });
  await hungUp;

  cloud.sessions.clear();
  await expect(driver.capture(progress)).rejects.toMatchObject({ code: 'device_lost' });
});

test('UiAutomator2 gets pixels, key codes and package names', async () => {
  const answers = { getCurrentPackage: () => 'com.acme.shop', 'POST /appium/stop_recording_screen': () => btoa('video') };
  const cloud = await start({ answers });
  const driver = await connect(cloud, { capabilities: { ...ANDROID, browserName: 'Chrome' }, apps: { Shop: 'com.acme.shop' } });
  expect(cloud.calls.slice(1)).toEqual([
    ['POST /context', { name: 'NATIVE_APP' }],
    ['POST /appium/settings', { settings: { waitForIdleTimeout: 0 } }],
  ]);
  await driver.touch(progress, TAP);
  expect(firstMove(cloud)).toMatchObject({ x: 300, y: 300 });
  cloud.calls.length = 0;
  await driver.key(progress, { key: 'a', modifiers: ['command'] });
  await driver.back(progress);
  await driver.type(progress, '日本語');
  for (const step of ['launch', 'resetApp', 'clearState']) await driver[step](progress, 'shop');
  await driver.grantPermission(progress, 'Shop', 'camera');
  await driver.openUrl(progress, 'shop://cart');
  await driver.setNetwork(progress, 'wifi_off');
  await driver.rotate(progress, 'landscape');
  const appId = 'com.acme.shop';
  expect(cloud.calls).toEqual([
    ['pressKey', { keycode: 29, metastate: 0x1000 }],
    ['pressKey', { keycode: 4 }],
    ['type', { text: '日本語' }],
    ...['activateApp', 'terminateApp', 'clearApp'].map((name) => [name, { appId }]),
    ['changePermissions', { permissions: ['android.permission.CAMERA'], appPackage: appId, action: 'grant' }],
    ['deepLink', { url: 'shop://cart' }],
    ['setConnectivity', { wifi: false }],
    ['POST /rotation', { x: 0, y: 0, z: 90 }],
  ]);
  expect(await driver.currentApp(progress)).toEqual({ id: appId, name: 'Shop' });
  await expect(driver.resetApp(progress, 'Bank')).rejects.toMatchObject({ hint: expect.stringContaining('"apps"') });
  cloud.answers.listApps = () => ({ 'com.google.android.calendar': {}, 'com.android.providers.calendar': {} });
  expect(await driver.resolveApp(progress, 'Calendar')).toEqual({ id: 'com.google.android.calendar', name: 'Calendar' });
  cloud.answers.listApps = refuse(405, 'unknown method', 'Unsupported execute method');
  const touched = [];
  await driver.launch(progress, 'Bank', {
    act: (input) => input(progress),
    isVisible: () => true,
    tap: (label) => touched.push(label),
  });
  expect([cloud.calls.at(-1), touched]).toEqual([['pressKey', { keycode: 3 }], ['Bank']]);
  const file = join(scratch(), 'run.mp4');
  await (await driver.recordVideo(progress, file))(progress);
  expect(readFileSync(file, 'utf8')).toBe('video');
  expect(definition.capabilities).toEqual(
    expect.arrayContaining(Object.keys(driver).filter((key) => !/^(platform|capture|touch|key|type|close)$/.test(key))),
  );
});

test('XCUITest gets points, whole characters and bundle ids', async () => {
  const cloud = await start({ answers: { listApps: () => ({ 'com.acme.shop': { CFBundleDisplayName: 'Shop' } }) } });
  const driver = await connect(cloud, { capabilities: IOS });
  expect(cloud.bodiesOf('POST /appium/settings')).toEqual([{ settings: { waitForIdleTimeout: 0, animationCoolOffTimeout: 0 } }]);
  await driver.touch(progress, TAP);
  expect(firstMove(cloud)).toMatchObject({ x: 150, y: 150 });
  await driver.type(progress, 'a👍🏽');
  expect(cloud.bodiesOf('POST /actions')[1].actions[0].actions.map(({ value }) => value)).toEqual(['a', 'a', '👍🏽', '👍🏽']);
  cloud.calls.length = 0;
  await driver.launch(progress, 'Shop');
  await driver.resetApp(progress, 'Settings');
  await driver.home(progress);
  await driver.key(progress, { key: 'l', modifiers: ['command'] });
  await driver.grantPermission(progress, 'Shop', 'Camera');
  await driver.rotate(progress, 'landscape');
  expect(cloud.calls).toEqual([
    ['listApps', { applicationType: 'User' }],
    ['launchApp', { bundleId: 'com.acme.shop' }],
    ['terminateApp', { bundleId: 'com.apple.Preferences' }],
    ['pressButton', { name: 'home' }],
    ['keys', { keys: [{ key: 'l', modifierFlags: 16 }] }],
    ['setPermission', { bundleId: 'com.acme.shop', access: { camera: 'yes' } }],
    ['POST /orientation', { orientation: 'LANDSCAPE' }],
  ]);
});

test('doctor notices each thing that breaks, and opens no session', async () => {
  const cloud = await start({ login: 'ci:s3cret' });
  const good = { user: 'ci', key: 's3cret' };
  const look = async (...targets) => {
    const results = await Promise.all(definition.checks.map(({ run }) => run(progress, { ...driverContext(), targets })));
    return results.map(({ status, message }) => `${status}: ${message}`).join('\n');
  };
  expect(await look()).toMatch(/^skip.*\nskip/);
  expect(await look(targetAt(cloud.url, good))).toMatch(/^pass.*\npass/);
  expect(await look(targetAt(cloud.url, { ...good, capabilities: {} }))).toMatch(/^warn.*platformName/);
  expect(await look(targetAt(cloud.url, { key: '${MIRROIR_UNSET_KEY}' }))).toMatch(/^fail.*MIRROIR_UNSET_KEY/);
  expect(await look(targetAt(cloud.url, good), targetAt(cloud.url))).toMatch(/\nfail.*refuses the credentials/);
  expect(await look(targetAt(cloud.url.replace('/wd/hub', ''), good))).toMatch(/\nfail.*not a WebDriver server/);
  cloud.answers['GET /status'] = () => ({ ready: false, message: 'Selenium Grid not ready.' });
  expect(await look(targetAt(cloud.url, good))).toMatch(/\nwarn.*not ready/);
  cloud.close();
  expect(await look(targetAt(cloud.url, good))).toMatch(/\nfail.*does not answer/);
  expect(cloud.bodiesOf('POST /session')).toEqual([]);
});
