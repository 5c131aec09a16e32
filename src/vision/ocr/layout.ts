import { type Box, clip, grow, heightOf, overlaps, union, widthOf } from '../../core/geometry.ts';
import type { Picture } from '../../core/picture.ts';
import { type Blob, findBlobs } from './blobs.ts';
import { gapAcross, gapDown, scaleBox, uniteBoxes } from './boxes.ts';
import { edgesOf, type Sketch } from './edges.ts';
import { ITEM_GAP } from './hug.ts';
import { groundAround } from './ink.ts';
import type { Pixels } from './plane.ts';

/** A screen sorted by its edges alone. Most text stands clear on a flat ground, and needs no model to find it. */
export interface Layout {
  /** Plainly single lines of text. */
  lines: Box[];
  /** All other ink but rules and frames, for the detector to look at. */
  patches: Box[];
  /** Small shapes that stand alone: icons, or lone characters, which the detector tends to miss. */
  marks: Box[];
}

// Lengths are in sketch pixels.
const TALLEST_GLYPH = 48;
const TALLEST_DISPLAY_GLYPH = 150;
const SHORTEST_TEXT = 5;
const PATCH_MARGIN = 7;

function rowsOf({ runs, top, bottom }: Blob) {
  const rows = Array.from({ length: bottom - top }, () => ({ runs: 0, pixels: 0, left: Infinity, right: 0 }));
  for (let i = 0; i < runs.length; i += 3) {
    const row = rows[runs[i]! - top]!;
    row.runs++;
    row.pixels += runs[i + 2]! - runs[i + 1]!;
    row.left = Math.min(row.left, runs[i + 1]!);
    row.right = runs[i + 2]!;
  }
  return rows;
}

const isRule = (box: Box) => (heightOf(box) <= 4 && widthOf(box) > 26) || (widthOf(box) <= 4 && heightOf(box) > 34);

/** The outline of a button, a field or a card. */
function isFrame(blob: Blob): boolean {
  const [width, height] = [widthOf(blob), heightOf(blob)];
  if (height < 14 || width < height * 1.3 || width < 30) return false;
  const hollow = rowsOf(blob).filter((row) => row.runs <= 2 && row.pixels < width * 0.3);
  return hollow.length > height * 0.6;
}

/** The parts of a large blob that are more than straight lines and corners: a picture, or text that touches a frame. */
function busyParts(blob: Blob): Box[] {
  const busy = rowsOf(blob).flatMap(({ runs, left, right, pixels }, y) =>
    runs > 4 || (runs > 2 && pixels > 24) ? [{ left, right, top: blob.top + y, bottom: blob.top + y + 1 }] : [],
  );
  return uniteBoxes(busy, 4, (a, b) => gapDown(a, b) <= 4)
    .filter((part) => heightOf(part) >= SHORTEST_TEXT)
    .map((part) => grow(part, 0, 3));
}

function areLetters(tall: Box, short: Box): boolean {
  const height = heightOf(short);
  return heightOf(tall) <= height * 1.85 && -gapDown(tall, short) >= height * 0.6 && gapAcross(tall, short) <= height * 0.5;
}

/** Words of one line, or a line and its dots, dashes and accents. */
function areOneLine(tall: Box, short: Box): boolean {
  const [height, low, gap] = [heightOf(tall), heightOf(short), gapAcross(tall, short)];
  if (gap > height * ITEM_GAP) return false;
  if (height <= low * 1.4 && -gapDown(tall, short) >= low * 0.8) return gap < height * (ITEM_GAP - 0.2);
  if (areLetters(tall, short)) return true;
  if (low > height * 0.62 || widthOf(short) > height * 1.3) return false;
  if (gap < 0) return gapDown(tall, short) <= (short.top < tall.top && low < height * 0.4 ? height * 0.15 : -1);
  return gap <= height * 0.55 && gapDown(tall, short) < 0;
}

/** One line of text is thick with edges around its middle, where two lines or a row of icons are not. */
function looksLikeText({ data, width }: Pixels, box: Box): boolean {
  const height = heightOf(box);
  if (height < SHORTEST_TEXT + 1 || height > TALLEST_GLYPH || widthOf(box) < height * 2) return false;
  for (let y = box.top + Math.round(height * 0.36); y < box.bottom - height * 0.36; y++) {
    let count = 0;
    for (let x = box.left; x < box.right; x++) count += data[y * width + x]!;
    if (count < widthOf(box) * Math.min(0.25, 5 / height)) return false;
  }
  return true;
}

/** `least` is the faintest edge that counts, in grey levels. */
export function layOut(picture: Picture, sketch: Sketch, least: number): Layout {
  const edges = edgesOf(sketch, least);
  const small: Box[] = [];
  const busy: Box[] = [];
  for (const blob of findBlobs(edges)) {
    const { left, top, right, bottom } = blob;
    const box = { left, top, right, bottom };
    if (isRule(box) || blob.pixels < 3) continue;
    const framing = isFrame(blob);
    if (!framing && heightOf(box) <= TALLEST_GLYPH) small.push(box);
    else if (!framing && heightOf(box) <= TALLEST_DISPLAY_GLYPH && widthOf(box) < heightOf(box) * 1.3) busy.push(box);
    else busy.push(...busyParts(blob));
  }
  const groups = uniteBoxes(uniteBoxes(small, 0, areLetters), 6, areOneLine).filter(
    (group) => heightOf(group) >= SHORTEST_TEXT || widthOf(group) >= 8,
  );
  // An edge is marked on the pixel before it.
  const inPicture = (box: Box) => clip(scaleBox({ ...box, left: box.left + 0.5, top: box.top + 0.5 }, sketch.step), picture);
  const isOnFlat = (box: Box) => groundAround(picture, grow(inPicture(box), sketch.step)).clutter < 0.04;
  const isClear = (box: Box, others: Box[]) => {
    const room = grow(box, heightOf(box) * 0.35, 0);
    return !others.some((other) => other !== box && overlaps(room, other));
  };
  const lines = groups.filter((box) => looksLikeText(edges, box) && isClear(box, groups) && isClear(box, busy) && isOnFlat(box));
  const rest = [...busy, ...groups.filter((group) => !lines.includes(group) && heightOf(group) >= SHORTEST_TEXT)];
  const padded = rest.map((box) => grow(box, PATCH_MARGIN + Math.min(heightOf(box), 80) * 0.15));
  const isMark = (box: Box) => widthOf(box) <= Math.max(26, heightOf(box) * 1.6) && Math.max(widthOf(box), heightOf(box)) >= 8;
  // A lone character may be inside a round button, with which it was grouped.
  const buttons = groups.filter((group) => !lines.includes(group) && heightOf(group) >= 18);
  const enclosed = small.filter((box) => buttons.some((button) => sameBox(union(button, grow(box, 3)), button)));
  const marks = [...groups.filter((group) => !lines.includes(group)), ...uniteBoxes(enclosed, 0, areLetters)];
  return {
    lines: lines.map(inPicture),
    patches: uniteBoxes(padded, 0, overlaps).map(inPicture),
    marks: marks.filter((box) => isMark(box) && isOnFlat(box)).map(inPicture),
  };
}

const sameBox = (a: Box, b: Box) => widthOf(a) === widthOf(b) && heightOf(a) === heightOf(b);
