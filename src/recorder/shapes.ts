import { areaOf, type Box, centerOf, clamp, grow, heightOf, overlaps, type Point, union, widthOf } from '../core/geometry.ts';
import type { Picture } from '../core/picture.ts';
import { backgroundOf, colourAt } from '../vision/appearance.ts';
import { Changes } from '../vision/changes.ts';
import { findBlobs } from '../vision/ocr/blobs.ts';
import { gapAcross, gapDown, scaleBox } from '../vision/ocr/boxes.ts';
import { edgesOf, sketchOf } from '../vision/ocr/edges.ts';
import { blankPixels } from '../vision/ocr/plane.ts';
import { pointSize } from '../vision/pixels.ts';

// Sizes are in points.
const ICON = { least: 9, most: 80, reach: 8, joined: 5 };
const TALLEST_CONTROL = 100;
const DOT = { least: 3.5, most: 24 };
/** Faint enough for a white card on a grey page. */
const FAINT_EDGE = 6;
const ICON_EDGE = 14;

export const boxAt = ({ x, y }: Point): Box => ({ left: x, top: y, right: x, bottom: y });
export const gapBetween = (a: Box, b: Box): number => Math.hypot(Math.max(0, gapAcross(a, b)), Math.max(0, gapDown(a, b)));

/** The small drawing at a point, clear of the `text` boxes. */
export function iconAt(picture: Picture, point: Point, text: Box[]): Box | undefined {
  const unit = pointSize(picture);
  const sketch = sketchOf(picture);
  const fits = (box: Box) => Math.max(widthOf(box), heightOf(box)) <= ICON.most * unit;
  const parts = findBlobs(edgesOf(sketch, ICON_EDGE))
    .map((blob) => scaleBox(blob, sketch.step))
    .filter((box) => fits(box) && !text.some((line) => overlaps(line, box)));
  const near = parts.filter((box) => gapBetween(box, boxAt(point)) <= ICON.reach * unit);
  let [icon] = near.sort((a, b) => gapBetween(a, boxAt(point)) - gapBetween(b, boxAt(point)) || areaOf(b) - areaOf(a));
  // An icon may be several strokes, such as three dots.
  for (let pass = 0; icon && pass < 3; pass++) {
    for (const part of parts)
      if (gapBetween(icon, part) <= ICON.joined * unit && fits(union(icon, part))) icon = union(icon, part);
  }
  return icon && Math.max(widthOf(icon), heightOf(icon)) >= ICON.least * unit ? icon : undefined;
}

/** Those of the `lines` that lie on the same row, button or field as the point: between its edges, with none in between. */
export function onSameControl<Line extends { box: Box }>(picture: Picture, point: Point, lines: Line[]): Line[] {
  const unit = pointSize(picture);
  const inked = lines.map(({ box }) => grow(box, 3 * unit));
  const isEdge = (x: number, y: number, dx: number, dy: number) => {
    const [here, there] = [colourAt(picture, x, y), colourAt(picture, x + dx, y + dy)];
    const differs = here.some((level, channel) => Math.abs(level - there[channel]!) > FAINT_EDGE);
    return differs && !inked.some((box) => overlaps(box, grow(boxAt({ x, y }), 1)));
  };
  const edgeAlong = (heading: number) => {
    for (let y = point.y; Math.abs(y - point.y) < TALLEST_CONTROL * unit; y += heading)
      if (isEdge(point.x, y, 0, heading)) return y;
    return heading * Number.POSITIVE_INFINITY;
  };
  const [top, bottom] = [edgeAlong(-1), edgeAlong(1)];
  if (bottom - top > TALLEST_CONTROL * unit) return [];
  return lines.filter(({ box }) => {
    if (box.top < top || box.bottom > bottom) return false;
    const end = clamp(point.x, box.left, box.right);
    for (let x = Math.min(point.x, end); x < Math.max(point.x, end); x++) if (isEdge(x, point.y, 1, 0)) return false;
    return true;
  });
}

/** Whether a row of equal dots has appeared, as a password field draws for its characters. */
export function gainedDots(before: Picture, after: Picture, above = after.height): boolean {
  const unit = pointSize(after);
  const isDot = (blob: Box & { pixels: number }) => {
    const side = widthOf(blob);
    const round = Math.abs(side - heightOf(blob)) <= 1 + side / 8 && blob.pixels >= 0.62 * areaOf(blob);
    return round && side >= DOT.least * unit && side <= DOT.most * unit;
  };
  return new Changes(before, after).regions.some((region) => {
    if (region.top >= above || heightOf(region) > TALLEST_CONTROL * unit) return false;
    const box = grow(region, 2 * Math.ceil(unit));
    const background = backgroundOf(after, region);
    const mask = blankPixels(widthOf(box), heightOf(box));
    mask.data.forEach((_, i) => {
      const colour = colourAt(after, box.left + (i % mask.width), box.top + Math.floor(i / mask.width));
      mask.data[i] = Number(colour.some((level, channel) => Math.abs(level - background[channel]!) > 90));
    });
    const dots = findBlobs(mask)
      .filter(isDot)
      .sort((a, b) => a.left - b.left);
    const follows = (a: Box, b: Box | undefined) =>
      b !== undefined && Math.abs(centerOf(a).y - centerOf(b).y) <= 1 && gapAcross(a, b) < 2 * widthOf(a);
    // Small letters can be round and solid too, but not most of a text's.
    const inRow = dots.some((dot, i) => follows(dot, dots[i + 1]) && follows(dots[i + 1]!, dots[i + 2]));
    const level = findBlobs(mask).filter((blob) => dots[0] && gapDown(blob, dots[0]) < 0);
    return inRow && dots.length >= level.length - 3 && dots.length > level.length / 2;
  });
}
