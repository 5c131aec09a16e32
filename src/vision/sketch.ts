import type { Box, Size } from '../core/geometry.ts';
import type { Picture } from '../core/picture.ts';
import { bodyOf, lumaAt, pointSize } from './pixels.ts';

const COLUMNS = 16;
const ROWS = 64;
/** Text and icons are sharper than this; a card's edge, a gradient and compression noise are not. */
const EDGE = 48 * 256;
const EDGES_FOR_INK = 3;

function cellAt(size: Size, index: number): Box {
  const { top, bottom } = bodyOf(size);
  const x = (column: number) => Math.floor((column * size.width) / COLUMNS);
  const y = (row: number) => top + Math.floor((row * (bottom - top)) / ROWS);
  const [column, row] = [index % COLUMNS, Math.floor(index / COLUMNS)];
  return { left: x(column), top: y(row), right: x(column + 1), bottom: y(row + 1) };
}

function hasInk(picture: Picture, { left, top, right, bottom }: Box): boolean {
  const { data, width, channels } = picture;
  const step = Math.round(pointSize(picture));
  let edges = 0;
  for (let y = top; y < bottom; y += step) {
    for (let x = Math.max(left, step); x < right; x += step) {
      const i = (y * width + x) * channels;
      if (Math.abs(lumaAt(data, i) - lumaAt(data, i - step * channels)) > EDGE && ++edges === EDGES_FOR_INK) return true;
    }
  }
  return false;
}

/** A screen's layout, too coarse to read: one bit for each cell that has ink, as base64. */
export function sketchOf(picture: Picture): string {
  const bits = Buffer.alloc((COLUMNS * ROWS) / 8);
  for (let i = 0; i < COLUMNS * ROWS; i++) if (hasInk(picture, cellAt(picture, i))) bits[i >> 3]! |= 1 << (i & 7);
  return bits.toString('base64');
}

/** The cells of a sketch that have ink, on a screen of that size. */
export function inkOf(sketch: string, size: Size): Box[] {
  const bits = Buffer.from(sketch, 'base64');
  const inked = Array.from({ length: COLUMNS * ROWS }, (_, i) => i).filter((i) => (bits[i >> 3] ?? 0) & (1 << (i & 7)));
  return inked.map((i) => cellAt(size, i));
}

/** The share of the inked cells that the sketch and the picture have in common, among those that `counts`. */
export function sketchLikeness(sketch: string, picture: Picture, counts: (cell: Box) => boolean): number {
  const keysOf = (each: string) => inkOf(each, picture).flatMap((cell) => (counts(cell) ? `${cell.left},${cell.top}` : []));
  const both = [...keysOf(sketch), ...keysOf(sketchOf(picture))];
  const either = new Set(both).size;
  return either ? (both.length - either) / either : 1;
}
