import { deflateRawSync, inflateRawSync } from 'node:zlib';
import { type Box, clip, heightOf, type Point, widthOf } from '../core/geometry.ts';
import { fromRect, type Guard, toRect } from '../core/hints.ts';
import type { Picture } from '../core/picture.ts';
import { cellMean } from './pixels.ts';

const LEVELS = 15;
/** Cells along a line's height: enough that a comma's tail fills most of one. */
const CELLS_PER_LINE = 8;
/** A cell may differ by this much of the line's contrast, plus a floor for compression noise on faint text. */
const TOLERANCE = { share: 0.075, floor: 11 };
/** Noise scatters, so the mean difference stays far below what one cell is allowed. A tint or a fade does not. */
const MEAN_TOLERANCE = 9;

interface Cells {
  columns: number;
  values: Float32Array;
  /** The cells that stand out most come first, so that a wrong place is refused at once. */
  order: number[];
  tolerance: number;
}

const decoded = new WeakMap<Guard, Cells | undefined>();

/** What `box` looks like now. `lineHeight` is the height of the text in it. */
export function makeGuard(picture: Picture, box: Box, lineHeight: number): Guard {
  const area = clip(box, picture);
  // A single pixel is too noisy to be a cell.
  const cell = Math.min(Math.max(2, Math.round(lineHeight / CELLS_PER_LINE)), widthOf(area), heightOf(area));
  const [columns, lines] = [Math.floor(widthOf(area) / cell), Math.floor(heightOf(area) / cell)];
  const means = Float32Array.from({ length: columns * lines }, (_, i) =>
    cellMean(picture, area.left + (i % columns) * cell, area.top + Math.floor(i / columns) * cell, cell),
  );
  const low = Math.floor(means.reduce((a, b) => Math.min(a, b)));
  const high = Math.ceil(means.reduce((a, b) => Math.max(a, b)));
  const levels = Uint8Array.from(means, (mean) => Math.round(((mean - low) * LEVELS) / (high - low || 1)));
  return {
    box: toRect({ ...area, right: area.left + columns * cell, bottom: area.top + lines * cell }),
    cell,
    range: [low, high],
    cells: deflateRawSync(levels, { level: 9 }).toString('base64'),
  };
}

function decode(guard: Guard): Cells | undefined {
  const box = fromRect(guard.box);
  const columns = widthOf(box) / guard.cell;
  const count = columns * (heightOf(box) / guard.cell);
  const [low, high] = guard.range;
  let levels: Buffer;
  try {
    levels = inflateRawSync(Buffer.from(guard.cells, 'base64'), { maxOutputLength: count });
  } catch {
    // A damaged guard never holds, so its step runs live.
    return undefined;
  }
  if (levels.length !== count || !Number.isInteger(columns)) return undefined;
  const values = Float32Array.from(levels, (level) => low + (level * (high - low)) / LEVELS);
  const background = levels[0]!;
  const order = [...levels.keys()].sort((a, b) => Math.abs(levels[b]! - background) - Math.abs(levels[a]! - background));
  return { columns, values, order, tolerance: TOLERANCE.floor + TOLERANCE.share * (high - low) };
}

/** What the guard remembers, one pixel a cell. */
export function guardPicture(guard: Guard): Picture | undefined {
  const cells = decode(guard);
  if (!cells) return undefined;
  const { columns, values } = cells;
  const data = Uint8Array.from({ length: 3 * values.length }, (_, i) => values[Math.floor(i / 3)]!);
  return { width: columns, height: values.length / columns, channels: 3, data };
}

/** Whether the picture looks as the guard remembers, at the guard's place moved by `shift`. */
export function guardHolds(guard: Guard, picture: Picture, shift: Point = { x: 0, y: 0 }): boolean {
  if (!decoded.has(guard)) decoded.set(guard, decode(guard));
  const cells = decoded.get(guard);
  const [left, top, right, bottom] = guard.box;
  if (!cells || left + shift.x < 0 || top + shift.y < 0 || right + shift.x > picture.width || bottom + shift.y > picture.height)
    return false;
  const { columns, values, order, tolerance } = cells;
  let total = 0;
  for (const i of order) {
    const x = left + shift.x + (i % columns) * guard.cell;
    const y = top + shift.y + Math.floor(i / columns) * guard.cell;
    const gap = Math.abs(cellMean(picture, x, y, guard.cell) - values[i]!);
    if (!(gap <= tolerance)) return false;
    total += gap;
  }
  return total <= MEAN_TOLERANCE * order.length;
}

/** Every shift along the guard's column and row at which it holds, near neighbours counted once. */
export function guardShifts(guard: Guard, picture: Picture): Point[] {
  const [left, top, right, bottom] = guard.box;
  const shifts: Point[] = [];
  const consider = (shift: Point) => {
    const known = shifts.some(({ x, y }) => Math.hypot(x - shift.x, y - shift.y) < (bottom - top) / 2);
    if (!known && guardHolds(guard, picture, shift)) shifts.push(shift);
  };
  consider({ x: 0, y: 0 });
  for (let y = -top; y <= picture.height - bottom; y++) consider({ x: 0, y });
  for (let x = -left; x <= picture.width - right; x++) consider({ x, y: 0 });
  return shifts;
}
