import { type Box, clip, grow, heightOf, moved, union, widthOf } from '../../core/geometry.ts';
import type { Picture } from '../../core/picture.ts';
import { gapAcross, gapDown, sharedArea, uniteBoxes } from './boxes.ts';
import { type Sketch, sketchOf } from './edges.ts';
import { hugInk, ITEM_GAP } from './hug.ts';
import { inkRuns, liftInk } from './ink.ts';
import { type Layout, layOut } from './layout.ts';
import { isBlot, type Line, liftLine, wrapsTo } from './line.ts';

/** Finds rough boxes of text in patches of the picture, scaled by `zoom`. */
export type Detect = (picture: Picture, patches: Box[], zoom: number) => Promise<Box[]>;

/** In grey levels: above JPEG ringing, and for the closer look just above noise. */
const CLEAR_EDGE = 20;
const FAINT_EDGE = 7;
const DETECTOR_SHORT_SIDE = 384;
const DETECTOR_LINE_HEIGHT = 11;
const CLOSER = 1.7;

function areOneLine(tall: Box, short: Box): boolean {
  const [height, gap] = [heightOf(short), gapAcross(tall, short)];
  if (-gapDown(tall, short) < height * 0.8) return false;
  // A word with tails, one space from a word without.
  if (heightOf(tall) <= height * 1.75 && widthOf(tall) > heightOf(tall) * 1.3 && gap < height * 0.7) return true;
  return heightOf(tall) <= height * 1.45 && gap < heightOf(tall) * ITEM_GAP;
}

/** Where the text of one picture is. Each kind of line is looked for when first asked for, and once. */
export class Page {
  readonly #picture: Picture;
  readonly #sketch: Sketch;
  readonly #layout: Layout;
  #plain: Line[] | undefined;
  #detected: Line[] | undefined;
  #closer: Line[] | undefined;
  #marks: Line[] | undefined;

  constructor(picture: Picture) {
    this.#picture = picture;
    this.#sketch = sketchOf(picture);
    this.#layout = layOut(picture, this.#sketch, CLEAR_EDGE);
  }

  /** The lines that need no detector. */
  get plain(): Line[] {
    this.#plain ??= this.#lift(this.#layout.lines, []);
    return this.#plain;
  }

  /** The plain lines and those that the detector finds among the rest. The detector is at work when this returns. */
  async lines(detect: Detect): Promise<Line[]> {
    if (!this.#detected) {
      const rough = await detect(this.#picture, this.#layout.patches, this.#zoom());
      this.#detected ??= this.#lift(rough, this.plain);
    }
    return [...this.plain, ...this.#detected];
  }

  /** Lines that only show with fainter edges or to the detector at a larger size. */
  async closerLines(detect: Detect): Promise<Line[]> {
    if (this.#closer) return this.#closer;
    const known = await this.lines(detect);
    const faint = layOut(this.#picture, this.#sketch, FAINT_EDGE);
    const isKnown = (box: Box) =>
      this.plain.some(
        (line) =>
          sharedArea(line.box, box) > 0.9 &&
          heightOf(box) < heightOf(line.box) * 3 + 24 * this.#sketch.step &&
          widthOf(box) < widthOf(line.box) + 36 * this.#sketch.step,
      );
    const rough = await detect(
      this.#picture,
      faint.patches.filter((patch) => !isKnown(patch)),
      this.#zoom() * CLOSER,
    );
    const isSame = (a: Box, b: Box) =>
      sharedArea(a, b) > 0.9 &&
      Math.abs(heightOf(a) - heightOf(b)) < heightOf(a) * 0.2 &&
      widthOf(a) < widthOf(b) + heightOf(a) * 0.3;
    const lines = this.#lift([...rough, ...faint.lines], this.plain);
    this.#closer = lines.filter(({ box }) => !known.some((line) => isSame(box, line.box)));
    return this.#closer;
  }

  /** Lone shapes that are no part of the given lines. */
  marks(lines: Line[]): Line[] {
    this.#marks ??= this.#layout.marks.flatMap((rough) => {
      const ink = liftInk(this.#picture, clip(grow(rough, 1), this.#picture));
      const runs = inkRuns(ink);
      return runs.length ? [liftLine(this.#picture, moved(runs.reduce(union), { x: ink.box.left, y: ink.box.top }), true)] : [];
    });
    return this.#marks.filter(
      (mark) =>
        !isBlot(mark) && !lines.some(({ box }) => sharedArea(mark.box, box) > 0.5 && widthOf(box) > widthOf(mark.box) * 1.3),
    );
  }

  /** The paragraph that holds `line`, top line first. */
  paragraph(line: Line, lines: Line[]): Line[] {
    const chain = [line];
    for (let above: Line | undefined = line; above; ) {
      above = lines.find((other) => wrapsTo(this.#picture, other, chain[0]!));
      if (above) chain.unshift(above);
    }
    for (let below: Line | undefined = line; below; ) {
      below = lines.find((other) => wrapsTo(this.#picture, chain.at(-1)!, other));
      if (below) chain.push(below);
    }
    return chain;
  }

  /** A phone's text suits the detector at a fixed width. A tablet's or a desktop's is smaller, as its plain lines show. */
  #zoom(): number {
    const heights = this.#layout.lines.map((box) => heightOf(box) - this.#sketch.step).sort((a, b) => a - b);
    const forText = DETECTOR_LINE_HEIGHT / (heights[heights.length >> 1] ?? Infinity);
    return Math.min(1.5, Math.max(DETECTOR_SHORT_SIDE / Math.min(this.#picture.width, this.#picture.height), forText));
  }

  #lift(rough: Box[], taken: Line[]): Line[] {
    const isFree = (box: Box) => !taken.some((line) => sharedArea(line.box, box) > 0.5);
    const boxes = rough.filter(isFree).flatMap((box) => hugInk(this.#picture, box));
    return uniteBoxes(boxes.filter(isFree), 0, areOneLine)
      .map((box) => liftLine(this.#picture, box))
      .filter((line) => !isBlot(line));
  }
}
