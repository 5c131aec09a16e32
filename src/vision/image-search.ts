import { setImmediate } from 'node:timers/promises';
import { MirroirError } from '../core/errors.ts';
import { type Box, boxOf, clip, grow, heightOf, type Size, union, widthOf } from '../core/geometry.ts';
import type { Picture } from '../core/picture.ts';
import type { Progress } from '../core/progress.ts';
import { type Pattern, patternOf, Sums } from './image/sums.ts';
import { type Place, refine, sweep } from './image/sweep.ts';
import { findBlobs } from './ocr/blobs.ts';
import { scaleBox, sharedArea } from './ocr/boxes.ts';
import { edgesOf, sketchOf } from './ocr/edges.ts';
import { blankPixels, drawScaled } from './ocr/plane.ts';

export type ImageMatch = Place;

const LARGEST_SCALE = 3.3;
const SCALE_STEP = 1.15;
/** In pixels: anything smaller could be any speck. */
const SMALLEST_SIDE = 12;
/** Of the screen's short side. A template is not shrunk below this, which would take long and find only specks. */
const SMALLEST_SHARE = 1 / 40;
const LEAST_EDGE = 10;
/** How many cells each stage compares. */
const CELLS = { rough: 64, closer: 196, final: 1100 };
const MOST_CANDIDATES = 400;
const LEAST_SCORE = { closer: 0.88, final: 0.95 };
/** The worst that any one cell may differ, as a share of the template's range: a missing stroke exceeds it. */
const WORST_CELL = 0.3;
const WORST_COLOUR = 42;
/** Places that score this far under the best are another icon. */
const EQUAL_SCORE = 0.03;

function gridOf(box: Box, cells: number): Size {
  const side = Math.sqrt((widthOf(box) * heightOf(box)) / cells);
  return { width: Math.max(3, Math.round(widthOf(box) / side)), height: Math.max(3, Math.round(heightOf(box) / side)) };
}

/** The part of the template that has something in it, with a little of its margin. */
function subjectOf(template: Picture): Box {
  const sketch = sketchOf(template);
  const blobs: Box[] = findBlobs(edgesOf(sketch, LEAST_EDGE)).filter((blob) => blob.pixels >= 6);
  if (!blobs.length || Math.max(template.width, template.height) < SMALLEST_SIDE)
    throw new MirroirError('bad_input', 'The image is too flat or too small to be told from the rest of a screen', {
      hint: `Crop the whole icon from a screenshot, with a little margin, at least ${SMALLEST_SIDE} pixels across.`,
    });
  const ink = scaleBox(blobs.reduce(union), sketch.step);
  return clip(grow(ink, Math.max(widthOf(ink), heightOf(ink)) * 0.15 + 1), template);
}

/** The best of each set of places that overlap. */
function distinct(places: Place[], overlap: number): Place[] {
  const kept: Place[] = [];
  const isSame = (a: Box, b: Box) => sharedArea(a, b) > overlap && Math.abs(Math.log(widthOf(a) / widthOf(b))) < 0.2 / overlap;
  for (const place of places.sort((a, b) => b.score - a.score))
    if (kept.length < MOST_CANDIDATES && !kept.some(({ box }) => isSame(box, place.box))) kept.push(place);
  return kept;
}

function worstCell(wanted: Pattern, seen: Pattern): number {
  const worst = wanted.values.reduce((most, value, i) => Math.max(most, Math.abs(value - seen.values[i]!)), 0);
  return worst / (Math.max(...wanted.values) - Math.min(...wanted.values));
}

/** The colour of each ninth of the box. */
function coloursOf(picture: Picture, box: Box): Uint8Array {
  const ninths = blankPixels(3, 3, 3);
  drawScaled(picture, clip(box, picture), ninths, boxOf(ninths));
  return ninths.data;
}

/** Every place where the picture shows the template, at a third to three times its size, best first. */
export async function findImage(progress: Progress, picture: Picture, template: Picture): Promise<ImageMatch[]> {
  const subject = subjectOf(template);
  const [source, sums] = [new Sums(template), new Sums(picture)];
  const patternWith = (cells: number) => patternOf(source, subject, gridOf(subject, cells));
  const [rough, closer] = [patternWith(CELLS.rough), patternWith(CELLS.closer)];
  const smallest = Math.max(SMALLEST_SIDE, Math.min(picture.width, picture.height) * SMALLEST_SHARE);
  const candidates: Place[][] = [];
  for (let scale = LARGEST_SCALE; scale > 0.95 / LARGEST_SCALE; scale /= SCALE_STEP) {
    const size = { width: widthOf(subject) * scale, height: heightOf(subject) * scale };
    if (Math.max(size.width, size.height) >= (scale < 0.9 ? smallest : SMALLEST_SIDE)) candidates.push(sweep(sums, rough, size));
    // Frames and input go on arriving meanwhile.
    await progress.race(setImmediate());
  }
  const near = distinct(candidates.flat(), 0.75).map(({ box }) => refine(sums, closer, box, [0.04, 0.02]));
  const colours = coloursOf(template, subject);
  const places = distinct(
    near.filter(({ score }) => score >= LEAST_SCORE.closer),
    0.75,
  ).flatMap((place) => {
    // No finer than the smaller of the two has pixels for.
    const pixels = Math.min(widthOf(place.box) * heightOf(place.box), widthOf(subject) * heightOf(subject));
    const pattern = patternWith(Math.min(CELLS.final, pixels * 0.7));
    const { box, score } = refine(sums, pattern, place.box, [0.012, 0.005]);
    if (score < LEAST_SCORE.final || worstCell(pattern, patternOf(sums, box, pattern)) > WORST_CELL) return [];
    return coloursOf(picture, box).some((level, i) => Math.abs(level - colours[i]!) > WORST_COLOUR) ? [] : [{ box, score }];
  });
  const best = Math.max(...places.map(({ score }) => score));
  return distinct(
    places.filter(({ score }) => score >= best - EQUAL_SCORE),
    0.3,
  ).map(({ box, score }) => {
    const scale = widthOf(box) / widthOf(subject);
    const [left, top] = [box.left - subject.left * scale, box.top - subject.top * scale];
    return {
      box: clip({ left, top, right: left + template.width * scale, bottom: top + template.height * scale }, picture),
      score,
    };
  });
}
