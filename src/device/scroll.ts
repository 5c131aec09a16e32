import type { Frame } from '../core/driver.ts';
import { MirroirError } from '../core/errors.ts';
import { type Box, centerOf, clamp, moved, type Point } from '../core/geometry.ts';
import type { Direction } from '../core/gestures.ts';
import { fromRect, type Hint } from '../core/hints.ts';
import { counted } from '../core/text.ts';
import { appearanceOf } from '../vision/appearance.ts';
import { guardShifts } from '../vision/guard.ts';
import { hintOf, isSecret, shiftOf, spanHolds } from './hinting.ts';
import { sendInput } from './input.ts';
import type { Found } from './live-search.ts';
import { explainMiss } from './misses.ts';
import { resolve } from './resolve.ts';
import type { Scope } from './session.ts';
import { restingScreen } from './settle.ts';
import { subjectOf, type Target } from './target.ts';

/** Of the screen. Less than is left between a header and a tab bar, so that every row shows whole at some stop. */
const STRIDE = 0.5;
const SCROLL_MS = 200;
/** A phone takes a touch that starts nearer the edge for a system gesture. */
const EDGE = 0.06;
const FAINT = 75;
const HEADINGS: Record<Direction, Point> = {
  up: { x: 0, y: -1 },
  down: { x: 0, y: 1 },
  left: { x: -1, y: 0 },
  right: { x: 1, y: 0 },
};

export interface ScrollOptions {
  direction: Direction;
  maxScrolls: number;
  /** Where the finger goes down, in screen fractions. */
  from?: Point;
}

/** A finger's path in that direction: through the middle of the screen, or from a given place. */
export function pathOf(direction: Direction, length: number, start?: Point): { from: Point; to: Point } {
  const { x, y } = HEADINGS[direction];
  const from = start ?? { x: 0.5 - (x * length) / 2, y: 0.5 - (y * length) / 2 };
  const along = (origin: number, heading: number) => (heading ? clamp(origin + heading * length, EDGE, 1 - EDGE) : origin);
  return { from, to: { x: along(from.x, x), y: along(from.y, y) } };
}

/** Scrolls until the target shows, the list ends, or `maxScrolls` is reached. */
export async function scrollTo(scope: Scope, target: Target, { direction, maxScrolls, from }: ScrollOptions): Promise<Found> {
  const { session, hints } = scope;
  const path = pathOf(direction, STRIDE, from);
  let frame = await restingScreen(scope);
  const subject = subjectOf('scroll', [target], frame);
  const hinted = !isSecret(scope, target);
  const [hint] = hinted ? hints.get(subject) : [];

  /** False at the end of the list. */
  async function scroll(finger: typeof path): Promise<boolean> {
    const gesture = { kind: 'scroll', ...finger, ms: SCROLL_MS } as const;
    await sendInput(scope, { kind: 'touch', gesture }, (progress) => session.driver.touch(progress, gesture));
    frame = await restingScreen({ ...scope, hints: { ...hints, recording: false } }, 'scrolled');
    // A list that bounces at its end comes back to where it was, and a scroll bar is all that is new.
    return session.reaction?.movedIn(frame) ?? false;
  }

  let miss: MirroirError | undefined;
  let ended = false;
  async function read(scrolls: number): Promise<Found | undefined> {
    const resolved = await resolve(scope, frame, target, { purpose: 'see' });
    if (resolved instanceof MirroirError) {
      miss = resolved;
      return undefined;
    }
    if (!ended && scrolls < maxScrolls && isUnderBar(frame, resolved.match.box)) return undefined;
    if (hinted && hints.replaying)
      hints.missed(hint ? 'the list no longer looks as it did' : 'it was not compiled with this label');
    const fresh = hinted && hints.recording ? hintOf(scope, frame, target, 'see', resolved) : undefined;
    if (fresh) hints.keep(subject, { ...fresh, scrolls });
    return { choice: 0, box: resolved.match.box, frame, resolved };
  }

  // Stops short of the compiled distance are only checked against the guard.
  const unread = Math.min(hint?.scrolls ?? 0, maxScrolls);
  let scrolls = 0;
  for (;;) {
    const guarded = hint && byGuard(scope, hint, frame);
    if (guarded) {
      hints.keep(subject, hint);
      return guarded;
    }
    const found = scrolls >= unread || ended ? await read(scrolls) : undefined;
    if (found) return found;
    if (ended || scrolls === maxScrolls) break;
    if (await scroll(path)) scrolls++;
    else ended = true;
  }

  // A live run would have read those stops, so go back over them before giving up.
  for (let back = unread ? scrolls : 0; back > 0 && (await scroll({ from: path.to, to: path.from })); back--) {
    const found = await read(back - 1);
    if (found) return found;
  }
  const how = ended
    ? `the list ended after ${counted(scrolls, 'scroll')}`
    : `raise max_scrolls to go past ${counted(scrolls, 'scroll')}`;
  throw await explainMiss(
    scope,
    frame,
    target,
    new MirroirError('not_found', `${miss?.message}: ${how}`, { evidence: miss?.evidence }),
  );
}

/** A row shows faintly through a translucent bar, where a touch would go to the bar. */
const isUnderBar = (frame: Frame, box: Box): boolean =>
  Math.abs(centerOf(box).y / frame.height - 0.5) > 0.3 && appearanceOf(frame, box).contrast < FAINT;

/** No scroll ends on quite the same pixel, so the guard is slid along the list. */
function byGuard({ session }: Scope, hint: Hint, frame: Frame): Found | undefined {
  const [guard] = hint.guards ?? [];
  if (!guard || !hint.at || !spanHolds(hint, frame)) return undefined;
  const shift = guardShifts(guard, frame).find((each) => shiftOf(hint, frame, each) !== undefined);
  if (!shift) return undefined;
  session.drift = shift;
  return { choice: 0, box: moved(fromRect(hint.at), shift), frame };
}
