import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { MirroirError } from '../../src/core/errors.ts';
import { Progress } from '../../src/core/progress.ts';

const eventually = (read) => expect.poll(read, { timeout: 20_000 });

function colourAt({ data, width, height, channels }, x, y) {
  const start = (Math.floor(y * height) * width + Math.floor(x * width)) * channels;
  return [...data.subarray(start, start + 3)].map((value) => (value > 127 ? 'f' : '0')).join('');
}

/**
 * What every driver must do. `open` connects the real driver to a rig that shows `PROBE` and returns
 * `{ definition, driver, report, close }`, where `report` gives the page's `window.report()`.
 */
export function driverContract(name, open, { tolerance = 0.01, text = `Az09 #~'"$%s\\&|;<>(){}*?!` } = {}) {
  describe(`${name} keeps the driver contract`, () => {
    const progress = new Progress();
    let rig;
    beforeAll(async () => {
      rig = await open();
    });
    afterAll(async () => {
      await rig?.driver.close(progress);
      await rig?.close();
    });

    async function strokesFrom(gesture, count = 1) {
      const before = (await rig.report()).strokes.length;
      await rig.driver.touch(progress, gesture);
      await eventually(async () => (await rig.report()).strokes.length).toBe(before + count);
      return (await rig.report()).strokes.slice(before);
    }
    const expectNear = (point, wanted) => expect(Math.hypot(point.x - wanted.x, point.y - wanted.y)).toBeLessThan(tolerance);

    test('declares every capability that it has', () => {
      const basics = ['capture', 'touch', 'key', 'type', 'close'];
      const methods = Object.keys(rig.driver).filter((key) => typeof rig.driver[key] === 'function' && !basics.includes(key));
      expect(rig.definition.capabilities).toEqual(expect.arrayContaining(methods));
    });

    test('captures the screen upright, in RGB order, dated no later than now', async () => {
      await eventually(async () => colourAt(await rig.driver.capture(progress), 0.25, 0.25)).toBe('f00');
      const frame = await rig.driver.capture(progress);
      expect(frame.data.length).toBe(frame.width * frame.height * frame.channels);
      expect([colourAt(frame, 0.75, 0.4), colourAt(frame, 0.5, 0.75)]).toEqual(['fff', '00f']);
      expect(frame.at).toBeLessThanOrEqual(progress.now());
    });

    test('gives at least the rows asked for', async () => {
      const { height } = await rig.driver.capture(progress);
      const rows = [0.25, 0.75].map((y) => ({ top: Math.floor(y * height) - 8, bottom: Math.floor(y * height) + 8 }));
      const frame = await rig.driver.capture(progress, { rows });
      expect([frame.height, colourAt(frame, 0.25, 0.25), colourAt(frame, 0.5, 0.75)]).toEqual([height, 'f00', '00f']);
    });

    test('taps once, in the right place, and later frames show the effect', async () => {
      const at = { x: 0.3, y: 0.6 };
      const [stroke] = await strokesFrom({ kind: 'tap', at });
      const tapped = progress.now();
      expectNear(stroke[0], at);
      expectNear(stroke.at(-1), at);
      await eventually(async () => {
        const frame = await rig.driver.capture(progress);
        return frame.at >= tapped && colourAt(frame, 0.8, 0.9);
      }).toBe('0f0');
    });

    test('double-taps', async () => {
      const at = { x: 0.7, y: 0.7 };
      for (const stroke of await strokesFrom({ kind: 'double_tap', at }, 2)) expectNear(stroke[0], at);
    });

    test('holds a long press', async () => {
      const [stroke] = await strokesFrom({ kind: 'long_press', at: { x: 0.5, y: 0.6 }, ms: 700 });
      expect(stroke.at(-1).ms - stroke[0].ms).toBeGreaterThan(350);
    });

    test('drags from one point to another', async () => {
      const [from, to] = [
        { x: 0.2, y: 0.8 },
        { x: 0.7, y: 0.55 },
      ];
      const [stroke] = await strokesFrom({ kind: 'drag', from, to, ms: 200 });
      expectNear(stroke[0], from);
      expectNear(stroke.at(-1), to);
    });

    test('draws a path in one stroke', async () => {
      const points = [
        { x: 0.2, y: 0.6 },
        { x: 0.8, y: 0.6 },
        { x: 0.8, y: 0.8 },
      ];
      const [stroke] = await strokesFrom({ kind: 'draw', points, ms: 400 });
      expectNear(stroke[0], points[0]);
      expectNear(stroke.at(-1), points[2]);
    });

    test('types text exactly, and presses keys', async () => {
      await strokesFrom({ kind: 'tap', at: { x: 0.75, y: 0.17 } });
      await rig.driver.type(progress, `${text}x`);
      await rig.driver.key(progress, { key: 'backspace', modifiers: [] });
      await rig.driver.key(progress, { key: 'return', modifiers: [] });
      await eventually(async () => (await rig.report()).text).toBe(`${text}\n`);
    });

    test('leaves no finger down when aborted', async () => {
      const controller = new AbortController();
      const held = rig.driver.touch(new Progress({ signal: controller.signal }), {
        kind: 'long_press',
        at: { x: 0.5, y: 0.6 },
        ms: 2500,
      });
      const outcome = held.catch((error) => error);
      await eventually(async () => (await rig.report()).fingerDown).toBe(true);
      controller.abort(new MirroirError('interrupted', 'Interrupted'));
      expect(await outcome).toMatchObject({ code: 'interrupted' });
      await eventually(async () => (await rig.report()).fingerDown).toBe(false);
    });

    test('closes twice without complaint', async () => {
      await rig.driver.close(progress);
      await expect(rig.driver.close(progress)).resolves.toBeUndefined();
    });
  });
}
