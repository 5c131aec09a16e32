import { existsSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { FingerTracker, parseEvent, parseTouchscreens } from '../../../src/drivers/android/getevent.ts';
import { NO_ADB } from '../../rigs/android/index.ts';
import { eventually, progress, SAMPLES, useAdbServer } from './connected.ts';

const near = (x, y) => ({ x: expect.closeTo(x, 2), y: expect.closeTo(y, 2) });
const RAW = { x: { min: 0, max: 1023, value: 0 }, y: { min: 0, max: 1023, value: 0 } };

function touchesIn(text, screen = RAW) {
  const tracker = new FingerTracker(screen);
  return text.split('\n').flatMap((line) => {
    const event = parseEvent(line);
    return event ? tracker.take(event).map((touch) => ({ ...touch, ms: event.ms })) : [];
  });
}
const inUnits = (touches) => touches.map(({ kind, point }) => `${kind} ${point.x * 1024},${point.y * 1024}`);

describe.skipIf(!existsSync(SAMPLES))('real getevent output', () => {
  const sample = (name) => readFileSync(`${SAMPLES}/getevent-${name}.txt`, 'utf8');

  test('protocol B with labels: two fingers tap, and the first counts', () => {
    const [screen] = parseTouchscreens(sample('lp-melfas'));
    const point = { x: 0xab / 721, y: 0x25b / 1281 };
    expect(touchesIn(sample('lt-melfas'), screen)).toEqual([
      { kind: 'down', point, ms: expect.closeTo(78826389.099) },
      { kind: 'up', point, ms: expect.closeTo(78826468.719) },
    ]);
  });

  test('protocol A: a tap that ends with BTN_TOUCH', () => {
    const touches = touchesIn(sample('t-numeric'));
    expect(inUnits(touches)).toEqual(['down 446,600', 'up 446,600']);
    expect(touches[1].ms - touches[0].ms).toBeCloseTo(112.9, 0);
  });

  test('protocol B in numbers: a pinch is the path of its first finger', () => {
    const touches = touchesIn(sample('raw-multitouch'));
    expect([inUnits(touches)[0], inUnits(touches).at(-1)]).toEqual(['down 616,32', 'move 516,107']);
    for (const [i, { kind, point }] of touches.slice(1).entries())
      expect([kind, point.x < touches[i].point.x, point.y > touches[i].point.y]).toEqual(['move', true, true]);
  });
});

test('a second finger that outlasts the first starts no touch', () => {
  const frames = [
    ['0039 00000001', '0035 00000010', '0036 00000020'],
    ['002f 00000001', '0039 00000002', '0035 00000030', '0036 00000040'],
    ['002f 00000000', '0039 ffffffff'],
    ['002f 00000001', '0035 00000031'],
    ['0039 ffffffff'],
    ['002f 00000000', '0039 00000003'],
  ];
  const text = frames.map((frame) => `${frame.map((event) => `0003 ${event}\n`).join('')}0000 0000 00000000\n`).join('');
  expect(inUnits(touchesIn(text))).toEqual(['down 16,32', 'up 16,32', 'down 16,32']);
});

describe.skipIf(NO_ADB)('watching a finger on Android', () => {
  const { connect } = useAdbServer();

  async function watch(state) {
    const rig = await connect(state);
    const [inputs, errors] = [[], []];
    const stop = await rig.driver.observe(
      progress,
      (input) => inputs.push(input),
      (error) => errors.push(error),
    );
    return { ...rig, inputs, errors, stop };
  }

  test.each(['A', 'B'])('protocol %s, in every rotation', async (protocol) => {
    const { finger, turn, inputs, errors, stop } = await watch({ protocol });
    for (const rotation of [0, 0, 1, 2, 3]) {
      await turn(rotation);
      const start = progress.now();
      await finger.down({ x: 0.2, y: 0.7 });
      await finger.move({ x: 0.2, y: 0.4 });
      await finger.up();
      await eventually(() => inputs.length).toBe(3);
      expect(inputs.at(-1).at).toBeGreaterThan(start - 1);
      expect(inputs.at(-1).at).toBeLessThanOrEqual(progress.now());
      expect(inputs.splice(0)).toMatchObject([
        { kind: 'down', point: near(0.2, 0.7) },
        { kind: 'move', point: near(0.2, 0.4) },
        { kind: 'up', point: near(0.2, 0.4) },
      ]);
    }
    await stop();
    await eventually(finger.isWatched).toBe(false);
    expect(errors).toEqual([]);
  });

  test('reports keys in order with touches, and then the loss of the phone', async () => {
    const { finger, inputs, errors, unplug } = await watch();
    await finger.tap({ x: 0.5, y: 0.5 });
    for (const button of ['back', 'home', 'appSwitcher']) await finger.press(button);
    await eventually(() => inputs.map(({ kind, button }) => button ?? kind)).toEqual([
      'down',
      'up',
      'back',
      'home',
      'appSwitcher',
    ]);
    unplug();
    await eventually(() => errors).toMatchObject([{ code: 'device_lost' }]);
  });

  test('says so where no touchscreen can be read', async () => {
    await expect(watch({ noTouchscreen: true })).rejects.toMatchObject({ code: 'unsupported' });
  });
});
