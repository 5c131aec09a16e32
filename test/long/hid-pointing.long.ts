import { describe, expect, test, vi } from 'vitest';
import { Progress } from '../../src/core/progress.ts';
import { MIRROR_SIZE } from '../rigs/hid/airplay.ts';
import { iphoneFor, lacksRig, missOf, plainScreen } from '../rigs/hid/iphone.ts';

const progress = new Progress();
const tap = (driver, x, y) => driver.touch(progress, { kind: 'tap', at: { x, y } });
const RELATIVE = { pointer: 'relative' };

describe.skipIf(lacksRig()).concurrent('pointing', () => {
  test('falls back to a relative pointer, which reaches the edges and corners', async (t) => {
    const phone = await iphoneFor(t, { ios: { absolute: false } });
    const driver = await phone.connect();
    expect(await driver.calibrate(progress)).toMatch(/relative, at 1\.6\d pixels/);
    for (const [x, y] of [
      [0.02, 0.01],
      [1, 1],
      [0.005, 0.45],
      [0.98, 0.005],
    ]) {
      await tap(driver, x, y);
      expect(missOf(phone.strokes.at(-1)[0], { x, y })).toBeLessThan(0.01);
    }
  });

  test('uses the saved calibration, and still hits after the tracking speed is changed', async (t) => {
    const phone = await iphoneFor(t);
    const first = await phone.connect(RELATIVE);
    await first.calibrate(progress);
    await first.close(progress);
    phone.input.trackingSpeed = 1.4;
    const log = [];
    const at = { x: 0.6, y: 0.5 };
    await (await phone.connect(RELATIVE)).touch(
      progress.logging((line) => log.push(line)),
      { kind: 'tap', at },
    );
    expect(missOf(phone.strokes[0][0], at)).toBeLessThan(0.01);
    expect(log).not.toContain('Calibrating the pointer');
  });

  test.for(['absolute', 'relative'])('%s: even a slow mirror shows the pointer only in the corner', async (pointer, t) => {
    const phone = await iphoneFor(t, { airplay: { lagMs: 300 } });
    const driver = await phone.connect({ pointer });
    await tap(driver, 0.5, 0.5);
    const { data, at } = await driver.capture(progress);
    expect([...new Set(data.subarray(MIRROR_SIZE.width * 3 * 24))].filter((value) => value < 215)).toEqual([]);
    expect(progress.now() - at).toBeGreaterThan(200);
    expect(missOf(phone.strokes[0][0], { x: 0.5, y: 0.5 })).toBeLessThan(0.01);
  });

  test('works the original firmware at its trusted address', async (t) => {
    const phone = await iphoneFor(t, { board: { token: '' } });
    const driver = await phone.connect({ trustAddress: '127.0.0.1' });
    await driver.back(progress);
    await driver.appSwitcher(progress);
    for (const name of ['home', 'spotlight', 'clearText']) await driver[name](progress);
    const [back, switcher] = phone.strokes;
    expect([back[0].x < 0.015, back.at(-1).x > 0.6, switcher[0].y > 0.99, switcher.at(-1).y < 0.65]).not.toContain(false);
    await vi.waitFor(() => expect(phone.keys).toEqual(['Meta+h', 'Meta+ ', 'Meta+a', 'Backspace']), { timeout: 30_000 });
  });

  test('a relative pointer touches nothing if the screen changes while it aims', async (t) => {
    const phone = await iphoneFor(t);
    const driver = await phone.connect(RELATIVE);
    await driver.calibrate(progress);
    phone.input.once('move', () => phone.display(plainScreen(120)));
    await expect(tap(driver, 0.5, 0.5)).rejects.toThrow('nothing was touched');
    expect(phone.strokes).toEqual([]);
  });

  test('a relative pointer still hits when a transition ends with a last pixel while it aims', async (t) => {
    const phone = await iphoneFor(t);
    const lines = (shift) =>
      plainScreen().map((grey, i) => (i > 700_000 && i < 900_000 && (Math.floor(i / 3) + shift) % 5 < 2 ? 30 : grey));
    phone.display(lines(0));
    const driver = await phone.connect(RELATIVE);
    await driver.calibrate(progress);
    phone.input.once('move', () => phone.display(lines(1)));
    await tap(driver, 0.5, 0.5);
    expect(missOf(phone.strokes[0][0], { x: 0.5, y: 0.5 })).toBeLessThan(0.01);
  });

  test.for([300, 1000])('a mirror that stalls for %i ms in mid-move spoils neither this tap nor the next', async (ms, t) => {
    const phone = await iphoneFor(t);
    const driver = await phone.connect(RELATIVE);
    await driver.calibrate(progress);
    phone.input.on('move', function stall({ y }) {
      if (y < 0.4) return;
      phone.input.off('move', stall);
      phone.airplay.mirroring = false;
      const resume = ({ y }) => y > 0.88 && progress.sleep(ms).then(() => Object.assign(phone.airplay, { mirroring: true }));
      phone.input.on('move', resume);
    });
    for (const at of [
      { x: 0.23, y: 0.94 },
      { x: 0.8, y: 0.9 },
    ]) {
      await tap(driver, at.x, at.y);
      expect(missOf(phone.strokes.at(-1)[0], at)).toBeLessThan(0.01);
    }
  });

  test('an absolute pointer touches nothing on a phone that has stopped honouring it', async (t) => {
    const phone = await iphoneFor(t);
    const driver = await phone.connect();
    expect(await driver.calibrate(progress)).toMatch(/takes absolute positions/);
    phone.input.absolute = false;
    await expect(tap(driver, 0.5, 0.5)).rejects.toMatchObject({ hint: expect.stringContaining('mirroir calibrate') });
    expect(phone.strokes).toEqual([]);
  });
});
