import { createHash } from 'node:crypto';
import { type Box, boxOf, clip, grow, heightOf, widthOf } from '../../core/geometry.ts';
import type { Picture } from '../../core/picture.ts';
import { blankPixels, drawScaled, type Pixels } from './plane.ts';

type Colour = [number, number, number];

/** A part of a picture as ink on nothing: 0 is its ground and 255 its strongest ink, whatever their colours. */
export interface Ink extends Pixels {
  box: Box;
  ground: Colour;
  /** How far the strongest ink is from the ground, in levels; negative when it is darker. */
  contrast: number;
}

/** Columns that all hold ink, in the ink's own pixels. */
export type Run = Box;

const LUMA: Colour = [0.3, 0.59, 0.11];

/** The median colour of the pixels just outside the box, and the share of them that is far from it. */
export function groundAround(picture: Picture, box: Box): { colour: Colour; clutter: number } {
  const { left, top, right, bottom } = clip(grow(box, 1), picture);
  const { data, width, channels } = picture;
  const step = Math.max(1, Math.round((right - left + bottom - top) / 48));
  const places: number[] = [];
  for (let x = left; x < right; x += step) places.push((top * width + x) * channels, ((bottom - 1) * width + x) * channels);
  for (let y = top; y < bottom; y += step) places.push((y * width + left) * channels, (y * width + right - 1) * channels);
  const levels = new Uint8Array(places.length);
  const colour = [0, 1, 2].map((channel) => {
    for (let i = 0; i < levels.length; i++) levels[i] = data[places[i]! + channel]!;
    return levels.sort()[levels.length >> 1]!;
  }) as Colour;
  const distance = (at: number) =>
    Math.abs((data[at]! - colour[0]) * LUMA[0] + (data[at + 1]! - colour[1]) * LUMA[1] + (data[at + 2]! - colour[2]) * LUMA[2]);
  return { colour, clutter: places.filter((at) => distance(at) > 24).length / places.length };
}

/** The mix of channels that shows the ink in `core` best, signed so that ink is positive. */
function inkAxis({ data, width, channels }: Picture, core: Box, ground: Colour): Colour {
  const sums: Colour = [0, 0, 0];
  const step = Math.max(1, heightOf(core) >> 3);
  for (let y = core.top; y < core.bottom; y += step)
    for (let at = (y * width + core.left) * channels, end = at + widthOf(core) * channels; at < end; at += channels)
      for (let channel = 0; channel < 3; channel++) {
        const change = data[at + channel]! - ground[channel]!;
        sums[channel]! += change * Math.abs(change);
      }
  const [red, green, blue] = sums.map((sum) => Math.sign(sum) * Math.sqrt(Math.abs(sum))) as Colour;
  const luma = red * LUMA[0] + green * LUMA[1] + blue * LUMA[2];
  const total = Math.abs(red) + Math.abs(green) + Math.abs(blue) || 1;
  // JPEG and video blur colour, so brightness is used wherever it shows the ink at all.
  return Math.abs(luma) >= total * 0.1
    ? (LUMA.map((share) => share * Math.sign(luma)) as Colour)
    : [red / total, green / total, blue / total];
}

/** The ink in `box`, with the colours judged in and around `core`. */
export function liftInk(picture: Picture, box: Box, core = box): Ink {
  const ground = groundAround(picture, core).colour;
  // In 256ths, to keep the loop below to whole numbers.
  const [red, green, blue] = inkAxis(picture, core, ground).map((share) => Math.trunc(share * 256) | 0) as Colour;
  const base = ground[0] * red + ground[1] * green + ground[2] * blue;
  const ink = blankPixels(widthOf(box), heightOf(box));
  const { data, width, channels } = picture;
  const levels = ink.data;
  const { left, right } = box;
  let strongest = 1;
  for (let y = box.top, out = 0; y < box.bottom; y++) {
    const inCore = y >= core.top && y < core.bottom;
    for (let x = left, at = (y * width + x) * channels; x < right; x++, at += channels, out++) {
      const level = (data[at]! * red + data[at + 1]! * green + data[at + 2]! * blue - base) >> 8;
      if (level <= 0) continue;
      levels[out] = level;
      if (level > strongest && inCore && x >= core.left && x < core.right) strongest = level;
    }
  }
  const gain = 255 / Math.max(strongest, 12);
  const scaled = new Uint8ClampedArray(256).map((_, level) => level * gain);
  for (let i = 0; i < levels.length; i++) levels[i] = scaled[levels[i]!]!;
  return { ...ink, box, ground, contrast: strongest * Math.sign(red + green + blue) };
}

export const fingerprint = ({ data, width }: Pixels): string => `${width}:${createHash('sha1').update(data).digest('base64')}`;

/** The stretches of columns that hold ink within a box. Faint text beside strong ink is judged by its own strength. */
export function inkRuns(ink: Pixels, { left, top, right, bottom } = boxOf(ink)): Run[] {
  const { data, width } = ink;
  const peaks = new Uint8Array(width);
  for (let y = top; y < bottom; y++)
    for (let x = left; x < right; x++) if (data[y * width + x]! > peaks[x]!) peaks[x] = data[y * width + x]!;
  const reach = Math.max(2, (bottom - top) >> 3);
  const runs: Run[] = [];
  for (let x = left; x < right; x++) {
    let near = 0;
    for (let other = Math.max(0, x - reach); other <= x + reach && other < width; other++) near = Math.max(near, peaks[other]!);
    const level = Math.max(48, near * 0.42);
    if (peaks[x]! < level) continue;
    let [first, last] = [top, bottom - 1];
    while (data[first * width + x]! < level) first++;
    while (data[last * width + x]! < level) last--;
    const run = runs.at(-1);
    if (run?.right === x)
      Object.assign(run, { right: x + 1, top: Math.min(run.top, first), bottom: Math.max(run.bottom, last + 1) });
    else runs.push({ left: x, top: first, right: x + 1, bottom: last + 1 });
  }
  return runs;
}

export interface StripShape {
  height: number;
  /** The height that the ink is scaled to. */
  inkHeight: number;
  /** Below 1 the text is narrowed, which makes it quicker to read. */
  stretch: number;
  margin: number;
}

const WIDEST_STRIP = 2400;

/** A part of the ink as dark text on white, at the size that an engine wants, and where in the strip it lies. */
export function makeStrip(
  ink: Ink,
  part: Box,
  { height, inkHeight, stretch, margin }: StripShape,
): { strip: Pixels; place: Box } {
  const scale = inkHeight / heightOf(part);
  const width = Math.min(WIDEST_STRIP, Math.max(2, Math.round(widthOf(part) * scale * stretch)));
  const tall = Math.max(1, Math.round(heightOf(part) * scale));
  const strip = blankPixels(Math.max(24, Math.ceil((width + 2 * margin) / 8) * 8), height);
  const [left, top] = [(strip.width - width) >> 1, (height - tall + 1) >> 1];
  const place = { left, top, right: left + width, bottom: top + tall };
  drawScaled(ink, part, strip, place);
  for (let i = 0; i < strip.data.length; i++) strip.data[i] = 255 - strip.data[i]!;
  return { strip, place };
}
