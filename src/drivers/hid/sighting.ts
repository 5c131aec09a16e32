// Nothing here knows what the pointer looks like, which its user chooses: it is found by what it changes.
import { type Box, boxOf, clip, heightOf, type Point, type Size, sameSize, widthOf } from '../../core/geometry.ts';
import type { Picture } from '../../core/picture.ts';

/** Above the noise of H.264 and JPEG. */
const CHANGE = 26;
/** Changed pixels this near to each other belong to one thing. */
const CELL = 4;
const FEWEST_PIXELS = 6;

export interface Sighting extends Point {
  diameter: number;
}

function eachChange(before: Picture, after: Picture, area: Box, visit: (x: number, y: number) => void): void {
  if (before.data === after.data) return;
  const { left, top, right, bottom } = clip(area, after);
  const { width, channels } = after;
  const differs = (i: number) => Math.abs(before.data[i]! - after.data[i]!) > CHANGE;
  for (let y = top; y < bottom; y++) {
    const [start, end] = [(y * width + left) * channels, (y * width + right) * channels];
    if (Buffer.compare(before.data.subarray(start, end), after.data.subarray(start, end)) === 0) continue;
    for (let x = left, i = start; i < end; x++, i += channels) if (differs(i) || differs(i + 1) || differs(i + 2)) visit(x, y);
  }
}

export function changedWithin(before: Picture, after: Picture, area: Box): boolean {
  if (!sameSize(before, after)) return true;
  let count = 0;
  eachChange(before, after, area, () => count++);
  return count >= FEWEST_PIXELS;
}

/** Whether anything is drawn in the area, rather than one colour. */
export function hasDetail({ data, width, height, channels }: Picture, area: Box): boolean {
  const { left, top, right, bottom } = clip(area, { width, height });
  const first = (top * width + left) * channels;
  for (let y = top; y < bottom; y++) {
    for (let i = (y * width + left) * channels; i < (y * width + right) * channels; i++)
      if (Math.abs(data[i]! - data[first + (i % channels)]!) > CHANGE) return true;
  }
  return false;
}

function extend(box: Box, left: number, top: number, right: number, bottom: number): void {
  box.left = Math.min(box.left, left);
  box.top = Math.min(box.top, top);
  box.right = Math.max(box.right, right);
  box.bottom = Math.max(box.bottom, bottom);
}

/** The box of each connected patch of change. */
function changedPatches(before: Picture, after: Picture): Box[] {
  // A spare column keeps one row's end from neighbouring the next row's start.
  const columns = Math.ceil(after.width / CELL) + 1;
  const cells = new Map<number, Box>();
  eachChange(before, after, boxOf(after), (x, y) => {
    const index = Math.floor(y / CELL) * columns + Math.floor(x / CELL);
    const cell = cells.get(index);
    if (cell) extend(cell, x, y, x + 1, y + 1);
    else cells.set(index, { left: x, top: y, right: x + 1, bottom: y + 1 });
  });
  const neighbours = [-columns, 0, columns].flatMap((row) => [row - 1, row, row + 1]);
  const patches: Box[] = [];
  for (const [first, patch] of cells) {
    const open = [first];
    for (const index of open) {
      for (const step of neighbours) {
        const cell = cells.get(index + step);
        if (!cell) continue;
        cells.delete(index + step);
        extend(patch, cell.left, cell.top, cell.right, cell.bottom);
        open.push(index + step);
      }
    }
    patches.push(patch);
  }
  return patches;
}

/** Where along one axis a disc has its centre, if it would cover this stretch. The screen's edge may cut it off. */
function centreOf(start: number, end: number, extent: number, diameter: number): number | undefined {
  const slack = 2 + diameter * 0.1;
  const cut = start === 0 || end === extent;
  if (end - start > diameter + slack || end - start < (cut ? diameter / 2 : diameter) - slack) return undefined;
  if (!cut) return (start + end) / 2;
  return start === 0 ? end - diameter / 2 : start + diameter / 2;
}

export const shortSideOf = ({ width, height }: Size): number => Math.min(width, height);

/** What could be the pointer in `frame`, given a picture with it parked in the top-left corner. In pixels. */
export function sightings(parked: Picture, frame: Picture, knownDiameter?: number): Sighting[] {
  if (!sameSize(parked, frame)) return [];
  return changedPatches(parked, frame).flatMap((patch) => {
    const diameter = knownDiameter ?? (widthOf(patch) + heightOf(patch)) / 2;
    const share = diameter / shortSideOf(frame);
    if ((patch.left === 0 && patch.top === 0) || share < 0.02 || share > 0.2) return [];
    const x = centreOf(patch.left, patch.right, frame.width, diameter);
    const y = centreOf(patch.top, patch.bottom, frame.height, diameter);
    return x === undefined || y === undefined ? [] : [{ x, y, diameter }];
  });
}
