import { type Box, clip, grow, heightOf, moved, union, widthOf } from '../../core/geometry.ts';
import type { Picture } from '../../core/picture.ts';
import { withoutCaret } from './caret.ts';
import { groundAround, type Ink, inkRuns, liftInk, type Run } from './ink.ts';

/** A gap of this many line heights parts two items of a row. */
export const ITEM_GAP = 1.25;

function inkedRows({ data, width, height }: Ink, left: number, right: number): boolean[] {
  return Array.from({ length: height }, (_, y) => {
    let count = 0;
    for (let at = (y * width + left) | 0, end = (y * width + right) | 0; at < end; at++) count += (90 - data[at]!) >>> 31;
    // A row that is all ink is a rule or the edge of a button.
    return count > 0 && count < (right - left) * 0.95;
  });
}

/** The rows of the line that crosses the middle of `rough`, with its accents and without the lines around it. */
function lineRows(ink: Ink, rough: Box): [number, number] {
  const inked = inkedRows(ink, rough.left, rough.right);
  const quarter = heightOf(rough) >> 2;
  let [top, bottom] = [rough.top + quarter + (quarter >> 1), rough.bottom - quarter - (quarter >> 1)];
  while (top > 0 && inked[top - 1]) top--;
  while (bottom < ink.height && inked[bottom]) bottom++;
  if (top === 0) top = rough.top;
  if (bottom === ink.height) bottom = rough.bottom;
  const height = bottom - top;
  let accent = top;
  while (accent > 0 && !inked[accent - 1] && top - accent < height * 0.22) accent--;
  const accentBottom = accent;
  while (accent > 0 && inked[accent - 1]) accent--;
  return [accent > 0 && accent < accentBottom && accentBottom - accent < height * 0.35 ? accent : top, bottom];
}

/** The runs in groups, parted by gaps of at least `gap` pixels. */
function groupRuns(runs: Run[], gap: number): Run[][] {
  const groups: Run[][] = [];
  runs.forEach((run, at) => {
    if (!at || run.left - runs[at - 1]!.right >= gap) groups.push([]);
    groups.at(-1)!.push(run);
  });
  return groups;
}

/** Whether the shape stands out above and below the words, as no letter of theirs can. */
function towersOver(shape: Box, words: Box): boolean {
  const height = heightOf(words);
  const overhang = Math.min(words.top - shape.top, shape.bottom - words.bottom);
  return heightOf(shape) >= height * 1.45 && overhang >= height * 0.08 && widthOf(shape) >= heightOf(shape) * 0.45;
}

/** Parts an item from a large icon at either end, beside which its text would be too small to read. */
function apartFromIcons(runs: Run[]): Box[] {
  const item = runs.reduce(union);
  const words = groupRuns(runs, heightOf(item) * 0.18).map((word) => word.reduce(union));
  const count = words.length;
  for (const [start, end] of [
    [1, count],
    [0, count - 1],
    [1, count - 1],
  ]) {
    const [middle, icons] = [words.slice(start, end), [...words.slice(0, start), ...words.slice(end)]];
    const text = middle.length ? middle.reduce(union) : undefined;
    if (!text || heightOf(text) < Math.max(5, heightOf(item) * 0.2) || !icons.every((icon) => towersOver(icon, text))) continue;
    const rest = runs.filter((run) => run.left >= text.left && run.right <= text.right);
    return [...icons, ...groupRuns(rest, heightOf(text) * ITEM_GAP).flatMap(apartFromIcons)];
  }
  return [item];
}

/** Fits a detector's rough box to the ink in it. Items that are far apart come back as separate boxes. */
export function hugInk(picture: Picture, rough: Box): Box[] {
  // The detector's box around a lone character may be well short of it.
  const slack = widthOf(rough) < heightOf(rough) * 2 ? 0.7 : 0.25;
  const area = clip(grow(rough, heightOf(rough) * 1.5, heightOf(rough) * slack), picture);
  const ink = liftInk(picture, area, rough);
  const inner = moved(rough, { x: -area.left, y: -area.top });
  const [top, bottom] = lineRows(ink, inner);
  const height = bottom - top;
  const runs = inkRuns(ink, { left: 0, top, right: ink.width, bottom });
  let first = runs.findIndex((run) => run.right > inner.left);
  let last = runs.findLastIndex((run) => run.left < inner.right);
  if (first < 0 || last < first) return [];
  if (groundAround(picture, rough).clutter > 0.3 || widthOf(runs[first]!) > height * 4 || widthOf(runs[last]!) > height * 4)
    return [moved({ ...inner, top, bottom }, { x: area.left, y: area.top })];
  // The detector may leave out a sign or a last digit, which would change the meaning.
  const continues = (run: Run | undefined, gap: number) => run && gap < height * 0.3 && run.left > 0 && run.right < ink.width;
  while (continues(runs[first - 1], runs[first]!.left - (runs[first - 1]?.right ?? 0))) first--;
  while (continues(runs[last + 1], (runs[last + 1]?.left ?? 0) - runs[last]!.right)) last++;
  const items = groupRuns(runs.slice(first, last + 1), height * ITEM_GAP).flatMap(apartFromIcons);
  return items.map((item) => moved(withoutCaret(ink, item), { x: area.left, y: area.top })).filter((item) => heightOf(item) >= 4);
}
