import { type Box, heightOf, overlaps, widthOf } from '../../core/geometry.ts';
import { sharedArea } from '../ocr/boxes.ts';
import type { Look, Scan } from '../ocr/engines.ts';
import { type Glyph, WIDE_GAP } from '../ocr/glyph.ts';
import { type Line, splitRuns } from '../ocr/line.ts';
import type { FindOptions } from '../text.ts';
import { expectedAspect, type Label } from './label.ts';
import { isNearMiss, keepsDigits, mayBePiece } from './likeness.ts';
import { type Found, matchLabel } from './lines.ts';

/** In line heights: the width of a glimpse, and the room for an icon and a chevron. */
const GLIMPSE = 2.6;
const DECORATION = 3;
/** How much narrower or wider than expected another font, or capitals, can make a label. */
const NARROWEST = 0.45;
const WIDEST = 1.9;

export const isWithin = (regions: Box[] | undefined, box: Box): boolean =>
  regions?.some((region) => overlaps(region, box)) ?? true;

/** A few whole letters from the middle of an item. */
function middleOf(line: Line, item: Box): Box {
  const width = line.ink.height * GLIMPSE;
  const start = (item.left + item.right - width) / 2;
  const nearest = (edges: number[], x: number) => {
    const edge = edges.reduce((best, edge) => (Math.abs(edge - x) < Math.abs(best - x) ? edge : best));
    return Math.abs(edge - x) < line.ink.height * 0.5 ? edge : Math.round(x);
  };
  const left = nearest(
    line.runs.map((run) => run.left),
    start,
  );
  return {
    left,
    right: nearest(
      line.runs.map((run) => run.right),
      left + width,
    ),
    top: 0,
    bottom: line.ink.height,
  };
}

/** Looks for one label on one picture, reading as little as the answer needs. */
export class Search {
  readonly #scan: Scan;
  readonly #label: Label;
  readonly #options: FindOptions;
  readonly #aspect: number;
  readonly #done = new Set<Line>();
  readonly #found: Found[] = [];

  constructor(scan: Scan, label: Label, options: FindOptions) {
    this.#scan = scan;
    this.#label = label;
    this.#options = options;
    this.#aspect = expectedAspect(label);
  }

  async run(): Promise<Found[]> {
    const { page, detect } = this.#scan;
    const { want = 'all', thorough = true } = this.#options;
    if (want === 'any') await this.#tryWhole(page.plain);
    if (this.#hasEnough()) return this.#found;
    const lines = await page.lines(detect);
    const marks = this.#label.letters.length <= 2 ? page.marks(lines) : [];
    await this.#tryEach(marks, marks);
    if (want !== 'all') await this.#tryWhole(lines);
    if (want === 'best' && this.#found.some((match) => match.whole)) return this.#found.filter((match) => match.whole);
    await this.#tryEach(lines, lines);
    if (this.#found.length || !thorough) return this.#found;
    await this.#lookAgain([...lines, ...marks]);
    if (this.#found.length) return this.#found;
    const closer = await page.closerLines(detect);
    const all = [...closer, ...lines];
    // Where a line was read clearly, a piece of it that the closer look cut out must not pass for a line.
    const fresh: Line[] = [];
    for (const line of closer) if (!(await this.#isPieceOfAny(line, lines))) fresh.push(line);
    await this.#tryEach(fresh, all);
    return this.#found;
  }

  async #isPieceOfAny({ box }: Line, lines: Line[]): Promise<boolean> {
    for (const line of lines) {
      if (sharedArea(line.box, box) < 0.5 || heightOf(line.box) > heightOf(box) * 1.5 || widthOf(line.box) < widthOf(box))
        continue;
      const glyphs = await this.#scan.read(line);
      if (glyphs.filter((glyph) => (glyph.guesses[0]?.chance ?? 0) > 0.9).length > glyphs.length * 0.7) return true;
    }
    return false;
  }

  #hasEnough(): boolean {
    return this.#options.want === 'any' && this.#found.length > 0;
  }

  /** The lines still to try, likeliest first: by how near their shape is to the label's. */
  #pending(lines: Line[]): Line[] {
    const misfit = ({ box }: Line) => Math.abs(Math.log(widthOf(box) / heightOf(box) / this.#aspect));
    return lines
      .filter((line) => !this.#done.has(line) && isWithin(this.#options.regions, line.box))
      .sort((a, b) => misfit(a) - misfit(b));
  }

  /** Tries the lines that may be all of the label, or all of one of its wrapped lines. */
  async #tryWhole(lines: Line[]): Promise<void> {
    for (const line of this.#pending(lines)) {
      if (this.#hasEnough()) return;
      if (await this.#mayBeWhole(line, lines)) await this.#try(line, lines);
    }
  }

  async #mayBeWhole(line: Line, lines: Line[]): Promise<boolean> {
    if (this.#scan.hasRead(line)) return true;
    // A wrapped label is reached through its longest line, which holds a fair share of it.
    const least = (this.#aspect * NARROWEST) / Math.min(4, this.#scan.page.paragraph(line, lines).length);
    for (const item of splitRuns(line, WIDE_GAP)) {
      const aspect = widthOf(item) / heightOf(item);
      if (aspect < least || aspect > this.#aspect * WIDEST + DECORATION) continue;
      if (widthOf(item) < line.ink.height * GLIMPSE * 1.5 || this.#scan.language) return true;
      if (mayBePiece(await this.#scan.look(line, 'quick', middleOf(line, item)), this.#label)) return true;
    }
    return false;
  }

  async #tryEach(candidates: Line[], lines: Line[]): Promise<void> {
    for (const line of this.#pending(candidates)) {
      if (this.#hasEnough()) return;
      const room = this.#scan.page.paragraph(line, lines).reduce((sum, { box }) => sum + widthOf(box) / heightOf(box), 0);
      if (line.isMark || room >= this.#aspect * NARROWEST * 0.8) await this.#try(line, lines);
    }
  }

  async #try(line: Line, lines: Line[]): Promise<void> {
    if (this.#done.has(line)) return;
    this.#done.add(line);
    const glyphs = await this.#scan.read(line);
    const paragraph = this.#scan.page.paragraph(line, lines);
    const alone = matchLabel(this.#label, [glyphs]).length > 0;
    if (!alone && paragraph.length === 1) return;
    // A match within one line needs only the line above, which may end in a negation.
    const index = paragraph.indexOf(line);
    const reach = alone ? 1 : Math.ceil(this.#aspect / (widthOf(line.box) / heightOf(line.box)));
    if (
      !alone &&
      this.#options.want !== 'all' &&
      !mayBePiece(glyphs.slice(-4), this.#label) &&
      !mayBePiece(glyphs.slice(0, 4), this.#label)
    )
      return;
    const rows: Glyph[][] = [];
    for (const other of paragraph.slice(Math.max(0, index - reach - Number(!alone)), index + 1 + (alone ? 0 : reach)))
      rows.push(await this.#scan.read(other));
    this.#keep(matchLabel(this.#label, rows), line);
  }

  /** Keeps the matches that lie mostly on `line`: each other line gets its own turn, with its own neighbours. */
  #keep(matches: Found[], line: Line): void {
    for (const match of matches) {
      const isNew = !this.#found.some((other) => sharedArea(other.box, match.box) > 0.5);
      if (isNew && sharedArea(match.box, line.box) > 0.5) this.#found.push(match);
    }
  }

  /** Reads the near misses again in other proportions. */
  async #lookAgain(lines: Line[]): Promise<void> {
    for (const line of lines.filter((line) => this.#done.has(line))) {
      const paragraph = this.#scan.page.paragraph(line, lines);
      const index = paragraph.indexOf(line);
      const near = paragraph.slice(Math.max(0, index - 2), index + 3);
      const firsts: Glyph[][] = [];
      for (const other of near) firsts.push(await this.#scan.read(other));
      const first = firsts[near.indexOf(line)]!;
      const isWrapped =
        near.length > 1 && isNearMiss(firsts.flat(), this.#label) && !firsts.some((row) => isNearMiss(row, this.#label));
      if (!isWrapped && !isNearMiss(first, this.#label)) continue;
      for (const look of ['careful', 'wide', 'large'] satisfies Look[]) {
        const rows: Glyph[][] = [];
        for (const [at, other] of near.entries())
          rows.push(other === line || isWrapped ? await this.#scan.look(other, look) : firsts[at]!);
        if (keepsDigits(firsts.flat(), rows.flat())) this.#keep(matchLabel(this.#label, rows), line);
      }
    }
  }
}
