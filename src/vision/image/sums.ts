import { type Box, heightOf, type Size, widthOf } from '../../core/geometry.ts';
import type { Picture } from '../../core/picture.ts';

/** Running totals of a picture's grey, from which the mean of any box comes in constant time. */
export class Sums {
  readonly width: number;
  readonly height: number;
  readonly #totals: Float64Array;

  constructor({ data, width, height, channels }: Picture) {
    this.width = width;
    this.height = height;
    const stride = width + 1;
    const totals = new Float64Array(stride * (height + 2) + 1);
    for (let y = 0, at = 0; y < height; y++) {
      for (let x = 0, row = 0, out = (y + 1) * stride + 1; x < width; x++, at += channels, out++) {
        row += data[at]! * 5 + data[at + 1]! * 9 + data[at + 2]! * 2;
        totals[out] = totals[out - stride]! + row / 16;
      }
    }
    this.#totals = totals;
  }

  /** The box as a grid of mean greys. Each is taken over two cells by two, so that a shift of part of a cell matters little. */
  sample(box: Box, grid: Size): Float32Array {
    const [columns, rows] = [grid.width + 2, grid.height + 2];
    const [cellWidth, cellHeight] = [widthOf(box) / (columns - 1), heightOf(box) / (rows - 1)];
    const corners = new Float64Array(columns * rows);
    const [totals, stride] = [this.#totals, this.width + 1];
    for (let row = 0, out = 0; row < rows; row++) {
      const y = Math.min(this.height, Math.max(0, box.top + row * cellHeight));
      const down = y - (y | 0);
      for (let column = 0; column < columns; column++) {
        const x = Math.min(this.width, Math.max(0, box.left + column * cellWidth));
        const across = x - (x | 0);
        const at = (y | 0) * stride + (x | 0);
        const upper = totals[at]! + (totals[at + 1]! - totals[at]!) * across;
        const lower = totals[at + stride]! + (totals[at + stride + 1]! - totals[at + stride]!) * across;
        corners[out++] = upper + (lower - upper) * down;
      }
    }
    const means = new Float32Array(grid.width * grid.height);
    const weight = 1 / (4 * cellWidth * cellHeight);
    for (let row = 0, out = 0; row < grid.height; row++)
      for (let at = row * columns, end = at + grid.width; at < end; at++)
        means[out++] = (corners[at + 2 * columns + 2]! - corners[at + 2 * columns]! - corners[at + 2]! + corners[at]!) * weight;
    return means;
  }
}

/** Greys with their mean taken out, scaled to a spread of 1. */
export interface Pattern extends Size {
  values: Float32Array;
  mean: number;
  spread: number;
}

export function patternOf(sums: Sums, box: Box, grid: Size): Pattern {
  const values = sums.sample(box, grid);
  let [sum, squares] = [0, 0];
  for (let i = 0; i < values.length; i++) {
    sum += values[i]!;
    squares += values[i]! ** 2;
  }
  const mean = sum / values.length;
  const spread = Math.sqrt(Math.max(1e-6, squares / values.length - mean ** 2));
  for (let i = 0; i < values.length; i++) values[i] = (values[i]! - mean) / spread;
  return { width: grid.width, height: grid.height, values, mean, spread };
}

export function correlation(a: Pattern, b: Pattern): number {
  let sum = 0;
  for (let i = 0; i < a.values.length; i++) sum += a.values[i]! * b.values[i]!;
  return sum / a.values.length;
}
