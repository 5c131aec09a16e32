import { type Box, centerOf, clamp, clip, grow, heightOf } from '../core/geometry.ts';
import type { Picture } from '../core/picture.ts';
import { median } from './pixels.ts';

export type Colour = [number, number, number];

export function colourAt({ data, width, height, channels }: Picture, x: number, y: number): Colour {
  const i = (clamp(Math.round(y), 0, height - 1) * width + clamp(Math.round(x), 0, width - 1)) * channels;
  return [data[i]!, data[i + 1]!, data[i + 2]!];
}

export const colourGap = (a: Colour, b: Colour): number =>
  Math.max(Math.abs(a[0] - b[0]), Math.abs(a[1] - b[1]), Math.abs(a[2] - b[2]));
export const saturation = (colour: Colour): number => Math.max(...colour) - Math.min(...colour);

/** The colour around a piece of text. */
export function backgroundOf(picture: Picture, box: Box): Colour {
  const rim = grow(box, heightOf(box) / 6);
  const samples = Array.from({ length: 16 }, (_, i) =>
    colourAt(picture, rim.left + ((i >> 1) * (rim.right - rim.left)) / 7, i % 2 ? rim.top : rim.bottom),
  );
  const channel = (c: 0 | 1 | 2) => median(samples.map((colour) => colour[c]));
  return [channel(0), channel(1), channel(2)];
}

export interface Appearance {
  /** How far the ink is from its background, from 0 to 255. */
  contrast: number;
  /** How much of its box the ink fills: higher for bold. */
  weight: number;
  /** The text has a colour, as links and text buttons do. */
  tinted: boolean;
  /** The text sits on a shape of its own, as on a button. */
  filled: boolean;
}

export function appearanceOf(picture: Picture, box: Box): Appearance {
  const background = backgroundOf(picture, box);
  const { left, top, right, bottom } = clip(box, picture);
  let ink = background;
  let contrast = 1;
  let total = 0;
  for (let y = top; y < bottom; y++) {
    for (let x = left; x < right; x++) {
      const colour = colourAt(picture, x, y);
      const difference = colourGap(colour, background);
      total += difference;
      if (difference > contrast) [ink, contrast] = [colour, difference];
    }
  }
  const height = heightOf(box);
  const middle = centerOf(box).y;
  const endsWithin = (direction: number) =>
    Array.from({ length: Math.ceil(1.5 * height) }, (_, i) => middle + direction * (height * 0.7 + i)).some(
      (y) => colourGap(colourAt(picture, left - height / 4, y), background) > 20,
    );
  return {
    contrast,
    weight: total / contrast / Math.max(1, (right - left) * (bottom - top)),
    tinted: saturation(ink) > 70,
    filled: colourGap(colourAt(picture, 1, middle), background) > 20 && endsWithin(-1) && endsWithin(1),
  };
}
