import { type Box, clamp, heightOf, widthOf } from '../../core/geometry.ts';
import { baselineOf } from './boxes.ts';
import type { Run } from './ink.ts';
import { blankPixels, drawScaled, type Pixels } from './plane.ts';

export interface StripShape {
  height: number;
  /** The height that the ink is scaled to. */
  inkHeight: number;
  /** Below 1 the text is narrowed, which makes it quicker to read. */
  stretch: number;
  margin: number;
  /** The recogniser gives one character in 8 pixels, and loses narrower ones. A lone glyph is widened towards this. */
  pitch?: number;
  /** The most that the ink above the baseline is scaled to, so that a line without descenders is no larger. */
  ascent?: number;
}

/** Columns of the ink, and how many of the strip's they become. */
interface Slice {
  left: number;
  right: number;
  width: number;
}

const WIDEST_STRIP = 2400;
/** A stop that is widened by more is read as a dash. */
const MOST_WIDENING = 1.6;
/** Letters that touch may hold a narrow one. */
const TOUCHING_WIDENING = 1.1;

/** Cuts the part in the middle of the gaps around each narrow glyph. */
function sliceUp(part: Box, runs: Run[], scale: number, { pitch = 0, stretch }: StripShape): Slice[] {
  const cuts = runs.slice(1).map((run, at) => (run.left + runs[at]!.right) >> 1);
  const edges = [part.left, ...cuts, part.right];
  const slices: (Slice & { zoom: number })[] = [];
  edges.slice(1).forEach((right, at) => {
    const left = edges[at]!;
    const isTouching = pitch && runs[at] && widthOf(runs[at]) > heightOf(part) * 0.85;
    const zoom = clamp(
      pitch / (right - left),
      scale * stretch * (isTouching ? TOUCHING_WIDENING : 1),
      scale * stretch * MOST_WIDENING,
    );
    const last = slices.at(-1);
    if (last?.zoom === zoom) Object.assign(last, { right, width: (right - last.left) * zoom });
    else slices.push({ left, right, zoom, width: (right - left) * zoom });
  });
  const fit = Math.min(1, WIDEST_STRIP / slices.reduce((sum, { width }) => sum + width, 0));
  return slices.map(({ left, right, width }) => ({ left, right, width: Math.max(1, Math.round(width * fit)) }));
}

/** A part of the ink, with the runs in it, as dark text on white at the size that an engine wants. */
export function makeStrip(ink: Pixels, part: Box, runs: Run[], shape: StripShape): { strip: Pixels; inInk(x: number): number } {
  const { height, inkHeight, margin, ascent = Infinity } = shape;
  const baseline = baselineOf(runs) ?? part.bottom;
  const scale = Math.min(inkHeight / heightOf(part), ascent / (baseline - part.top));
  const slices = sliceUp(part, runs, scale, shape);
  const width = slices.reduce((sum, slice) => sum + slice.width, 0);
  const tall = Math.max(1, Math.round(heightOf(part) * scale));
  const strip = blankPixels(Math.max(24, Math.ceil((width + 2 * margin) / 8) * 8), height);
  const top = (height - tall + 1) >> 1;
  let next = (strip.width - width) >> 1;
  const places = slices.map(({ left, right, width }) => {
    const place = { left: next, top, right: next + width, bottom: top + tall };
    drawScaled(ink, { left, top: part.top, right, bottom: part.bottom }, strip, place);
    next += width;
    return place;
  });
  for (let i = 0; i < strip.data.length; i++) strip.data[i] = 255 - strip.data[i]!;
  const inInk = (x: number) => {
    const at = Math.max(
      0,
      places.findLastIndex(({ left }) => left <= x),
    );
    const { left, right, width } = slices[at]!;
    return left + ((x - places[at]!.left) / width) * (right - left);
  };
  return { strip, inInk };
}
