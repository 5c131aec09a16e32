import { type Box, centerOf, clip, contains, heightOf, widthOf } from '../core/geometry.ts';
import type { Picture } from '../core/picture.ts';
import { Page } from './ocr/page.ts';
import { lumaAt } from './pixels.ts';

const LINES = 5;
/** Bold is about a tenth wider. */
const SAME_PROPORTION = 1.2;
const ALIKE = 0.7;

/** The brightness of a box on a grid, less its mean and scaled to length 1, so that size and colours do not matter. */
function shapeOf(picture: Picture, area: Box, columns: number): Float32Array {
  const box = clip(area, picture);
  const shape = new Float32Array(columns * LINES);
  const counts = new Float32Array(shape.length);
  for (let y = box.top; y < box.bottom; y++) {
    const row = Math.floor(((y - box.top) * LINES) / heightOf(box)) * columns;
    for (let x = box.left; x < box.right; x++) {
      const cell = row + Math.floor(((x - box.left) * columns) / widthOf(box));
      shape[cell]! += lumaAt(picture.data, (y * picture.width + x) * picture.channels);
      counts[cell]!++;
    }
  }
  const means = shape.map((sum, i) => sum / (counts[i] || 1));
  // All text is darkest along its middle, so each row is taken against its own mean.
  for (let start = 0; start < means.length; start += columns) {
    const row = means.subarray(start, start + columns);
    const mean = row.reduce((sum, value) => sum + value, 0) / columns;
    row.set(row.map((value) => value - mean));
  }
  const length = Math.sqrt(means.reduce((sum, value) => sum + value * value, 0)) || 1;
  return means.map((value) => value / length);
}

/** How many other lines are shaped like the words in `box`, in any size or colour. It runs no OCR model. */
export function countLookalikes(picture: Picture, box: Box): number {
  const proportion = (each: Box) => widthOf(each) / heightOf(each);
  const columns = Math.max(LINES, Math.round(proportion(box) * LINES * 0.8));
  const wanted = shapeOf(picture, box, columns);
  return new Page(picture).plain.filter((line) => {
    const ratio = proportion(line.box) / proportion(box);
    if (contains(line.box, centerOf(box)) || ratio > SAME_PROPORTION || ratio < 1 / SAME_PROPORTION) return false;
    return Math.abs(shapeOf(picture, line.box, columns).reduce((sum, value, i) => sum + value * wanted[i]!, 0)) >= ALIKE;
  }).length;
}
