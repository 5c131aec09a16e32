import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { Progress } from '../../../src/core/progress.ts';
import { DEMO_PHONE, openPhone, PROBE } from '../../rigs/phone.ts';
import { connectIos, iosContext } from '../../rigs/wda/connect.ts';
import { startWda } from '../../rigs/wda/server.ts';

const progress = new Progress();
const eventually = (read) => expect.poll(read, { timeout: 20_000 });
const TAP = { kind: 'tap', at: { x: 0.25, y: 0.75 } };
const NO_STREAM = { stream: false };

let phone;
beforeAll(async () => {
  phone = await openPhone({ url: PROBE, scale: 1.5 });
});
afterAll(() => phone.close());

async function start(state = {}) {
  const wda = await startWda({ phone, ...state });
  onTestFinished(wda.close);
  return wda;
}
const report = () => phone.page.evaluate(() => window.report());
const screenshots = (wda) => wda.bodiesOf('GET /screenshot').length;
const isGreen = ({ data, width, height, channels }) => data[(Math.floor(height * 0.9) * width + 9) * channels + 1] > 127;

/** Captures until a frame comes from the stream. */
const streamsAgain = (wda, driver) =>
  eventually(async () => {
    const before = screenshots(wda);
    await driver.capture(progress);
    return screenshots(wda) - before;
  }).toBe(0);

describe('on the probe', () => {
  beforeEach(async () => {
    await phone.resize({ width: 390, height: 844 });
    await phone.page.goto(PROBE);
    await eventually(() => phone.screenshot().then(Boolean)).toBe(true);
  });

  test('opens a session with no app and no idle waits, and leaves WebDriverAgent as it was', async () => {
    const wda = await start();
    const driver = await connectIos(wda.url, { alerts: 'accept' });
    expect(wda.state.capabilities).toEqual({ defaultAlertAction: 'accept' });
    expect(wda.settings).toMatchObject({ waitForIdleTimeout: 0, animationCoolOffTimeout: 0, mjpegServerFramerate: 30 });
    await driver.rotate(progress, 'landscape');
    await driver.close(progress);
    expect(wda.state).toMatchObject({ session: undefined, orientation: 'PORTRAIT' });
    expect(wda.settings).toMatchObject({ mjpegServerFramerate: 10, mjpegServerScreenshotQuality: 25 });
    await eventually(() => wda.video.clients.size).toBe(0);
  });

  test('a lagging frame is never dated after the tap that it does not show', async () => {
    const wda = await start({ lagMs: 300 });
    const driver = await connectIos(wda.url, { streamLagMs: 1500 });
    await streamsAgain(wda, driver);
    await driver.touch(progress, TAP);
    const tapped = progress.now();
    let frame;
    await eventually(async () => {
      frame = await driver.capture(progress);
      return frame.at >= tapped;
    }).toBe(true);
    expect(isGreen(frame)).toBe(true);
  });

  test('a stalled stream gives way to screenshots, and never undoes what a `fresh` one showed', async () => {
    const wda = await start();
    const driver = await connectIos(wda.url);
    wda.state.video = 'stalled';
    await driver.touch(progress, TAP);
    expect(isGreen(await driver.capture(progress, { fresh: true }))).toBe(true);
    expect(isGreen(await driver.capture(progress))).toBe(true);
    await driver.touch(progress, TAP);
    await eventually(async () => isGreen(await driver.capture(progress))).toBe(false);
  });

  test('after a restart it taps once, restores its settings and streams again', async () => {
    const wda = await start();
    const driver = await connectIos(wda.url);
    wda.restart();
    await driver.touch(progress, TAP);
    expect((await report()).strokes).toHaveLength(1);
    expect(wda.settings).toMatchObject({ waitForIdleTimeout: 0, mjpegServerScreenshotQuality: 70 });
    await streamsAgain(wda, driver);
  });

  test('a tap whose answer is lost is not sent again', async () => {
    const wda = await start({ cut: 'POST /actions' });
    const driver = await connectIos(wda.url, NO_STREAM);
    await expect(driver.touch(progress, TAP)).rejects.toMatchObject({
      code: 'device_error',
      hint: expect.stringContaining('not sent again'),
    });
    expect((await report()).strokes).toHaveLength(1);
  });

  test("once WebDriverAgent is gone, the stream's last frame no longer stands for the screen", async () => {
    const wda = await start();
    const driver = await connectIos(wda.url);
    wda.stop();
    await eventually(() => driver.capture(progress).then(Boolean, ({ code }) => code)).toBe('device_lost');
  });

  test('without a video port it takes screenshots, and says so', async () => {
    const wda = await start({ video: 'off' });
    const context = iosContext();
    const driver = await connectIos(wda.url, {}, context);
    expect(driver.nextFrame).toBeUndefined();
    expect(context.notices).toEqual([expect.stringContaining(`No video on port ${wda.port + 1000}`)]);
    expect(await driver.capture(progress)).toMatchObject({ width: 585, height: 1266 });
  });

  test.each([
    ['twice', false],
    ['once', true],
  ])('uses the stream of a WebDriverAgent that applies the scaling factor %s', async (_, scalesOnce) => {
    const wda = await start({ scalesOnce });
    const context = iosContext();
    const driver = await connectIos(wda.url, {}, context);
    expect([driver.nextFrame, context.notices]).toEqual([expect.any(Function), []]);
  });

  test("another phone's stream is refused, even when it shows the same picture", async () => {
    const [wda, other] = [await start(), await start()];
    const context = iosContext();
    const driver = await connectIos(wda.url, { mjpegPort: other.port + 1000 }, context);
    expect([driver.nextFrame, context.notices]).toEqual([undefined, [expect.stringContaining('does not show this device')]]);
    expect(wda.settings.mjpegScalingFactor).toBe(100);
  });

  test.each([
    ['an upright stream', false],
    ['a stream that stays sideways', true],
  ])('frames and taps follow a turn, with %s', async (_, neverUpright) => {
    const wda = await start({ neverUpright });
    const driver = await connectIos(wda.url);
    await driver.touch(progress, TAP);
    await driver.rotate(progress, 'landscape');
    const turned = progress.now();
    await eventually(async () => {
      const frame = await driver.capture(progress);
      expect.soft(frame.width).toBe(1266);
      return frame.at - turned;
    }).toBeGreaterThan(400);
    await driver.touch(progress, TAP);
    const [, [down]] = (await report()).strokes;
    expect([down.x, down.y]).toEqual([expect.closeTo(0.25), expect.closeTo(0.75)]);
  });

  test('follows a turn that the app makes by itself', async () => {
    const wda = await start();
    const driver = await connectIos(wda.url);
    await driver.touch(progress, TAP);
    await wda.phone.resize({ width: 844, height: 390 });
    await eventually(async () => (await driver.capture(progress)).width).toBe(1266);
    await driver.touch(progress, TAP);
    expect(wda.bodiesOf('POST /actions')[1].actions[0].actions[0]).toMatchObject({ x: 211, y: 293 });
  });

  test('does not touch a window of another shape than the frame', async () => {
    const wda = await start({ window: { width: 844, height: 390 } });
    const driver = await connectIos(wda.url, NO_STREAM);
    await expect(driver.touch(progress, TAP)).rejects.toThrow('nothing was touched');
    expect(wda.bodiesOf('POST /actions')).toEqual([]);
  });

  test('refused text is not quoted, and a field can be cleared', async () => {
    const wda = await start();
    const driver = await connectIos(wda.url, NO_STREAM, iosContext({}, { keystrokeDelayUs: 50_000 }));
    const error = await driver.type(progress, 'hunter2').catch((error) => error);
    expect(error).toMatchObject({ code: 'step_failed', message: expect.not.stringContaining('hunter2'), cause: undefined });
    await phone.page.focus('#field');
    await driver.type(progress, 'hunter2');
    expect(wda.bodiesOf('POST /wda/keys')[1].frequency).toBe(20);
    await driver.clearText(progress);
    expect((await report()).text).toBe('');
  });

  test('presses hardware keys and buttons', async () => {
    const wda = await start();
    const driver = await connectIos(wda.url, NO_STREAM);
    for (const key of ['left', 'escape', 'volume_up', 'power']) await driver.key(progress, { key, modifiers: [] });
    await driver.key(progress, { key: 'j', modifiers: ['command'] });
    expect((await report()).keys).toEqual(['ArrowLeft', 'Escape', 'Meta', 'j']);
    expect([wda.bodiesOf('POST /wda/pressButton'), wda.state.locked]).toEqual([[{ name: 'volumeUp' }], true]);
  });

  test('wakes a sleeping phone, and names a passcode as the obstacle', async () => {
    const wda = await start({ locked: true });
    await connectIos(wda.url, NO_STREAM);
    expect(wda.state.locked).toBe(false);
    const guarded = await start({ locked: true, passcode: true });
    await expect(connectIos(guarded.url)).rejects.toMatchObject({ code: 'setup', message: 'Test iPhone is locked' });
  });
});

describe('on the demo phone', () => {
  const showsText = (text) => phone.page.evaluate((text) => document.body.textContent.includes(text), text);
  const hands = {
    async act(input) {
      await input(progress);
      await phone.page.waitForFunction(() => document.getAnimations().every(({ playState }) => playState !== 'running'));
      return { changed: true };
    },
    isVisible: showsText,
  };
  const front = async (driver) => (await driver.currentApp(progress)).id;
  beforeEach(() => phone.page.goto(DEMO_PHONE));

  test("launches Apple's apps and bundle ids directly, and other names through Spotlight", async () => {
    const wda = await start();
    const driver = await connectIos(wda.url, { ...NO_STREAM, apps: { Store: 'dev.mirroir.shop' } });
    for (const app of ['settings', 'dev.mirroir.login', 'Store']) await driver.launch(progress, app, hands);
    const launched = wda.bodiesOf('POST /wda/apps/launch').map(({ bundleId }) => bundleId);
    expect(launched).toEqual(['com.apple.Preferences', 'dev.mirroir.login', 'dev.mirroir.shop']);
    await driver.launch(progress, 'Playground', hands);
    expect(await driver.currentApp(progress)).toEqual({ id: 'dev.mirroir.playground', name: 'Playground' });
    await expect(driver.launch(progress, 'com.acme.none', hands)).rejects.toMatchObject({ code: 'step_failed' });
  });

  test('quits an app that only Spotlight can name', async () => {
    const wda = await start();
    const driver = await connectIos(wda.url, NO_STREAM);
    await driver.resetApp(progress, 'Shop', hands);
    expect(wda.bodiesOf('POST /wda/apps/terminate')).toEqual([{ bundleId: 'dev.mirroir.shop' }]);
  });

  test('opens links, goes back and home, and shows the switcher', async () => {
    const driver = await connectIos((await start()).url, NO_STREAM);
    await driver.openUrl(progress, 'shop://main');
    expect(await driver.uiDump(progress)).toContain('name="Shop"');
    await driver.back(progress);
    await eventually(() => front(driver)).toBe('com.apple.springboard');
    await driver.openUrl(progress, 'https://example.com');
    expect(await front(driver)).toBe('com.apple.mobilesafari');
    await driver.home(progress);
    expect(await front(driver)).toBe('com.apple.springboard');
    await driver.appSwitcher(progress);
    expect(await phone.page.locator('.switcher').count()).toBe(1);
  });
});
