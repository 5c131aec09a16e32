import type { Box, Size } from '../core/geometry.ts';
import { clamp } from '../core/geometry.ts';
import type { Picture } from '../core/picture.ts';

/** Pixels per point, taking the screen to be as wide as a phone. Sizes given in points hold on any device. */
export const pointSize = ({ width, height }: Size): number => clamp(Math.min(width, height) / 390, 1, 4);

/** The screen without its status bar and its navigation bar. */
export const bodyOf = ({ width, height }: Size): Box => ({
  left: 0,
  top: Math.round(height * 0.055),
  right: width,
  bottom: Math.round(height * 0.95),
});

/** Brightness times 256, weighted as JPEG does, so that noise in the colour channels cancels. */
export const lumaAt = (data: Uint8Array, i: number): number => 77 * data[i]! + 150 * data[i + 1]! + 29 * data[i + 2]!;

/** The mean brightness of a square of pixels. */
export function cellMean({ data, width, channels }: Picture, left: number, top: number, cell: number): number {
  let sum = 0;
  for (let y = top; y < top + cell; y++) {
    const start = (y * width + left) * channels;
    for (let i = start; i < start + cell * channels; i += channels) sum += lumaAt(data, i);
  }
  return sum / (256 * cell * cell);
}

export const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1] ?? 0;

/** Nothing is drawn between the system bars: a screen that is off, protected or yet to paint. */
export function isBlank(picture: Picture): boolean {
  const { data, width, channels } = picture;
  const { top, bottom } = bodyOf(picture);
  const step = Math.round(pointSize(picture));
  // A window's rounded corners and border are not content.
  const inset = 8 * step;
  let edges = 0;
  for (let y = top; y < bottom; y += step) {
    for (let x = inset; x < width - inset; x += step) {
      const i = (y * width + x) * channels;
      if (Math.abs(lumaAt(data, i) - lumaAt(data, i - 2 * step * channels)) > 20 * 256 && ++edges > 12) return false;
    }
  }
  return true;
}
