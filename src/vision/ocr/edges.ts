import type { Picture } from '../../core/picture.ts';
import { blankPixels, type Pixels } from './plane.ts';

/** Layout is judged with the short side near this many pixels, about one to a point on a phone. */
const SHORT_SIDE = 480;

export interface Sketch extends Pixels {
  /** Picture pixels to one of these. */
  step: number;
}

/** A small grey copy of the picture. */
export function sketchOf({ data, width, height, channels }: Picture): Sketch {
  const step = Math.max(1, Math.round(Math.min(width, height) / SHORT_SIDE));
  const sketch = blankPixels(Math.floor(width / step), Math.floor(height / step));
  const grey = sketch.data;
  // Two samples on a diagonal meet any stroke that is thick enough to read.
  const diagonal = (step >> 1) * (width + 1) * channels;
  const stride = step * channels;
  for (let y = 0, out = 0; y < sketch.height; y++) {
    for (let at = y * step * width * channels, end = out + sketch.width; out < end; at += stride, out++) {
      const other = at + diagonal;
      grey[out] =
        ((data[at]! + data[other]!) * 5 + (data[at + 1]! + data[other + 1]!) * 9 + (data[at + 2]! + data[other + 2]!) * 2) >> 5;
    }
  }
  return { ...sketch, step };
}

/** Marks the pixels across which the grey changes by more than `least`. */
export function edgesOf({ data, width, height }: Pixels, least: number): Pixels {
  const edges = blankPixels(width, height);
  const marks = edges.data;
  for (let y = 1; y < height - 1; y++) {
    for (let at = y * width + 1, end = at + width - 2; at < end; at++) {
      const here = data[at]!;
      const across = data[at + 1]! - here;
      const down = data[at + width]! - here;
      if (across > least || across < -least || down > least || down < -least) marks[at] = 1;
    }
  }
  return edges;
}
