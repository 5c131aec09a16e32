import { createHash } from 'node:crypto';
import { type Box, boxOf, clip, grow, heightOf, moved, widthOf } from '../../core/geometry.ts';
import type { Picture } from '../../core/picture.ts';
import { intersection } from './boxes.ts';
import { blankPixels, type Pixels } from './plane.ts';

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

/** A column holds ink from this level, and from this share of the strongest level near it. */
const FAINTEST = 48;
const SHARE_OF_NEAR = 0.42;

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
  const step = Math.max(1, heightOf(core) >> 3);
  const sums = ground.map((level, channel) => {
    let sum = 0;
    for (let y = core.top; y < core.bottom; y += step) {
      const start = ((y * width + core.left) * channels + channel) | 0;
      for (let at = start, end = (start + widthOf(core) * channels) | 0; at < end; at += channels) {
        const change = data[at]! - level;
        sum += change * Math.abs(change);
      }
    }
    return sum;
  });
  const [red, green, blue] = sums.map((sum) => Math.sign(sum) * Math.sqrt(Math.abs(sum))) as Colour;
  const luma = red * LUMA[0] + green * LUMA[1] + blue * LUMA[2];
  const total = Math.abs(red) + Math.abs(green) + Math.abs(blue) || 1;
  // JPEG and video blur colour, so brightness is used wherever it shows the ink at all.
  return Math.abs(luma) >= total * 0.1
    ? (LUMA.map((share) => share * Math.sign(luma)) as Colour)
    : [red / total, green / total, blue / total];
}

// A box's sides may be stored as floats. `| 0` keeps the loops over pixels to whole numbers, which is several times faster.

/** Each pixel's distance from the ground along `axis`, whose shares are in 256ths. */
function levelsAlong({ data, width, channels }: Picture, box: Box, axis: Colour, ground: Colour): Pixels {
  const [red, green, blue] = [axis[0] | 0, axis[1] | 0, axis[2] | 0];
  const base = (ground[0] * red + ground[1] * green + ground[2] * blue) | 0;
  const ink = blankPixels(widthOf(box), heightOf(box));
  const levels = ink.data;
  for (let y = 0, out = 0; y < ink.height; y++) {
    let at = (((box.top + y) * width + box.left) * channels) | 0;
    for (const end = out + ink.width; out < end; at += channels, out++) {
      const level = (Math.imul(data[at]!, red) + Math.imul(data[at + 1]!, green) + Math.imul(data[at + 2]!, blue) - base) >> 8;
      levels[out] = level & ~(level >> 31);
    }
  }
  return ink;
}

/** The strongest level of each column within the box. */
function peaksIn({ data, width }: Pixels, { left, top, right, bottom }: Box): Uint8Array {
  const peaks = new Uint8Array(width);
  const [start, end] = [left | 0, right | 0];
  for (let row = (top * width) | 0, last = (bottom * width) | 0; row < last; row += width)
    for (let x = start; x < end; x++) if (data[row + x]! > peaks[x]!) peaks[x] = data[row + x]!;
  return peaks;
}

function amplify(levels: Uint8Array, gain: number): void {
  const factor = Math.round(gain * 256) | 0;
  if (factor === 256) return;
  for (let i = 0; i < levels.length; i++) {
    const level = (Math.imul(levels[i]!, factor) + 128) >> 8;
    levels[i] = level | ((255 - level) >> 31);
  }
}

/** The ink in `box`, with the colours judged in and around `core`. */
export function liftInk(picture: Picture, box: Box, core = box): Ink {
  const ground = groundAround(picture, core).colour;
  const axis = inkAxis(picture, core, ground).map((share) => Math.trunc(share * 256)) as Colour;
  const { data, width, height } = levelsAlong(picture, box, axis, ground);
  const ink = { width, height, channels: 1, data, box, ground, contrast: 0 };
  let strongest = 1;
  for (const peak of peaksIn(ink, intersection(moved(core, { x: -box.left, y: -box.top }), boxOf(ink))))
    strongest = Math.max(strongest, peak);
  amplify(data, 255 / Math.max(strongest, 12));
  ink.contrast = strongest * Math.sign(axis[0] + axis[1] + axis[2]);
  return ink;
}

export const fingerprint = ({ data, width }: Pixels): string => `${width}:${createHash('sha1').update(data).digest('base64')}`;

/** The stretches of columns that hold ink within a box. Faint text beside strong ink is judged by its own strength. */
export function inkRuns(ink: Pixels, box = boxOf(ink)): Run[] {
  const { data, width } = ink;
  const [left, top, right, bottom] = [box.left | 0, box.top | 0, box.right | 0, box.bottom | 0];
  const peaks = peaksIn(ink, box);
  const reach = Math.max(2, (bottom - top) >> 3);
  const runs: Run[] = [];
  let run: Run | undefined;
  for (let x = left; x < right; x++) {
    let near = 0;
    if (peaks[x]! >= FAINTEST)
      for (let other = Math.max(0, x - reach); other <= x + reach && other < width; other++) near = Math.max(near, peaks[other]!);
    const level = Math.max(FAINTEST, Math.ceil(near * SHARE_OF_NEAR));
    if (peaks[x]! < level) {
      run = undefined;
      continue;
    }
    if (!run) {
      run = { left: x, top: bottom, right: x, bottom: top };
      runs.push(run);
    }
    let first = top;
    let last = bottom;
    while (first < run.top && data[first * width + x]! < level) first++;
    while (last > run.bottom && data[(last - 1) * width + x]! < level) last--;
    run.top = first;
    run.right = x + 1;
    run.bottom = last;
  }
  return runs;
}
