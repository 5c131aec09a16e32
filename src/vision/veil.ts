import { areaOf, type Box, clip, grow, heightOf, sameSize } from '../core/geometry.ts';
import type { Picture } from '../core/picture.ts';
import { bodyOf, cellMean, pointSize } from './pixels.ts';

/** The most contrast that a veil lets through. Pale ones are heavier, and a theme may pale its ink a little. */
const MOST_LEFT = { dark: 0.86, pale: 0.66 };
/** Below this nothing can be read, so the likeness is chance. */
const LEAST_LEFT = 0.08;
/** In grey levels. */
const NOISE = 9;
const LEAST_INK = 40;
/** Of the ink away from the label, the share that must have faded with it. A dialog may hide the rest. */
const FADED_SHARE = 0.3;

type Pair = [before: number, after: number];

/** Each cell's brightness in both pictures, row by row. */
function pairsIn(before: Picture, after: Picture, { left, top, right, bottom }: Box, cell: number): Pair[] {
  const pairs: Pair[] = [];
  for (let y = top; y + cell <= bottom; y += cell)
    for (let x = left; x + cell <= right; x += cell) pairs.push([cellMean(before, x, y, cell), cellMean(after, x, y, cell)]);
  return pairs;
}

/** The straight line that best takes the earlier brightness to the later. */
function lineThrough(pairs: Pair[]): { left: number; lift: number; explains(pair: Pair): boolean } {
  const mean = (of: (pair: Pair) => number) => pairs.reduce((sum, pair) => sum + of(pair), 0) / pairs.length;
  const [was, is] = [mean(([before]) => before), mean(([, after]) => after)];
  const left = mean(([before, after]) => (before - was) * (after - is)) / mean(([before]) => (before - was) ** 2);
  const lift = is - left * was;
  return { left, lift, explains: ([before, after]) => Math.abs(left * before + lift - after) <= NOISE };
}

/**
 * Whether a see-through layer of any colour has come over `box` since the earlier picture: the label is as it was but
 * fainter, and so is the page around it. One picture alone cannot tell a white scrim from pale text.
 */
export function isVeiled(before: Picture, after: Picture, box: Box): boolean {
  if (before.data === after.data || !sameSize(before, after)) return false;
  const cell = Math.round(2 * pointSize(after));
  const own = clip(grow(box, heightOf(box) / 4), after);
  const label = pairsIn(before, after, own, cell);
  const { left, lift, explains } = lineThrough(label);
  const isPale = lift > 128 * (1 - left);
  if (!(left >= LEAST_LEFT && left <= MOST_LEFT[isPale ? 'pale' : 'dark'])) return false;
  if (label.filter(explains).length < 0.95 * label.length) return false;

  // A disabled button fades alone, so its row does not count.
  const row = grow(own, 0, heightOf(box));
  const body = bodyOf(after);
  const page = [
    { ...body, bottom: row.top },
    { ...body, top: row.bottom },
  ].flatMap((part) => (areaOf(part) > 0 ? pairsIn(before, after, clip(part, after), cell) : []));
  const hasInk = (i: number, side: 0 | 1, least: number) => Math.abs(page[i]![side] - page[i - 1]![side]) >= least;
  let [inked, faded, kept] = [0, 0, 0];
  for (let i = 1; i < page.length; i++) {
    if (!hasInk(i, 0, LEAST_INK)) continue;
    inked++;
    if (page.slice(i - 1, i + 1).every(([was, is]) => Math.abs(was - is) <= NOISE / 2)) kept++;
    else if (explains(page[i - 1]!) && explains(page[i]!) && hasInk(i, 1, (LEAST_INK * left) / 2)) faded++;
  }
  return faded >= FADED_SHARE * inked && faded > 4 * kept;
}
