import type { Point } from './geometry.ts';

/** One finger's intent. Points are fractions of the screen as it is now turned: (0, 0) is top left, (1, 1) bottom right. */
export type Gesture =
  | { kind: 'tap'; at: Point }
  | { kind: 'double_tap'; at: Point }
  | { kind: 'long_press'; at: Point; ms: number }
  /** Lifts while moving, so lists fling and pages turn. */
  | { kind: 'swipe'; from: Point; to: Point; ms: number }
  /** Moves the content by the finger's distance and no further. */
  | { kind: 'scroll'; from: Point; to: Point; ms: number }
  /** Holds to pick something up, then carries it. */
  | { kind: 'drag'; from: Point; to: Point; ms: number }
  | { kind: 'draw'; points: Point[]; ms: number };

/** Where the finger is, `ms` after the gesture began. */
export interface Waypoint extends Point {
  ms: number;
}

/** The finger goes down at the first waypoint, moves in straight lines, and lifts at the last. */
export type Stroke = [Waypoint, ...Waypoint[]];

const DOUBLE_TAP_GAP_MS = 60;
/** Past the long-press time of Android and iOS. */
const PICK_UP_MS = 650;
/** Longer than the 100 ms over which phones measure a fling's speed. */
export const REST_MS = 130;

/** A gesture as timed strokes, for drivers that play raw touches. `holdMs` is how long a tap stays down. */
export function strokesOf(gesture: Gesture, holdMs: number): Stroke[] {
  const at = ({ x, y }: Point, ms: number): Waypoint => ({ x, y, ms });
  const press = (point: Point, start: number, ms: number): Stroke => [at(point, start), at(point, start + ms)];
  switch (gesture.kind) {
    case 'tap':
      return [press(gesture.at, 0, holdMs)];
    case 'double_tap':
      return [press(gesture.at, 0, holdMs), press(gesture.at, holdMs + DOUBLE_TAP_GAP_MS, holdMs)];
    case 'long_press':
      return [press(gesture.at, 0, gesture.ms)];
    case 'swipe':
      return [[at(gesture.from, 0), at(gesture.to, gesture.ms)]];
    case 'scroll':
      return [[at(gesture.from, 0), ...press(gesture.to, gesture.ms, REST_MS)]];
    case 'drag':
      return [[...press(gesture.from, 0, PICK_UP_MS), ...press(gesture.to, PICK_UP_MS + gesture.ms, REST_MS)]];
    case 'draw': {
      const [first, ...rest] = gesture.points;
      return first ? [[at(first, 0), ...rest.map((point, i) => at(point, ((i + 1) * gesture.ms) / rest.length))]] : [];
    }
  }
}

/** The stroke with a waypoint at least every `stepMs` wherever it moves. */
export function sampled(stroke: Stroke, stepMs: number): Stroke {
  const [first, ...rest] = stroke;
  const samples: Stroke = [first];
  let from = first;
  for (const to of rest) {
    const moves = to.x !== from.x || to.y !== from.y;
    const count = moves ? Math.max(1, Math.ceil((to.ms - from.ms) / stepMs)) : 1;
    for (let i = 1; i <= count; i++) {
      const along = (key: keyof Waypoint) => from[key] + ((to[key] - from[key]) * i) / count;
      samples.push({ x: along('x'), y: along('y'), ms: along('ms') });
    }
    from = to;
  }
  return samples;
}

/** The finger's direction: `up` shows what lies below. */
export const DIRECTIONS = ['up', 'down', 'left', 'right'] as const;
export type Direction = (typeof DIRECTIONS)[number];
