import { areaOf, type Box, clamp, grow, heightOf, overlaps, type Point, union, widthOf } from '../core/geometry.ts';
import type { Picture } from '../core/picture.ts';
import { colourAt } from '../vision/appearance.ts';
import { findBlobs } from '../vision/ocr/blobs.ts';
import { gapAcross, gapDown, scaleBox } from '../vision/ocr/boxes.ts';
import { edgesOf, sketchOf } from '../vision/ocr/edges.ts';
import { pointSize } from '../vision/pixels.ts';

// Sizes are in points.
const ICON = { least: 9, most: 80, reach: 8, joined: 5 };
const TALLEST_CONTROL = 100;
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
