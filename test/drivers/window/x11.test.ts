import { spawn } from 'node:child_process';
import os from 'node:os';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { parseKeyPress } from '../../../src/core/keys.ts';
import { packageFile } from '../../../src/core/package-files.ts';
import { Progress } from '../../../src/core/progress.ts';
import definition from '../../../src/drivers/window/index.ts';
import { check, connect, identify, impatient } from '../../rigs/desktop/connect.ts';
import { eventually, lacksDesktop, openDesktop } from '../../rigs/desktop/x11.ts';
import { PROBE } from '../../rigs/phone.ts';

const progress = new Progress();
const FIELD = { x: 0.75, y: 0.17 };
const LAMP = { x: 0.5, y: 0.7 };

describe.skipIf(lacksDesktop('galculator', 'setxkbmap'))('a window on X11', () => {
  let desktop;
  let probe;
  let other;
  const report = () => probe.page.evaluate(() => window.report());
  async function open(entry = {}) {
    await desktop.managerIdle();
    return connect(definition, desktop.env, { address: 'Probe', ...entry });
  }
  async function typingDriver() {
    const driver = await open();
    await driver.touch(progress, { kind: 'tap', at: FIELD });
    return driver;
  }
  async function observing(entry = {}) {
    const seen = [];
    const stop = await (await open(entry)).observe(progress, (input) => seen.push(input), vi.fn());
    onTestFinished(stop);
    return seen;
  }

  beforeAll(async () => {
    desktop = await openDesktop();
    probe = await desktop.showPage({ url: PROBE, title: 'Probe' });
    desktop.start('galculator');
    other = await desktop.windowNamed('^galculator$');
  });
  beforeEach(async () => {
    await desktop.xdotool('windowmove', probe.id, 40, 40, 'windowmove', other, 700, 100);
    await probe.page.reload();
  });
  afterAll(() => desktop?.close());

  test('is the same device by title and by program', async () => {
    const names = [{ address: 'Probe' }, { process_name: 'chromium' }, { process_name: 'galculator' }];
    const [byTitle, byProgram, another] = await Promise.all(names.map((entry) => identify(definition, desktop.env, entry)));
    expect(byProgram).toBe(byTitle);
    expect(another).not.toBe(byTitle);
  });

  test('types what the keyboard lacks, and gives the borrowed keys back', async () => {
    const keymap = () => desktop.run('xkbcomp', desktop.env.DISPLAY, '-');
    const driver = await typingDriver();
    const moreThanTheSpareKeys = String.fromCodePoint(...Array.from({ length: 30 }, (_, i) => 0x4e00 + i));
    const text = `Crème € 😀 ${moreThanTheSpareKeys} 日`;
    await driver.type(progress, text);
    await eventually(async () => (await report()).text).toBe(text);
    expect(await keymap()).toContain('U65E5');
    await driver.close(progress);
    expect(await keymap()).not.toContain('U65E5');
  });

  test('follows the keyboard layout and Caps Lock', async () => {
    await desktop.run('setxkbmap', 'fr');
    await desktop.xdotool('key', 'Caps_Lock');
    onTestFinished(async () => {
      await desktop.xdotool('key', 'Caps_Lock');
      await desktop.run('setxkbmap', 'us');
    });
    const driver = await typingDriver();
    await driver.type(progress, 'old');
    await driver.clearText(progress);
    await driver.type(progress, 'aQz1@');
    await eventually(async () => (await report()).text).toBe('aQz1@');
  });

  test('refuses a control character or a missing key before any key', async () => {
    const driver = await typingDriver();
    await expect(driver.type(progress, 'hunter\u0007')).rejects.toThrow('Character 7 of the text has no key');
    await expect(driver.key(progress, parseKeyPress('power'))).rejects.toMatchObject({ code: 'unsupported' });
    await driver.type(progress, 'x');
    await eventually(async () => (await report()).keys).toEqual(['x']);
  });

  test('loses no key to a window that takes the focus while it types', async () => {
    const driver = await typingDriver();
    const text = '1234567890'.repeat(30);
    const thefts = Array.from({ length: 4 }, () => ['windowactivate', other, 'sleep', 0.06]).flat();
    await Promise.all([driver.type(progress, text), desktop.xdotool(...thefts)]);
    await eventually(async () => (await report()).text).toBe(text);
  });

  test('captures its own pixels while covered or minimised', async () => {
    const driver = await open();
    const colour = async () => {
      const { data, width } = await driver.capture(progress);
      return [...data.subarray((200 * width + 100) * 4).subarray(0, 3)];
    };
    await desktop.xdotool('windowmove', other, 40, 100, 'windowactivate', '--sync', other);
    await eventually(colour).toEqual([255, 0, 0]);
    expect(Number(await desktop.xdotool('getactivewindow'))).toBe(other);
    await desktop.xdotool('windowminimize', '--sync', probe.id);
    await eventually(colour).toEqual([255, 0, 0]);
  });

  test('sends nothing to a place off the screen, or while a modifier is held', async () => {
    const driver = await open();
    await desktop.xdotool('windowmove', '--sync', probe.id, 40, 600);
    await expect(driver.touch(impatient(), { kind: 'tap', at: LAMP })).rejects.toThrow('off the screen');
    await expect(driver.touch(impatient(), { kind: 'drag', from: FIELD, to: LAMP, ms: 50 })).rejects.toThrow('off the screen');
    await desktop.xdotool('keydown', 'ctrl');
    onTestFinished(() => desktop.xdotool('keyup', 'ctrl'));
    await expect(driver.type(impatient(), 'q')).rejects.toThrow('held down');
    expect(await report()).toMatchObject({ strokes: [], keys: expect.not.arrayContaining(['q']) });
  });

  test('scrolls with the wheel, and presses shortcuts, when its target says so', async () => {
    await probe.page.evaluate(() => {
      window.turned = 0;
      addEventListener('wheel', ({ deltaY }) => (window.turned += deltaY));
    });
    const driver = await open({ scroll: 'wheel', keys: { app_switcher: 'alt+s' } });
    await driver.touch(progress, { kind: 'scroll', from: { x: 0.5, y: 0.9 }, to: { x: 0.5, y: 0.47 }, ms: 100 });
    await eventually(() => probe.page.evaluate(() => window.turned)).toBe(360);
    await driver.appSwitcher(progress);
    await eventually(async () => (await report()).keys).toEqual(['Alt', 's']);
    expect([driver.home, driver.launch]).toEqual([undefined, undefined]);
  });

  test('lets go of the button when mirroir is killed', async () => {
    const from = (file) => JSON.stringify(pathToFileURL(packageFile(`dist/${file}.js`)));
    const script = `import { Progress } from ${from('core/progress')}; import window from ${from('drivers/window/index')};
      const driver = await window.connect(new Progress(), { address: 'Probe', options: {} }, { env: process.env, settings: {} });
      await driver.touch(new Progress(), { kind: 'long_press', at: ${JSON.stringify(LAMP)}, ms: 60000 });`;
    const child = spawn(process.execPath, ['--input-type=module', '-e', script], { env: { ...process.env, ...desktop.env } });
    onTestFinished(() => child.kill());
    await eventually(async () => (await report()).fingerDown).toBe(true);
    child.kill('SIGKILL');
    await eventually(async () => (await report()).fingerDown).toBe(false);
  });

  test("observes a person's touches, text and keys, without getting in their way", async () => {
    const seen = await observing({ keys: { home: 'cmd+1' } });
    const start = progress.now();
    await desktop.xdotool(...probe.moveTo(FIELD), 'mousedown', 1, ...probe.moveTo({ x: 0.8, y: 0.2 }), 'mouseup', 1);
    await desktop.xdotool('type', 'Hi 5!');
    await desktop.xdotool('key', 'BackSpace', 'Left', 'ctrl+e', 'super+1', 'click', 5);
    const near = ({ x, y }) => ({ x: expect.closeTo(x, 2), y: expect.closeTo(y, 2) });
    await eventually(() => seen).toMatchObject([
      { kind: 'down', point: near(FIELD) },
      { kind: 'move' },
      { kind: 'up', point: near({ x: 0.8, y: 0.2 }) },
      ...[...'Hi 5!'].map((text) => ({ kind: 'text', text })),
      ...['backspace', 'left', 'ctrl+e'].map((key) => ({ kind: 'key', press: parseKeyPress(key) })),
      { kind: 'button', button: 'home' },
      { kind: 'wheel', by: near({ x: 0, y: -120 / 844 }) },
    ]);
    expect(seen.every(({ at }) => at > start - 50 && at < progress.now() + 50)).toBe(true);
    expect((await report()).text).toMatch(/^Hi 1?5/);
  });

  test('observes accents and third-level keys of another layout', async () => {
    await desktop.run('setxkbmap', 'fr');
    onTestFinished(() => desktop.run('setxkbmap', 'us'));
    const seen = await observing();
    const [a, circumflex, e, altGr, zero] = [24, 34, 26, 108, 19];
    await desktop.xdotool(...probe.moveTo(FIELD), 'click', 1, 'key', a, circumflex, e, `${altGr}+${zero}`);
    await eventually(() => seen.map(({ text }) => text).join('')).toBe('aê@');
  });

  test('never observes input for another window, even one that lies over it', async () => {
    const seen = await observing();
    await desktop.xdotool('windowmove', other, 60, 460, 'windowactivate', '--sync', other);
    await desktop.xdotool('mousemove', '--window', other, 100, 60, 'click', 1, 'click', 5, 'type', '1234');
    await desktop.xdotool(...probe.moveTo(FIELD), 'key', 'Return', 'click', 1, 'type', 'k');
    await eventually(() => seen).toMatchObject([{ kind: 'down' }, { kind: 'up' }, { kind: 'text', text: 'k' }]);
  });

  test('passes the doctor only while its window is open', async () => {
    expect(await check(definition, 'x11', desktop.env)).toMatchObject({ status: 'pass' });
    expect(await check(definition, 'window', desktop.env, { address: 'Probe' })).toMatchObject({ status: 'pass' });
    expect(await check(definition, 'window', desktop.env, { address: 'Gone' })).toMatchObject({ status: 'fail' });
  });
});

describe.skipIf(lacksDesktop('galculator'))('a broken X11 desktop', () => {
  async function desktopWith(options) {
    const desktop = await openDesktop(options);
    onTestFinished(desktop.close);
    return desktop;
  }

  test.each(['window', 'server'])('loses the device, and ends an observation, when the %s dies', async (victim) => {
    const desktop = await desktopWith({});
    const app = desktop.start('galculator');
    await desktop.windowNamed('^galculator$');
    const driver = await connect(definition, desktop.env, { address: 'galculator' });
    const onEnd = vi.fn();
    await driver.observe(progress, vi.fn(), onEnd);
    (victim === 'window' ? app : desktop.server).kill();
    await eventually(() => onEnd.mock.calls).toMatchObject([[{ code: 'device_lost' }]]);
    await expect(driver.capture(progress)).rejects.toMatchObject({ code: 'device_lost' });
    await expect(driver.type(progress, 'a')).rejects.toMatchObject({ code: 'device_lost' });
  });

  test('gives up on a frozen server', async () => {
    const desktop = await desktopWith({});
    desktop.start('galculator');
    await desktop.windowNamed('^galculator$');
    const driver = await connect(definition, desktop.env, { address: 'galculator' });
    desktop.server.kill('SIGSTOP');
    const hurried = new Progress({ clock: { ...progress.clock, after: (ms, done) => progress.clock.after(ms / 50, done) } });
    await expect(driver.capture(hurried)).rejects.toThrow('did not answer');
    await driver.close(hurried);
  });

  test.each([
    ['No window manager', []],
    ['lacks the XTEST extension', ['-extension', 'XTEST']],
  ])('fails the doctor: %s', async (message, serverArgs) => {
    const desktop = await desktopWith({ manager: false, serverArgs });
    const result = await check(definition, 'x11', desktop.env, { address: 'Any' });
    expect(result).toMatchObject({ status: 'fail', message: expect.stringContaining(message), hint: expect.any(String) });
    expect(await check(definition, 'x11', desktop.env)).toMatchObject({ status: 'warn' });
  });
});

test.each([
  ['linux', { DISPLAY: '', WAYLAND_DISPLAY: 'wayland-0' }, 'not supported on Wayland'],
  ['win32', { DISPLAY: '' }, 'not supported on Windows'],
  ['linux', { DISPLAY: '', WAYLAND_DISPLAY: '' }, 'DISPLAY is not set'],
])('says plainly what %s with %j lacks', async (platform, env, message) => {
  const spy = vi.spyOn(os, 'platform').mockReturnValue(platform);
  onTestFinished(() => spy.mockRestore());
  await expect(connect(definition, env, { address: 'Any' })).rejects.toThrow(message);
  expect(await check(definition, 'x11', env)).toMatchObject({ status: 'skip' });
  expect(await check(definition, 'x11', env, { address: 'Any' })).toMatchObject({ status: 'fail' });
});
