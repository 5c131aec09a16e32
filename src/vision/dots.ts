import { areaOf, type Box, centerOf, clamp, grow, heightOf, widthOf } from '../core/geometry.ts';
import type { Picture } from '../core/picture.ts';
import { backgroundOf, colourAt } from './appearance.ts';
import { Changes } from './changes.ts';
import { findBlobs } from './ocr/blobs.ts';
import { gapAcross, gapDown } from './ocr/boxes.ts';
import { blankPixels } from './ocr/plane.ts';
import { pointSize } from './pixels.ts';

// Sizes are in points.
const DOT = { least: 3.5, most: 24 };
const TALLEST_FIELD = 100;

/**
 * Whether a row of equal dots has appeared, as a password field draws for its characters.
 * Knowing how many were `typed` tells it from the three dots that say "wait".
 */
export function gainedDots(before: Picture, after: Picture, { above = after.height, typed = 0 } = {}): boolean {
  // The last character may still show, and a narrow field has room for few.
  const least = clamp(typed - 1, 3, 5);
  const unit = pointSize(after);
  const isDot = (blob: Box & { pixels: number }) => {
    const side = widthOf(blob);
    const round = Math.abs(side - heightOf(blob)) <= 1 + side / 8 && blob.pixels >= 0.62 * areaOf(blob);
    return round && side >= DOT.least * unit && side <= DOT.most * unit;
  };
  return new Changes(before, after).regions.some((region) => {
    if (region.top >= above || heightOf(region) > TALLEST_FIELD * unit) return false;
    const box = grow(region, 2 * Math.ceil(unit));
    const background = backgroundOf(after, region);
    const mask = blankPixels(widthOf(box), heightOf(box));
    mask.data.forEach((_, i) => {
      const colour = colourAt(after, box.left + (i % mask.width), box.top + Math.floor(i / mask.width));
      mask.data[i] = Number(colour.some((level, channel) => Math.abs(level - background[channel]!) > 90));
    });
    const blobs = findBlobs(mask);
    const dots = blobs.filter(isDot).sort((a, b) => a.left - b.left);
    const follows = (a: Box, b: Box | undefined) =>
      b !== undefined && Math.abs(centerOf(a).y - centerOf(b).y) <= 1 && gapAcross(a, b) < 2 * widthOf(a);
    // Small letters can be round and solid too, but not most of a text's.
    const inRow = dots.some((dot, i) => follows(dot, dots[i + 1]) && follows(dots[i + 1]!, dots[i + 2]));
    const level = blobs.filter((blob) => dots[0] && gapDown(blob, dots[0]) < 0);
    return inRow && dots.length >= least && dots.length >= level.length - 3 && dots.length > level.length / 2;
  });
}
