import { type Box, clip, grow, heightOf, union, widthOf } from '../../core/geometry.ts';
import type { Picture } from '../../core/picture.ts';
import { moveBox } from './boxes.ts';
import { withoutCaret } from './caret.ts';
import { groundAround, type Ink, inkRuns, liftInk, type Run } from './ink.ts';

/** A gap of this many line heights parts two items of a row. */
export const ITEM_GAP = 1.25;

function inkedRows({ data, width, height }: Ink, left: number, right: number): boolean[] {
  return Array.from({ length: height }, (_, y) => {
    let count = 0;
    for (let x = left; x < right; x++) if (data[y * width + x]! > 90) count++;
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

/** Fits a detector's rough box to the ink in it. Items that are far apart come back as separate boxes. */
export function hugInk(picture: Picture, rough: Box): Box[] {
  // The detector's box around a lone character may be well short of it.
  const slack = widthOf(rough) < heightOf(rough) * 2 ? 0.7 : 0.25;
  const area = clip(grow(rough, heightOf(rough) * 1.5, heightOf(rough) * slack), picture);
  const ink = liftInk(picture, area, rough);
  const inner = moveBox(rough, -area.left, -area.top);
  const [top, bottom] = lineRows(ink, inner);
  const height = bottom - top;
  const runs = inkRuns(ink, { left: 0, top, right: ink.width, bottom });
  let first = runs.findIndex((run) => run.right > inner.left);
  let last = runs.findLastIndex((run) => run.left < inner.right);
  if (first < 0 || last < first) return [];
  if (groundAround(picture, rough).clutter > 0.3 || widthOf(runs[first]!) > height * 4 || widthOf(runs[last]!) > height * 4)
    return [moveBox({ ...inner, top, bottom }, area.left, area.top)];
  // The detector may leave out a sign or a last digit, which would change the meaning.
  const continues = (run: Run | undefined, gap: number) => run && gap < height * 0.3 && run.left > 0 && run.right < ink.width;
  while (continues(runs[first - 1], runs[first]!.left - (runs[first - 1]?.right ?? 0))) first--;
  while (continues(runs[last + 1], (runs[last + 1]?.left ?? 0) - runs[last]!.right)) last++;
  const items: Box[] = [];
  for (const run of runs.slice(first, last + 1)) {
    const item = items.at(-1);
    if (item && run.left - item.right < height * ITEM_GAP) items[items.length - 1] = union(item, run);
    else items.push(run);
  }
  return items.map((item) => moveBox(withoutCaret(ink, item), area.left, area.top)).filter((item) => heightOf(item) >= 4);
}
