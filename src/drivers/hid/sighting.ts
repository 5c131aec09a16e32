// Nothing here knows what the pointer looks like, which its user chooses: it is a disc of changed pixels.
import {
  type Box,
  boxOf,
  centerOf,
  clip,
  grow,
  heightOf,
  type Point,
  type Size,
  sameSize,
  widthOf,
} from '../../core/geometry.ts';
import type { Picture } from '../../core/picture.ts';

/** Above the noise of H.264 and JPEG. */
const CHANGE = 26;
/** Changed pixels this near to each other belong to one thing. */
const CELL = 4;
const FEWEST_PIXELS = 6;
const ALIKE = 12;
const SPOKES = 32;
const LEAST_RIM_SCORE = 0.35;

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

/** Whether the surroundings of a point are the same but for a shift of a pixel or two: squares of them keep their brightness. */
export function looksAlike(before: Picture, after: Picture, { x, y }: Point, side: number): boolean {
  if (!sameSize(before, after)) return false;
  const steps = [-1.5, -0.5, 0.5].map((step) => step * side);
  const squares = steps.flatMap((dy) =>
    steps.map((dx) => ({ left: x + dx, top: y + dy, right: x + dx + side, bottom: y + dy + side })),
  );
  return squares.every((square) => {
    const { left, top, right, bottom } = clip(square, after);
    let sum = 0;
    for (let row = top * after.width; row < bottom * after.width; row += after.width)
      for (let i = (row + left) * after.channels; i < (row + right) * after.channels; i++)
        sum += before.data[i]! - after.data[i]!;
    return Math.abs(sum) <= ALIKE * side * side * after.channels;
  });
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

export const shortSideOf = ({ width, height }: Size): number => Math.min(width, height);

/** How much a pixel changed, up to `CHANGE` so that no part of a rim outweighs the rest. Nothing off the screen. */
function changeAt(before: Picture, after: Picture, x: number, y: number): number | undefined {
  if (x < 0 || y < 0 || x >= after.width || y >= after.height) return undefined;
  const start = (Math.floor(y) * after.width + Math.floor(x)) * after.channels;
  const of = (i: number) => Math.abs(before.data[i]! - after.data[i]!);
  return Math.min(CHANGE, Math.max(of(start), of(start + 1), of(start + 2)));
}

/** From -1 to 1: how far the change stops at this circle, all the way round. */
function rimScore(before: Picture, after: Picture, { x, y, diameter }: Sighting): number {
  let [sum, count] = [0, 0];
  for (let spoke = 0; spoke < SPOKES; spoke++) {
    const angle = (2 * Math.PI * spoke) / SPOKES;
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    const at = (beyond: number) => changeAt(before, after, x + cos * (diameter / 2 + beyond), y + sin * (diameter / 2 + beyond));
    const [inner, rim, outer, far] = [at(-3), at(-1), at(1), at(3)];
    if (inner === undefined || rim === undefined || outer === undefined || far === undefined) continue;
    sum += inner + rim - outer - far;
    count++;
  }
  return sum / (2 * CHANGE * Math.max(count, SPOKES / 5));
}

/** The disc that best explains a patch, which may be only part of it: a translucent pointer fades out over its own colour. */
function discAt(before: Picture, after: Picture, patch: Box, diameter: number): Sighting | undefined {
  const reach = (extent: number) => Math.abs(diameter - extent) / 2 + 2;
  const middle = centerOf(patch);
  const centres = grow(
    { left: middle.x, top: middle.y, right: middle.x, bottom: middle.y },
    reach(widthOf(patch)),
    reach(heightOf(patch)),
  );
  const { left, top, right, bottom } = clip(centres, after);
  let best: { disc?: Sighting; score: number } = { score: LEAST_RIM_SCORE };
  for (let y = top; y <= bottom; y++) {
    for (let x = left; x <= right; x++) {
      const score = rimScore(before, after, { x, y, diameter });
      if (score > best.score) best = { disc: { x, y, diameter }, score };
    }
  }
  return best.disc;
}

/** What could be the pointer in `frame`, given a picture with it parked in the top-left corner. In pixels. */
export function sightings(parked: Picture, frame: Picture, knownDiameter?: number): Sighting[] {
  if (!sameSize(parked, frame)) return [];
  return changedPatches(parked, frame).flatMap((patch) => {
    const extent = Math.max(widthOf(patch), heightOf(patch));
    const diameter = knownDiameter ?? extent;
    const share = diameter / shortSideOf(frame);
    if (share < 0.02 || share > 0.2 || extent < diameter * 0.4 || extent > diameter * 1.6) return [];
    const disc = discAt(parked, frame, patch, diameter);
    // The corner has changed because the pointer left it.
    return disc && Math.hypot(disc.x, disc.y) > diameter ? [disc] : [];
  });
}
