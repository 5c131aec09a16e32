import { clamp, distance, type Point } from '../core/geometry.ts';
import type { Gesture, Stroke } from '../core/gestures.ts';

// Distances are in screen fractions.
const SLOP = 0.012;
const STRAIGHT = 0.03;
/** A wheel's finger keeps clear of the system's edge gestures. */
const EDGE = 0.1;
/** A shorter stroke would be a tap. */
const LEAST_SCROLL = 0.06;
const SCROLL_MS = 150;
const HOLD_MS = 500;
/** A finger that rests this long at either end is not flicking. */
const PAUSE_MS = 100;
const SAMPLE_MS = 25;
const MOST_SAMPLES = 200;

/** A mouse reports nothing while it rests, so a long gap between two samples is a rest and then a move. */
function placeAt(stroke: Stroke, ms: number): Point {
  const to = stroke.find((point) => point.ms >= ms) ?? stroke.at(-1)!;
  const from = stroke.findLast((point) => point.ms < ms) ?? to;
  const span = Math.min(to.ms - from.ms, 2 * SAMPLE_MS);
  const share = span > 0 ? clamp(1 - (to.ms - ms) / span, 0, 1) : 1;
  return { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share };
}

/** The gesture that does what the mouse did, along its own path and at its own pace. The stroke starts at 0 ms. */
export function gestureOfStroke(stroke: Stroke): Gesture {
  const [{ x, y }] = stroke;
  const { ms, ...to } = stroke.at(-1)!;
  const from = { x, y };
  const leaving = stroke.find((point) => distance(point, from) > SLOP);
  if (!leaving) return ms < HOLD_MS ? { kind: 'tap', at: from } : { kind: 'long_press', at: from, ms };
  const length = stroke.reduce((sum, point, i) => sum + distance(point, stroke[i + 1] ?? point), 0);
  const rests = leaving.ms > 2 * PAUSE_MS || distance(placeAt(stroke, ms - PAUSE_MS), to) < SLOP;
  if (!rests && length <= distance(from, to) * (1 + STRAIGHT)) return { kind: 'swipe', from, to, ms };
  const count = clamp(Math.ceil(ms / SAMPLE_MS), 1, MOST_SAMPLES);
  return {
    kind: 'draw',
    points: [from, ...Array.from({ length: count }, (_, i) => placeAt(stroke, ((i + 1) * ms) / count))],
    ms,
  };
}

/** The finger movement for a wheel's scroll at `at`, along its stronger axis. */
export function gestureOfWheel(at: Point, by: Point): Gesture & { kind: 'scroll' } {
  const axis = Math.abs(by.x) > Math.abs(by.y) ? 'x' : 'y';
  const length = (by[axis] < 0 ? -1 : 1) * clamp(Math.abs(by[axis]), LEAST_SCROLL, 1 - 2 * EDGE);
  const start = clamp(at[axis], EDGE - Math.min(0, length), 1 - EDGE - Math.max(0, length));
  return { kind: 'scroll', from: { ...at, [axis]: start }, to: { ...at, [axis]: start + length }, ms: SCROLL_MS };
}
