import { type Box, heightOf, union, widthOf } from '../../core/geometry.ts';
import { baselineOf } from './boxes.ts';
import { inkRuns } from './ink.ts';
import type { Pixels } from './plane.ts';

/** The item without a text caret at either end: a thin bar that stands above every letter and below the baseline. */
export function withoutCaret(ink: Pixels, item: Box): Box {
  const height = heightOf(item);
  if (widthOf(item) < height * 0.5) return item;
  const isBar = (x: number) => {
    let count = 0;
    for (let y = item.top; y < item.bottom; y++) if (ink.data[y * ink.width + x]! > 30) count++;
    return count >= height * 0.92;
  };
  for (const step of [1, -1]) {
    const edge = step === 1 ? item.left : item.right - 1;
    const start = isBar(edge) ? edge : edge + step;
    let end = start;
    while (isBar(end) && Math.abs(end - start) <= height * 0.25 + 1) end += step;
    if (end === start || isBar(end)) continue;
    const rest = step === 1 ? { ...item, left: end } : { ...item, right: end + 1 };
    const runs = inkRuns(ink, rest);
    if (!runs.length) continue;
    const letters = runs.reduce(union);
    const baseline = baselineOf(runs, true)!;
    const isInked = (y: number) => ink.data[y * ink.width + ((start + end - step) >> 1)]! > 30;
    let { top, bottom } = item;
    while (isInked(top - 1)) top--;
    while (isInked(bottom)) bottom++;
    if (letters.top - top >= height * 0.06 && bottom - baseline >= height * 0.1) return letters;
  }
  return item;
}
