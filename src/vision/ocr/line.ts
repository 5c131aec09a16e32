import { type Box, centerOf, grow, heightOf, union, widthOf } from '../../core/geometry.ts';
import type { Picture } from '../../core/picture.ts';
import { baselineOf, gapAcross, gapDown } from './boxes.ts';
import { fingerprint, groundAround, type Ink, inkRuns, liftInk, type Run } from './ink.ts';

/** A line of text that has been found, and perhaps not read. */
export interface Line {
  box: Box;
  ink: Ink;
  runs: Run[];
  /** The same for the same ink anywhere. */
  key: string;
  baseline: number;
  /** A lone shape, more likely an icon than a character. */
  isMark: boolean;
  /** On a flat ground, so that its runs are its letters. */
  isClean: boolean;
}

export function liftLine(picture: Picture, box: Box, isMark = false): Line {
  const ink = liftInk(picture, box);
  const runs = inkRuns(ink);
  return {
    isClean: groundAround(picture, grow(box, 1)).clutter < 0.1,
    box,
    ink,
    runs,
    key: fingerprint(ink),
    baseline: box.top + (baselineOf(runs) ?? ink.height),
    isMark,
  };
}

/** A filled shape, which the recogniser would take for a `0`. */
export function isBlot({ ink }: Line): boolean {
  const aspect = ink.width / ink.height;
  return (
    aspect > 0.45 &&
    aspect < 2 &&
    ink.data.reduce((sum, level) => sum + level, 0) > ink.data.length * 255 * (aspect > 0.85 && aspect < 1.2 ? 0.66 : 0.75)
  );
}

/** Whether a lone shape has the proportions of a digit, or is a cross. */
export function mayBeCharacter({ ink, runs }: Line): boolean {
  const { data, width, height } = ink;
  if (runs.length !== 1 || height < 8) return false;
  if (width < height * 0.85) return width > height * 0.2;
  const isInked = (x: number, y: number) => data[Math.floor(y * height) * width + Math.floor(x * width)]! > 100;
  return (
    width < height * 1.15 &&
    isInked(0.5, 0.5) &&
    isInked(0.5, 0.2) &&
    isInked(0.2, 0.5) &&
    !isInked(0.25, 0.25) &&
    !isInked(0.75, 0.75)
  );
}

/** The line's runs, in groups parted by at least `gap` line heights. */
export function splitRuns({ runs, ink }: Line, gap: number): Box[] {
  const groups: Box[] = [];
  for (const run of runs) {
    const last = groups.at(-1);
    if (last && run.left - last.right < ink.height * gap) groups[groups.length - 1] = union(last, run);
    else groups.push(run);
  }
  return groups;
}

/** Whether a divider or the edge of a row lies between the lines. */
function isRuledOff({ data, width, channels }: Picture, upper: Line, lower: Line): boolean {
  const [left, right] = [Math.max(upper.box.left, lower.box.left), Math.min(upper.box.right, lower.box.right)];
  const green = (x: number, y: number) => data[(y * width + x) * channels + 1]!;
  for (let y = upper.box.bottom + 1; y < lower.box.top - 1; y++) {
    let changed = 0;
    for (let x = left; x < right; x++) if (Math.abs(green(x, y) - green(x, y - 2)) > 8) changed++;
    if (changed > (right - left) * 0.9) return true;
  }
  return false;
}

/** Whether `lower` could carry on the text of `upper`: the same style, aligned, and at a paragraph's spacing. */
export function wrapsTo(picture: Picture, upper: Line, lower: Line): boolean {
  const [a, b] = [upper.box, lower.box];
  if (upper.isMark || lower.isMark || gapAcross(a, b) >= 0 || gapDown(a, b) > heightOf(a) + heightOf(b)) return false;
  const ascents = [upper.baseline - a.top, lower.baseline - b.top];
  const ascent = Math.max(...ascents);
  const pitch = lower.baseline - upper.baseline;
  if (pitch < ascent * 0.9 || pitch > ascent * 2.2 || ascent > Math.min(...ascents) * 1.5) return false;
  const offsets = [a.left - b.left, a.right - b.right, centerOf(a).x - centerOf(b).x];
  const strength = upper.ink.contrast / lower.ink.contrast;
  return (
    offsets.some((offset) => Math.abs(offset) < ascent * 2) &&
    strength > 0.5 &&
    strength < 2 &&
    !isRuledOff(picture, upper, lower)
  );
}

/** Whether the item begins or ends with one shape that is set apart, or with a mark. */
export function mayHaveIcon(line: Line, item: Box): boolean {
  const words = splitRuns(line, 0.22).filter((word) => word.left >= item.left && word.right <= item.right);
  return words.length > 1 && [words[0]!, words.at(-1)!].some((word) => widthOf(word) < line.ink.height * 1.5);
}

/** A few whole letters from the middle of an item, about `aspect` line heights wide. */
export function middleOf({ runs, ink }: Line, item: Box, aspect: number): Box {
  const nearest = (side: 'left' | 'right', x: number) => {
    const edge = runs.map((run) => run[side]).reduce((best, edge) => (Math.abs(edge - x) < Math.abs(best - x) ? edge : best));
    return Math.abs(edge - x) < ink.height * 0.5 ? edge : Math.round(x);
  };
  const left = nearest('left', (item.left + item.right - ink.height * aspect) / 2);
  return { left, right: Math.min(ink.width, nearest('right', left + ink.height * aspect)), top: 0, bottom: ink.height };
}
