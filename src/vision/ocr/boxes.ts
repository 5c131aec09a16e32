import { areaOf, type Box, heightOf, union } from '../../core/geometry.ts';

/** Negative where they overlap. */
export const gapAcross = (a: Box, b: Box): number => Math.max(a.left - b.right, b.left - a.right);
export const gapDown = (a: Box, b: Box): number => Math.max(a.top - b.bottom, b.top - a.bottom);

/** Where most of these letters end. Of two in the middle, the lower, unless `upper` is asked for. */
export const baselineOf = (letters: Box[], upper = false): number | undefined =>
  letters.map(({ bottom }) => bottom).sort((a, b) => a - b)[(letters.length - Number(upper)) >> 1];

export const intersection = (a: Box, b: Box): Box => ({
  left: Math.max(a.left, b.left),
  top: Math.max(a.top, b.top),
  right: Math.min(a.right, b.right),
  bottom: Math.min(a.bottom, b.bottom),
});

/** The share of the smaller box that lies in the other. */
export const sharedArea = (a: Box, b: Box): number => areaOf(intersection(a, b)) / Math.min(areaOf(a), areaOf(b));

export const scaleBox = (box: Box, x: number, y = x): Box => ({
  left: box.left * x,
  top: box.top * y,
  right: box.right * x,
  bottom: box.bottom * y,
});

/** Unites boxes until no two belong together. Only boxes within `reach` rows of each other are compared, the taller first. */
export function uniteBoxes(boxes: Box[], reach: number, belong: (tall: Box, short: Box) => boolean): Box[] {
  let united = boxes;
  for (let count = -1; count !== united.length; ) {
    count = united.length;
    const waiting: (Box | undefined)[] = united.toSorted((a, b) => a.top - b.top);
    united = [];
    for (let index = 0; index < waiting.length; index++) {
      let box = waiting[index];
      if (!box) continue;
      for (let next = index + 1; next < waiting.length; next++) {
        const other = waiting[next];
        if (!other) continue;
        if (other.top > box.bottom + reach) break;
        if (!(heightOf(box) >= heightOf(other) ? belong(box, other) : belong(other, box))) continue;
        box = union(box, other);
        waiting[next] = undefined;
      }
      united.push(box);
    }
  }
  return united;
}
