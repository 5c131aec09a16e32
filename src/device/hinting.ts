import type { Frame, Rows } from '../core/driver.ts';
import { type Box, boxOf, grow, heightOf, moved, type Point, union } from '../core/geometry.ts';
import { fromRect, type Guard, type Hint, toRect } from '../core/hints.ts';
import { covers } from '../vision/changes.ts';
import { hashRows, hashScreen } from '../vision/fingerprint.ts';
import { guardHolds, guardShifts, makeGuard } from '../vision/guard.ts';
import { countLookalikes } from '../vision/lookalikes.ts';
import { bodyOf } from '../vision/pixels.ts';
import { sketchOf } from '../vision/sketch.ts';
import type { TextMatch } from '../vision/text.ts';
import type { Resolved } from './resolve.ts';
import type { Scope } from './session.ts';
import { labelsOf, type Purpose, type Target } from './target.ts';

const HOME: Point = { x: 0, y: 0 };

/** A guard is a picture of its line, so a target that shows a secret gets none and is always read. */
export const isSecret = ({ session }: Scope, target: Target): boolean =>
  labelsOf(target).some((label) => session.secrets.mask(label) !== label);

export function guardOf(frame: Frame, { box, line, whole, text }: TextMatch): Guard {
  const height = heightOf(box);
  if (!text) return makeGuard(frame, box, height * 0.6);
  // The rest of a line may change. A word's room before the label shows a negation; a letter's room after it, a digit.
  const wrapped = heightOf(line.box) > 1.7 * height;
  const area =
    whole || wrapped
      ? grow(union(line.box, box), 1.2 * height, 0)
      : { ...box, left: box.left - 3 * height, right: box.right + 1.2 * height };
  // A line that starts in lower case goes on from the one above, which may come to end in a negation.
  const above = /^\p{Ll}+(\s|[.,!?]?$)/u.test(text) &&
    line.text.startsWith(text) && { ...boxOf(frame), top: area.top - 1.6 * height, bottom: area.top };
  return makeGuard(frame, grow(above ? union(area, above) : area, 0, height / 4), height);
}

/** The rows in which a new match would change which one is meant. */
function spanOf(frame: Frame, target: Target, { match, anchors }: Resolved): Rows | undefined {
  const { top, bottom } = anchors.reduce((all, { box }) => union(all, box), match.box);
  if (target.index !== undefined || target.first)
    return { top: Math.min(bodyOf(frame).top, Math.floor(top)), bottom: Math.ceil(bottom) };
  if (target.above === undefined && target.below === undefined) return undefined;
  return { top: Math.floor(top), bottom: Math.ceil(bottom) };
}

export const spanHint = (frame: Frame, { top, bottom }: Rows): Hint['span'] => [top, bottom, hashRows(frame, { top, bottom })];

export function spanHolds({ span }: Hint, frame: Frame): boolean {
  if (!span) return true;
  const rows = { top: span[0], bottom: span[1] };
  return rows.bottom <= frame.height && covers(frame, rows) && hashRows(frame, rows) === span[2];
}

/** The hint that finds this match again without reading, unless it shows a secret. */
export function hintOf({ session }: Scope, frame: Frame, target: Target, purpose: Purpose, resolved: Resolved): Hint | undefined {
  const lines = [resolved.match, ...resolved.anchors];
  if (lines.some(({ line }) => session.secrets.showsIn(line.text))) return undefined;
  const guards = lines.map((match) => guardOf(frame, match));
  const span = spanOf(frame, target, resolved);
  const twins = purpose === 'touch' && !span ? twinsOf(guards, frame, resolved.match.box) : 0;
  return {
    at: toRect(resolved.match.box),
    guards,
    part: (purpose === 'touch' && !resolved.match.whole) || undefined,
    twins: twins || undefined,
    screen: hashScreen(frame),
    sketch: sketchOf(frame),
    span: span && spanHint(frame, span),
  };
}

/** A count that grows when another place comes to look like the label that singles the target out: its last anchor, or itself. */
export const twinsOf = (guards: Guard[], frame: Frame, box: Box): number =>
  Math.max(0, guardShifts(guards.at(-1)!, frame).length - 1) + (guards.length === 1 ? countLookalikes(frame, box) : 0);

/** Where the hint's guards all hold in this frame: in place, or moved as far as the last replayed scroll drifted. */
export function shiftOf(hint: Hint, frame: Frame, drift?: Point): Point | undefined {
  const { guards } = hint;
  return (drift && !hint.span ? [HOME, drift] : [HOME]).find((shift) =>
    guards?.every((guard) => covers(frame, moved(fromRect(guard.box), shift)) && guardHolds(guard, frame, shift)),
  );
}

/** Waits are rounded up to a doubling, so that compiling again gives the same file. */
export const waitHint = (ms: number): number | undefined =>
  ms > 500 ? 1000 * 2 ** Math.max(0, Math.ceil(Math.log2(ms / 1000))) : undefined;
