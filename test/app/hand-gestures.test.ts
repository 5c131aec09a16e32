import fc from 'fast-check';
import { expect, test } from 'vitest';
import { gestureOfStroke, gestureOfWheel } from '../../src/app/hand-gestures.ts';

const gestureOf = (...samples) => gestureOfStroke(samples.map(([x, y, ms]) => ({ x, y, ms })));

test('a mouse that hardly moves taps or holds', () => {
  expect(gestureOf([0.5, 0.5, 0], [0.505, 0.5, 90])).toEqual({ kind: 'tap', at: { x: 0.5, y: 0.5 } });
  expect(gestureOf([0.5, 0.5, 0], [0.5, 0.5, 800])).toMatchObject({ kind: 'long_press', ms: 800 });
});

test('a straight flick is a swipe', () => {
  expect(gestureOf([0.5, 0.8, 0], [0.5, 0.6, 50], [0.5, 0.4, 100])).toMatchObject({ kind: 'swipe', to: { x: 0.5, y: 0.4 } });
});

test('a drag keeps its rest, its corner and its pace', () => {
  const { kind, points, ms } = gestureOf([0.2, 0.2, 0], [0.8, 0.2, 700], [0.8, 0.8, 750], [0.8, 0.8, 1000]);
  expect([kind, ms, points.length]).toEqual(['draw', 1000, 41]);
  expect(points[24]).toEqual({ x: 0.2, y: 0.2 });
  expect(points[28].x).toBeCloseTo(0.8);
  expect(points[28].y).toBeCloseTo(0.2);
  expect(points[40].y).toBeCloseTo(0.8);
});

test("a wheel's finger is never a tap, and keeps off the edge that it moves towards", () => {
  const number = (min, max) => fc.double({ min, max, noNaN: true });
  fc.assert(
    fc.property(number(0, 1), number(-5, 5), (y, by) => {
      const { from, to } = gestureOfWheel({ x: 0.5, y }, { x: 0, y: by });
      expect((to.y - from.y) * (by < 0 ? -1 : 1)).toBeGreaterThan(0.05);
      for (const end of [from, to]) expect(Math.abs(end.y - 0.5)).toBeLessThan(0.41);
    }),
    { seed: 1 },
  );
});
