import { type Box, centerOf, heightOf } from '../core/geometry.ts';
import type { Relation } from './target.ts';

/** A control may sit between the two lines of its row, but the next row is further off than this many line heights. */
const SAME_ROW = 1.6;

/** How far `box` is from `anchor` in that direction, or undefined when it does not lie there. */
function distance(box: Box, relation: Relation, anchor: Box): number | undefined {
  const [from, to] = [centerOf(anchor), centerOf(box)];
  const sideways = Math.max(0, box.left - anchor.right, anchor.left - box.right);
  if (relation === 'above' || relation === 'below') {
    const lies = relation === 'above' ? to.y < anchor.top : to.y > anchor.bottom;
    return lies ? Math.abs(to.y - from.y) + sideways / 2 : undefined;
  }
  const lies = relation === 'left_of' ? to.x < anchor.left : to.x > anchor.right;
  const rise = Math.abs(to.y - from.y);
  return lies && rise <= SAME_ROW * Math.max(heightOf(anchor), heightOf(box)) ? sideways + 8 * rise : undefined;
}

export const liesBy = (box: Box, relation: Relation, anchor: Box): boolean => distance(box, relation, anchor) !== undefined;

/** The items nearest to the anchor in that direction: several when a person could not say which. */
export function nearestBy<T extends { box: Box }>(items: T[], relation: Relation, anchor: Box): T[] {
  const gaps = items.map(({ box }) => distance(box, relation, anchor) ?? Number.POSITIVE_INFINITY);
  const least = Math.min(...gaps);
  return items.filter((_, i) => gaps[i]! < least + heightOf(anchor) / 2);
}

/** Top to bottom, and left to right within a row. */
export function inReadingOrder<T extends { box: Box }>(items: T[]): T[] {
  const rows: T[][] = [];
  for (const item of items.toSorted((a, b) => centerOf(a.box).y - centerOf(b.box).y)) {
    const row = rows.at(-1);
    if (row?.[0] && centerOf(item.box).y < row[0].box.bottom) row.push(item);
    else rows.push([item]);
  }
  return rows.flatMap((row) => row.sort((a, b) => a.box.left - b.box.left));
}
