import type { Frame } from '../core/driver.ts';
import { MirroirError } from '../core/errors.ts';
import { type Box, centerOf, contains, heightOf, type Point, toPixels, union } from '../core/geometry.ts';
import type { Direction } from '../core/gestures.ts';
import { resolve } from '../device/resolve.ts';
import type { Scope } from '../device/session.ts';
import type { Target } from '../device/target.ts';
import type { WrittenStep } from '../scenario/write.ts';
import { Changes } from '../vision/changes.ts';
import { bodyOf } from '../vision/pixels.ts';
import type { Scene } from './film.ts';
import { pointTarget } from './target-at.ts';

/** A phone takes a touch that starts this near an edge for a system gesture. */
const EDGE = 0.06;
/** A shorter swipe is replayed as it was made, since the step's own is much longer. */
const LONG_SWIPE = 0.25;
const SLOW_SWIPE_MS = 400;
/** `scroll_to` goes half a screen at a time, and a fling can go several. */
const SCROLLS_PER_SWIPE = 5;
const USUAL_MAX_SCROLLS = 10;

/** A swipe, or a turn of the wheel. */
export interface Sweep {
  kind: 'swipe' | 'scroll';
  from: Point;
  to: Point;
  ms: number;
  scene: Scene;
}

export const secondsOf = (ms: number): number => Math.min(60, Math.max(0.1, Math.round(ms / 100) / 10));

function directionOf({ from, to, scene: { frame } }: Sweep): Direction {
  const [x, y] = [(to.x - from.x) * frame.width, (to.y - from.y) * frame.height];
  if (Math.abs(x) > Math.abs(y)) return x < 0 ? 'left' : 'right';
  return y < 0 ? 'up' : 'down';
}

const isInside = ({ x, y }: Point) => Math.min(x, y, 1 - x, 1 - y) > EDGE;

/** Whether it may have been made to bring something into view. */
export const isScrolling = (sweep: Sweep): boolean => isInside(sweep.from) && ['up', 'down'].includes(directionOf(sweep));

export function swipeStep(sweep: Sweep): WrittenStep {
  const { kind, from, to, ms, scene } = sweep;
  const direction = directionOf(sweep);
  const [along, across] = direction === 'up' || direction === 'down' ? (['y', 'x'] as const) : (['x', 'y'] as const);
  const throughMiddle = Math.abs(from[across] - 0.5) < (along === 'y' ? 0.3 : 0.03) && scene.keyboardTop === undefined;
  const quick = kind === 'scroll' || ms < SLOW_SWIPE_MS;
  if (isInside(from) && throughMiddle && quick && Math.abs(to[along] - from[along]) >= LONG_SWIPE)
    return { type: 'swipe', args: { direction } };
  return { type: 'swipe', args: { from: pointTarget(from), to: pointTarget(to), duration: quick ? undefined : secondsOf(ms) } };
}

/** The `scroll_to` that does what the sweeps did, if they brought the target to `box` in this frame. */
export async function scrollStep(
  scope: Scope,
  sweeps: Sweep[],
  frame: Frame,
  { offset: _, ...target }: Target,
  box: Box,
): Promise<WrittenStep | undefined> {
  const [first] = sweeps;
  // An index counts what is in view, which depends on where a scroll stops.
  if (!first || target.point || target.index !== undefined) return undefined;
  const up = sweeps.reduce((sum, { from, to }) => sum + from.y - to.y, 0) > 0;
  const moved = new Changes(first.scene.frame, frame).regions.filter(({ bottom }) => bottom > bodyOf(frame).top);
  if (!moved.length) return undefined;

  let exact: true | undefined;
  for (const { scene } of sweeps) {
    const seen = await resolve(scope, scene.frame, target, { purpose: 'see', thorough: false });
    if (seen instanceof MirroirError) continue;
    const rise = centerOf(seen.match.box).y - centerOf(box).y;
    // Scrolling would stop early at a longer label that holds this one.
    if (!seen.match.whole) exact = true;
    else if (scene === first.scene && (up ? rise : -rise) < heightOf(box)) return undefined;
  }
  if (exact && (await resolve(scope, frame, { ...target, exact }, { purpose: 'see' })) instanceof MirroirError) return undefined;

  const changed = moved.reduce<Box>(union, moved[0]!);
  // Upright, a list is as wide as the screen, however short its labels.
  const list = frame.width < frame.height ? { ...changed, left: 0, right: frame.width } : changed;
  const usual = toPixels({ x: 0.5, y: up ? 0.75 : 0.25 }, frame);
  const reachable = contains(list, usual) && usual.y < (first.scene.keyboardTop ?? frame.height);
  const scrolls = Math.ceil(
    sweeps.reduce((sum, { kind, from, to }) => sum + (kind === 'swipe' ? SCROLLS_PER_SWIPE : 4 * Math.abs(to.y - from.y)), 0),
  );
  const args = {
    ...target,
    exact,
    direction: up ? undefined : 'down',
    max_scrolls: scrolls > USUAL_MAX_SCROLLS ? Math.min(scrolls, 1000) : undefined,
    from: reachable ? undefined : pointTarget(first.from),
  };
  return { type: 'scroll_to', args };
}
