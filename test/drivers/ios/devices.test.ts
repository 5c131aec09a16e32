import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { findProgram } from '../../../src/core/programs.ts';
import { Progress } from '../../../src/core/progress.ts';
import definition from '../../../src/drivers/ios/index.ts';
import { scratch } from '../../rigs/context.ts';
import { openPhone } from '../../rigs/phone.ts';
import { connectIos, iosContext, iosTarget } from '../../rigs/wda/connect.ts';
import { startWda } from '../../rigs/wda/server.ts';
import { PHONE_UDID, SIMULATOR, startStranger, startUsbmuxd, toolbox } from '../../rigs/wda/tools.ts';

const progress = new Progress();
const OTHER = { udid: '5A1B2C3D-1111-4000-8000-0123456789AB', name: 'iPad Air' };
const lacksIproxy = !process.env.CI && !['iproxy', 'idevice_id'].every((name) => findProgram([name], process.env));
const containing = (text) => expect.stringContaining(text);

let phone;
beforeAll(async () => {
  phone = await openPhone({ scale: 1 });
});
afterAll(() => phone.close());

function closing(server) {
  onTestFinished(server.close);
  return server;
}

/** A computer with these tools, whose default WebDriverAgent port is the stand-in's. */
async function computer(tools = {}, state = {}) {
  const wda = closing(await startWda({ phone, ...state }));
  const box = toolbox(scratch(), { apps: await wda.apps(), ...tools });
  return { wda, ...box, context: iosContext({ ...box.env, MIRROIR_WDA_PORT: `${wda.port}` }) };
}
const mac = (simulators = [SIMULATOR, OTHER]) =>
  computer({ fake: ['xcrun', 'plutil'], simulators }, { isSimulator: true, name: SIMULATOR.name });

const check = (id, context, ...targets) =>
  definition.checks.find((each) => each.id === id).run(progress, { ...context, targets });

describe('simulators', () => {
  test('are listed, with how to start a missing WebDriverAgent', async () => {
    const { context } = await mac();
    expect(await definition.discover(progress, context)).toEqual([
      { device: `ios:${SIMULATOR.udid}`, description: 'iPhone 16, iOS 18.2 simulator' },
      expect.objectContaining({
        device: `ios:${OTHER.udid}`,
        problem: { state: 'no WebDriverAgent', hint: containing(`id=${OTHER.udid}`) },
      }),
    ]);
  });

  test('have one identity however they are named, and finding it starts no session', async () => {
    const { wda, context } = await mac();
    const names = [undefined, SIMULATOR.udid.toLowerCase(), wda.url].map((address) =>
      definition.identify(progress, iosTarget(address), context),
    );
    expect(new Set(await Promise.all(names))).toEqual(new Set([`ios-${SIMULATOR.udid}`]));
    expect(wda.bodiesOf('POST /session')).toEqual([]);
  });

  test("one simulator's WebDriverAgent is not taken for another's", async () => {
    const { context } = await mac();
    await expect(connectIos(OTHER.udid, {}, context)).rejects.toThrow('runs on "iPhone 16", not on the simulator');
  });

  test('simctl is left out when two simulators share the name', async () => {
    const { context } = await mac([SIMULATOR, { ...OTHER, name: SIMULATOR.name }]);
    expect((await connectIos(undefined, { stream: false }, context)).clearState).toBeUndefined();
  });

  test('a broken simctl is named, but does not stand in the way of a URL', async () => {
    const { wda, context, folder } = await mac();
    writeFileSync(join(folder, 'xcrun'), '#!/bin/sh\necho Agree to the licence first');
    await expect(connectIos(SIMULATOR.udid, {}, context)).rejects.toThrow('Agree to the licence first');
    expect((await connectIos(wda.url, { stream: false }, context)).platform).toBe('ios');
  });

  test('gain app names, reinstalling, permissions, shaking and video', async () => {
    const { wda, context, log, folder } = await mac();
    const driver = await connectIos(SIMULATOR.udid, { stream: false }, context);
    expect(definition.capabilities).toEqual(expect.arrayContaining(['listApps', 'clearState', 'recordVideo']));
    await driver.launch(progress, 'Shop');
    expect(wda.bodiesOf('POST /wda/apps/launch')[0].bundleId).toBe('dev.mirroir.shop');
    await driver.clearState(progress, 'Shop');
    await driver.grantPermission(progress, 'Shop', 'Photos');
    await driver.shake(progress);
    expect(
      log()
        .slice(-4)
        .map((line) => line.replace(`xcrun simctl `, '').replace(SIMULATOR.udid, 'U')),
    ).toEqual([
      'uninstall U dev.mirroir.shop',
      expect.stringMatching(/^install U .*Installed\.app$/),
      'privacy U grant photos dev.mirroir.shop',
      'spawn U notifyutil -p com.apple.UIKit.SimulatorShake',
    ]);
    expect(existsSync(join(folder, 'Installed.app/Info.plist'))).toBe(true);

    const [stopped, forgotten] = ['a.mp4', 'b.mp4'].map((name) => join(folder, name));
    await (await driver.recordVideo(progress, stopped))(progress);
    await driver.recordVideo(progress, forgotten);
    await expect(driver.grantPermission(progress, 'Shop', 'camera')).rejects.toThrow('cannot grant "camera"');
    await expect(driver.clearState(progress, 'Settings')).rejects.toThrow('part of iOS');
    await expect(driver.installApp(progress, folder)).rejects.toThrow('Missing bundle ID');
    await driver.close(progress);
    expect([stopped, forgotten].map((file) => readFileSync(file, 'utf8'))).toEqual(['finished', 'finished']);
  });
});

describe('phones', () => {
  test.skipIf(lacksIproxy)('are found and reached through the real libimobiledevice tools', async () => {
    const { wda, context } = await computer({ real: ['iproxy', 'idevice_id'] });
    Object.assign(context.env, closing(await startUsbmuxd(scratch(), [wda.port, wda.port + 1000])).env);
    expect(await definition.discover(progress, context)).toEqual([
      { device: `ios:${PHONE_UDID}`, description: containing('USB') },
    ]);
    expect(await check('ios-usb', context)).toMatchObject({ status: 'pass' });
    expect(await definition.identify(progress, iosTarget(PHONE_UDID), context)).toBe(`ios-${wda.state.uuid}`);
    const driver = await connectIos(PHONE_UDID, {}, context);
    expect([typeof driver.nextFrame, context.notices]).toEqual(['function', []]);
    // iproxy 2.0 loses a few in a hundred connections that follow each other quickly.
    for (let i = 0; i < 100; i++) await driver.key(progress, { key: 'volume_up', modifiers: [] });
    expect(wda.bodiesOf('POST /wda/pressButton')).toHaveLength(100);
    await expect(connectIos(PHONE_UDID, { wdaPort: wda.port + 1 }, context)).rejects.toMatchObject({
      hint: containing('ios runwda'),
    });
  });

  test('go-ios forwards, names and installs apps, and is stopped on closing', async () => {
    const { context, log } = await computer({ fake: ['ios'], phones: [PHONE_UDID] });
    const driver = await connectIos(PHONE_UDID, {}, context);
    expect(context.notices).toEqual([containing('whole network')]);
    expect(await driver.resolveApp(progress, 'réglages')).toEqual({ id: 'dev.mirroir.reglages', name: 'Réglages' });
    await driver.installApp(progress, '/apps/my app.ipa');
    expect(log().at(-1)).toBe(`ios install --path=/apps/my app.ipa --udid=${PHONE_UDID}`);
    await driver.close(progress);
    const [, port] = /^ios forward (\d+)/m.exec(log().join('\n'));
    await expect(fetch(`http://127.0.0.1:${port}/status`)).rejects.toMatchObject({ cause: { code: 'ECONNREFUSED' } });
    expect(await check('ios-usb', context)).toMatchObject({ status: 'warn', hint: containing('iproxy') });
  });

  test('two phones need a choice', async () => {
    const { wda, context } = await computer({ fake: ['ios'], phones: [PHONE_UDID, 'a'.repeat(40)] });
    wda.stop();
    await expect(connectIos(undefined, {}, context)).rejects.toMatchObject({
      code: 'bad_input',
      hint: containing(`ios:${PHONE_UDID}`),
    });
  });

  test('without tools nothing is listed, and the error gives the commands', async () => {
    const { wda, context } = await computer();
    expect([await definition.discover(progress, context), wda.calls]).toEqual([[], []]);
    wda.stop();
    const hint = containing(`iproxy -u UDID ${wda.port}:${wda.port} ${wda.port + 1000}:${wda.port + 1000}`);
    await expect(connectIos(undefined, {}, context)).rejects.toMatchObject({ code: 'setup', hint });
    await expect(connectIos(PHONE_UDID, {}, context)).rejects.toThrow('No booted simulator or USB phone');
  });

  test('a bad address, and a server that is not WebDriverAgent, are named as such', async () => {
    await expect(connectIos('my-phone')).rejects.toMatchObject({ code: 'bad_input' });
    const stranger = closing(await startStranger((_, response) => response.end('{"value":{"ready":true}}')));
    await expect(connectIos(stranger.url)).rejects.toThrow('another kind of server');
  });
});

describe('doctor', () => {
  const statuses = async (context, ...targets) => {
    const results = await Promise.all(definition.checks.map(({ id }) => check(id, context, ...targets)));
    return results.map(({ status }) => status).join(' ');
  };

  test('skips everything where there is nothing', async () => {
    expect(await statuses((await computer()).context)).toBe('skip skip skip');
  });

  test('notices each thing that breaks, and sends no input', async () => {
    const { wda, context } = await computer();
    const target = iosTarget(wda.url);
    expect(await statuses(context, target)).toBe('skip pass pass');
    wda.state.video = 'off';
    expect(await statuses(context, target)).toBe('skip pass warn');
    wda.state.locked = true;
    expect(await check('ios-wda', context, target)).toMatchObject({ status: 'fail', message: 'Test iPhone is locked' });
    expect(wda.calls.filter(({ route }) => !route.startsWith('GET'))).toEqual([]);
    wda.stop();
    expect(await statuses(context, target)).toBe('skip fail skip');
  });

  test('only warns about a simulator that nobody named', async () => {
    const { wda, context } = await mac([SIMULATOR]);
    wda.stop();
    expect(await check('ios-wda', context)).toMatchObject({ status: 'warn', hint: containing('xcodebuild test') });
  });
});
