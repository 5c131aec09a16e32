import { type Box, heightOf, type Size, widthOf } from '../../core/geometry.ts';
import { correlation, type Pattern, patternOf, type Sums } from './sums.ts';

export interface Place {
  box: Box;
  /** The correlation with the template, at most 1. */
  score: number;
}

const LEAST_ROUGH_SCORE = 0.68;
const MEAN_TOLERANCE = 36;
const SPREAD_TOLERANCE = 1.6;

/** Every place where the picture roughly resembles the pattern drawn at `size`. */
export function sweep(sums: Sums, pattern: Pattern, size: Size): Place[] {
  const [cellWidth, cellHeight] = [size.width / (pattern.width + 1), size.height / (pattern.height + 1)];
  const [width, height] = [Math.round(sums.width / cellWidth) - 1, Math.round(sums.height / cellHeight) - 1];
  if (width < pattern.width || height < pattern.height) return [];
  const greys = sums.sample(
    { left: 0, top: 0, right: (width + 1) * cellWidth, bottom: (height + 1) * cellHeight },
    { width, height },
  );
  const { values, width: columns, height: rows } = pattern;
  const [least, most] = [(pattern.spread / SPREAD_TOLERANCE) ** 2, (pattern.spread * SPREAD_TOLERANCE) ** 2];
  const scores = new Float32Array(greys.length);
  const hits: number[] = [];
  const columnSums = new Float64Array(width);
  const columnSquares = new Float64Array(width);
  for (let y = 1 - rows; y + rows <= height; y++) {
    for (let x = 0; x < width; x++) {
      const entering = greys[(y + rows - 1) * width + x]!;
      const leaving = y > 0 ? greys[(y - 1) * width + x]! : 0;
      columnSums[x]! += entering - leaving;
      columnSquares[x]! += entering * entering - leaving * leaving;
    }
    for (let x = 1 - columns, sum = 0, squares = 0; y >= 0 && x + columns <= width; x++) {
      sum += columnSums[x + columns - 1]! - (x > 0 ? columnSums[x - 1]! : 0);
      squares += columnSquares[x + columns - 1]! - (x > 0 ? columnSquares[x - 1]! : 0);
      const mean = sum / values.length;
      const variance = squares / values.length - mean * mean;
      // Most of a screen is flat or of another shade, and ends here.
      if (x < 0 || variance < least || variance > most || Math.abs(mean - pattern.mean) > MEAN_TOLERANCE) continue;
      let product = 0;
      for (let row = 0, i = 0; row < rows; row++)
        for (let at = (y + row) * width + x, end = at + columns; at < end; at++) product += greys[at]! * values[i++]!;
      scores[y * width + x] = product / values.length / Math.sqrt(variance);
      if (scores[y * width + x]! >= LEAST_ROUGH_SCORE) hits.push(y * width + x);
    }
  }
  const around = [-width - 1, -width, -width + 1, -1, 1, width - 1, width, width + 1];
  return hits
    .filter((at) => around.every((offset) => (scores[at + offset] ?? 0) <= scores[at]!))
    .map((at) => {
      const [left, top] = [(at % width) * cellWidth, Math.floor(at / width) * cellHeight];
      return { box: { left, top, right: left + size.width, bottom: top + size.height }, score: scores[at]! };
    });
}

const MOVES = [
  [1, 0, 0],
  [-1, 0, 0],
  [0, 1, 0],
  [0, -1, 0],
  [0, 0, 1],
  [0, 0, -1],
] as const;
const MOST_CLIMBS = 6;

/** Moves and scales the box to where it fits the pattern best, in steps of the given shares of its size. */
export function refine(sums: Sums, pattern: Pattern, start: Box, steps: number[]): Place {
  const placeOf = (box: Box) => ({ box, score: correlation(pattern, patternOf(sums, box, pattern)) });
  let best = placeOf(start);
  for (const step of steps) {
    for (let climbs = 0, before: Place | undefined; before !== best && climbs < MOST_CLIMBS; climbs++) {
      before = best;
      for (const [right, down, out] of MOVES) {
        const { box } = best;
        const shift = Math.sqrt(widthOf(box) * heightOf(box)) * step;
        const [x, y] = [widthOf(box) * step * out, heightOf(box) * step * out];
        const next = placeOf({
          left: box.left + right * shift - x,
          top: box.top + down * shift - y,
          right: box.right + right * shift + x,
          bottom: box.bottom + down * shift + y,
        });
        if (next.score > best.score) best = next;
      }
    }
  }
  return best;
}
