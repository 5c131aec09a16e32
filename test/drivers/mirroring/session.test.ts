import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { Progress } from '../../../src/core/progress.ts';
import definition from '../../../src/drivers/mirroring/index.ts';
import { driverContext } from '../../rigs/context.ts';
import { check, connect, impatient } from '../../rigs/desktop/connect.ts';
import { lacksCompiler, MIRRORING, openMac, TERMINAL } from '../../rigs/desktop/mac.ts';
import { eventually, lacksDesktop, openDesktop } from '../../rigs/desktop/x11.ts';

const progress = new Progress();
const PAUSED = ['AXImage', 'AXStaticText', 'AXButton'];
const LOCKED = ['AXStaticText', 'AXButton', 'AXTextField'];
const UP = { from: { x: 0.5, y: 0.75 }, to: { x: 0.5, y: 0.25 }, ms: 400 };

async function macWith(state) {
  const mac = await openMac(state);
  onTestFinished(mac.close);
  return mac;
}
async function open(state = {}, entry = {}) {
  const mac = await macWith(state);
  const keysDown = () => mac.posted().flatMap(({ type, code, flags }) => (type === 10 ? [[code, flags]] : []));
  const presses = () => mac.events().filter(({ call }) => call === 'AXPress').length;
  return { mac, keysDown, presses, driver: await connect(definition, mac.env, entry) };
}

describe.skipIf(lacksCompiler)('iPhone Mirroring on the stand-in Mac', () => {
  test("presses the app's shortcuts by the Mac's layout, in the phone's window and not its settings", async () => {
    const settings = { ...MIRRORING, id: 10, title: 'Réglages', width: 900, shown: false };
    const { mac, driver, keysDown } = await open({ windows: [TERMINAL, MIRRORING, settings] }, { layout: 'French' });
    for (const name of ['home', 'appSwitcher', 'spotlight', 'shake']) await driver[name](progress);
    expect(keysDown()).toEqual([...[18, 19, 20].map((code) => [code, 0x100000]), [6, 0x140000]]);
    await driver.touch(progress, { kind: 'tap', at: { x: 0.5, y: 0.5 } });
    expect(mac.posted().at(-1)).toMatchObject({ x: 795, y: 522 });
  });

  test('swipes with a flick, and scrolls with a phased wheel', async () => {
    const { mac, driver } = await open();
    await driver.touch(progress, { kind: 'swipe', ...UP });
    expect(mac.posted().map(({ type }) => type)).toEqual([5, 1, 6, 6, 6, 6, 6, 6, 6, 2]);
    await driver.touch(progress, { kind: 'scroll', ...UP });
    const wheel = mac.posted().filter(({ type }) => type === 22);
    expect(mac.events()).toContainEqual(expect.objectContaining({ call: 'warp', x: 795, y: 522 }));
    expect(wheel.map(({ field99, field123 }) => `${field99}/${field123}`).join(' ')).toMatch(/^32\/0 1\/0 (2\/0 )+4\/0 0\/4$/);
    expect(wheel.reduce((sum, { wheel1 }) => sum + wheel1, 0)).toBe(-3 * 422);
    for (const event of wheel) expect(event).toMatchObject({ units: 0, field88: 1, field96: event.wheel1, wheel2: 0, x: 795 });
  });

  test("types by the phone's layout, with its dead keys", async () => {
    const { driver, keysDown } = await open({}, { layout: 'French' });
    await driver.type(progress, 'a1e\u0302<');
    expect(keysDown().join(' ')).toBe(`12,0 18,${0x20000} 33,0 14,0 10,0`);
  });

  test('refuses text that it cannot type, before the first key and without quoting it', async () => {
    const { mac, driver } = await open();
    for (const text of ['secret😀', 'secret§', 'secret日']) {
      const error = await driver.type(progress, text).catch((thrown) => thrown);
      expect(error).toMatchObject({ code: 'unsupported', message: 'Character 7 of the text has no key, so nothing was typed' });
    }
    expect(mac.posted()).toEqual([]);
  });

  test('refuses an unknown layout as it connects', async () => {
    await expect(open({}, { layout: 'Frnch' })).rejects.toMatchObject({
      code: 'bad_input',
      hint: expect.stringContaining('French'),
    });
  });

  test('resumes a paused session, pressing its button once', async () => {
    const { mac, driver, keysDown, presses } = await open({ controls: PAUSED });
    await driver.type(progress, 'a');
    expect([presses(), keysDown()]).toEqual([1, [[0, 0]]]);
    mac.set({ controls: PAUSED, resumes: false });
    await expect(driver.type(impatient(), 'a')).rejects.toThrow('iPhone Mirroring is paused');
    expect([presses(), keysDown().length]).toEqual([2, 1]);
  });

  test.each([
    ['locked', { controls: LOCKED }],
    ['not connected', { controls: ['AXStaticText'] }],
    ['not answering', { answering: false }],
  ])('sends nothing, and captures nothing, while %s', async (name, state) => {
    const { mac, driver, presses } = await open(state);
    const tap = { kind: 'tap', at: UP.to };
    const calls = [
      driver.type(impatient(), 'a'),
      driver.touch(impatient(), tap),
      driver.home(impatient()),
      driver.capture(impatient()),
    ];
    await Promise.all(calls.map((call) => expect(call).rejects.toThrow(`iPhone Mirroring is ${name}`)));
    expect([mac.posted(), presses()]).toEqual([[], 0]);
  });

  test('stops typing when the password prompt appears', async () => {
    const { mac, driver, keysDown } = await open({ onEvent: ({ type }) => type === 11 && mac.set({ controls: LOCKED }) });
    await expect(driver.type(progress, 'a'.repeat(2000))).rejects.toThrow('is locked');
    expect(keysDown().length).toBeLessThan(2000);
  });

  // The event tap is the real one, on X11; the window, its state and its layout are the stand-in's.
  test.skipIf(lacksDesktop())("observes the phone's keys and buttons, but never the Mac's password", async () => {
    const desktop = await openDesktop({ manager: false });
    onTestFinished(desktop.close);
    const mac = await macWith({});
    mac.bringForward(MIRRORING.pid);
    const driver = await connect(definition, { ...desktop.env, ...mac.env, FAKE_TAP: 'x11' }, { layout: 'French' });
    const seen = [];
    const stop = await driver.observe(progress, (input) => seen.push(input), vi.fn());
    onTestFinished(stop);
    await desktop.xdotool('mousemove', 795, 522, 'click', 1, 'key', 'q', 'bracketleft', 'e', 'super+1');
    const expected = [{ point: { x: 0.5, y: 0.5 } }, { kind: 'up' }, { text: 'a' }, { text: 'ê' }, { button: 'home' }];
    await eventually(() => seen).toMatchObject(expected);
    mac.set({ controls: LOCKED });
    await desktop.xdotool('click', 1, 'type', 'hunter2');
    await stop();
    expect(seen).toHaveLength(expected.length);
  });

  test('is discovered with its state', async () => {
    const mac = await macWith({});
    const discover = () => definition.discover(progress, driverContext({ env: mac.env }));
    expect(await discover()).toEqual([{ device: 'mirroring', description: 'iPhone Mirroring' }]);
    mac.set({ controls: LOCKED });
    expect(await discover()).toMatchObject([{ problem: { state: 'locked' } }]);
    mac.set({ windows: [TERMINAL] });
    expect(await discover()).toEqual([]);
  });

  test('passes every doctor check when all is well', async () => {
    const { env } = await macWith({});
    for (const { id } of definition.checks) expect(await check(definition, id, env, {})).toMatchObject({ status: 'pass' });
  });

  test.each([
    ['macos', { darwin: '23.6.0' }, 'macOS 15'],
    ['accessibility', { accessibility: false }, 'Accessibility'],
    ['screen-recording', { screenRecording: false }, 'Screen Recording'],
    ['mirroring', { windows: [TERMINAL] }, 'not open'],
    ['mirroring', { controls: PAUSED }, 'paused'],
  ])('fails the %s check on %j, and touches nothing', async (id, state, message) => {
    const mac = await macWith(state);
    const result = await check(definition, id, mac.env, {});
    expect(result).toMatchObject({ status: 'fail', message: expect.stringContaining(message), hint: expect.any(String) });
    expect(mac.events()).toEqual([]);
  });
});

test.skipIf(process.platform === 'darwin')('is absent from other systems', async () => {
  expect(await definition.discover(progress, driverContext())).toEqual([]);
  for (const { id } of definition.checks) expect(await check(definition, id, {})).toMatchObject({ status: 'skip' });
  await expect(connect(definition, {})).rejects.toThrow('needs a Mac');
});
