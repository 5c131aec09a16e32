import fc from 'fast-check';
import { expect, test } from 'vitest';
import { assertTypable, keyActions, touchActions } from '../../../src/drivers/shared/w3c-actions.ts';
import { pathsOf } from '../../rigs/wda/actions.ts';

const SIZE = { width: 390, height: 844 };
const played = (gesture, stepMs = undefined) => pathsOf(touchActions(gesture, SIZE, { holdMs: 40, stepMs }).sources[0]);

test('a double tap is two contacts, each held and with a gap between', () => {
  expect(played({ kind: 'double_tap', at: { x: 0.5, y: 0.25 } })).toEqual([
    { points: [{ x: 195, y: 211, ms: 0 }], upAt: 40 },
    { points: [{ x: 195, y: 211, ms: 100 }], upAt: 140 },
  ]);
});

test('a tap with no hold sends no empty pause', () => {
  const { sources } = touchActions({ kind: 'tap', at: { x: 0, y: 0 } }, SIZE, { holdMs: 0 });
  expect(pathsOf(sources[0])).toEqual([{ points: [{ x: 0, y: 0, ms: 0 }], upAt: 0 }]);
});

test("a drag's holds are points on its path", () => {
  const [{ points }] = played({ kind: 'drag', from: { x: 0, y: 0 }, to: { x: 1, y: 1 }, ms: 200 });
  expect(points.map(({ x, y, ms }) => [x, y, ms])).toEqual([
    [0, 0, 0],
    [0, 0, 650],
    [389, 843, 850],
    [389, 843, 980],
  ]);
});

test('any path is one contact, in whole numbers on the screen, that lasts as long as announced', () => {
  const fraction = fc.double({ min: 0, max: 1, noNaN: true });
  const points = fc.array(fc.record({ x: fraction, y: fraction }), { minLength: 2, maxLength: 20 });
  const holds = (points, ms, stepMs) => {
    const gesture = { kind: 'draw', points, ms };
    const [path, ...others] = played(gesture, stepMs);
    expect(others).toEqual([]);
    expect(path.upAt).toBe(touchActions(gesture, SIZE, { holdMs: 40, stepMs }).ms);
    const isSound = ({ x, y, ms }) => [x, y, ms].every(Number.isInteger) && x >= 0 && x < 390 && y >= 0 && y < 844;
    expect(path.points.every(isSound)).toBe(true);
  };
  fc.assert(fc.property(points, fc.integer({ min: 1, max: 2000 }), fc.constantFrom(undefined, 25), holds), { seed: 6 });
});

test('held keys go down first and come up last', () => {
  const [{ actions }] = keyActions(['l'], { held: ['A', 'B'] }).sources;
  expect(actions.map(({ type, value }) => `${type} ${value}`).join()).toBe(
    'keyDown A,keyDown B,keyDown l,keyUp l,keyUp B,keyUp A',
  );
});

test('text that would press a key is refused without being quoted', () => {
  expect(() => assertTypable('hunter2\uE007')).toThrow(/^The text holds a character that WebDriver reserves for a key$/);
});
