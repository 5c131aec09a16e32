import { readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { Progress } from '../../../src/core/progress.ts';
import { NO_ADB } from '../../rigs/android/index.ts';
import { DISPLAY_IDS } from '../../rigs/android/screen.ts';
import { progress, useAdbServer } from './connected.ts';

const shadeAt = ({ data, width, channels }, y) => data[(y * width + width - 1) * channels];
const drawn = (y) => 1 + (y % 251);
const tap = (driver, x, y) => driver.touch(progress, { kind: 'tap', at: { x, y } });

describe.skipIf(NO_ADB)('screenshots on Android', () => {
  const { connect } = useAdbServer();

  test.each([34, 26])('brings over only the rows asked for, and leaves no file (API %i)', async (sdk) => {
    const { driver, state, tmp } = await connect({ sdk });
    const whole = await driver.capture(progress);
    expect([whole.rows, shadeAt(whole, 0), shadeAt(whole, 599)]).toEqual([undefined, drawn(0), drawn(599)]);
    const before = state.bytesSent;
    const rows = [
      { top: 590, bottom: 700 },
      { top: 100.5, bottom: 110 },
      { top: 105, bottom: 120 },
    ];
    const frame = await driver.capture(progress, { rows });
    expect(frame.rows).toEqual([
      { top: 100, bottom: 120 },
      { top: 590, bottom: 600 },
    ]);
    for (const y of [100, 119, 590, 599]) expect(shadeAt(frame, y)).toBe(drawn(y));
    expect(state.bytesSent - before).toBeLessThan(32 * 270 * 4);
    expect(readdirSync(tmp)).toEqual([]);
  });

  test('follows a rotation in mid-run', async () => {
    const { driver, turn, ran } = await connect();
    await driver.capture(progress);
    await turn(1);
    const frame = await driver.capture(progress, { rows: [{ top: 10, bottom: 20 }] });
    expect([frame.width, frame.height, frame.rows]).toEqual([600, 270, undefined]);
    await tap(driver, 0.9, 0.1);
    expect(ran('input')).toEqual(['tap 540 27']);
  });

  test.each([
    [{ width: 135, height: 300 }, 'tap 27 75'],
    // The panel shows this one between bars of 165 rows.
    [{ width: 540, height: 540 }, 'tap 108 0'],
  ])('taps in the space of the size override %j', async (override, command) => {
    const { driver, ran } = await connect({ override });
    await driver.capture(progress);
    await tap(driver, 0.2, override.width === 540 ? 165 / 600 : 0.25);
    expect(ran('input')).toEqual([command]);
  });

  test('captures the display in use, and the other once the phone is folded', async () => {
    const { driver, state, ran } = await connect({ activeDisplay: 0 });
    expect(shadeAt(await driver.capture(progress), 100)).toBe(drawn(100));
    state.activeDisplay = 1;
    expect(shadeAt(await driver.capture(progress), 100)).toBe(drawn(100));
    expect([ran('screencap')[0], ran('screencap').at(-1)]).toEqual(DISPLAY_IDS.map((id) => `-d ${id}`));
  });

  test.each([34, 29])('a protected screen is wholly blank, and says why once (API %i)', async (sdk) => {
    const { driver, state, context } = await connect({ sdk, secure: true });
    for (const frame of [await driver.capture(progress), await driver.capture(progress)])
      expect([frame.width, frame.height, frame.data.some(Boolean)]).toEqual([270, 600, false]);
    expect(context.notices).toEqual([expect.stringContaining('FLAG_SECURE')]);
    state.secure = false;
    expect(shadeAt(await driver.capture(progress), 100)).toBe(drawn(100));
  });

  test.each([36, 30])('says so when the phone falls asleep in mid-run (API %i)', async (sdk) => {
    const { driver, state, context } = await connect({ sdk });
    state.asleep = true;
    expect((await driver.capture(progress)).data.some(Boolean)).toBe(false);
    expect(context.notices).toEqual([expect.stringContaining('gone to sleep')]);
  });

  test('asks for PNG when the pixels have an unknown format', async () => {
    const { driver, ran } = await connect({ pixelFormat: 43 });
    await driver.capture(progress);
    expect(shadeAt(await driver.capture(progress, { rows: [{ top: 0, bottom: 9 }] }), 100)).toBe(drawn(100));
    expect(ran('screencap')).toEqual(['', '-p', '-p']);
  });

  test.each([
    ['a slow link', 200, ['', '-p', '-p']],
    ['a fast link', 35_000, ['', '', '']],
  ])('on %s takes what is quicker', async (_, bytesPerMs, flags) => {
    const { driver, state, ran } = await connect();
    const clock = { now: () => state.bytesSent / bytesPerMs, after: progress.clock.after };
    for (let i = 0; i < 3; i++) await driver.capture(new Progress({ clock }));
    expect(ran('screencap')).toEqual(flags);
  });

  test('captures side by side without mixing them up', async () => {
    const { driver } = await connect();
    await driver.capture(progress);
    const tops = [50, 250, 450];
    const frames = await Promise.all(tops.map((top) => driver.capture(progress, { rows: [{ top, bottom: top + 50 }] })));
    expect(frames.map((frame, i) => shadeAt(frame, tops[i]))).toEqual(tops.map(drawn));
  });
});
