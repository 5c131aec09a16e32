import { type Box, heightOf, overlaps, widthOf } from '../../core/geometry.ts';
import { sharedArea } from '../ocr/boxes.ts';
import type { Look, Scan } from '../ocr/engines.ts';
import { certaintyOf, type Glyph, isPrinted, WIDE_GAP } from '../ocr/glyph.ts';
import { type Line, mayHaveIcon, middleOf, splitRuns } from '../ocr/line.ts';
import type { FindOptions } from '../text.ts';
import { aspectRange, expectedAspect, type Label, wrappedPieces } from './label.ts';
import { isNearMiss, keepsSure, mayBePiece } from './likeness.ts';
import { type Found, matchLabel } from './lines.ts';
import { contradictions } from './silhouette.ts';

/** In line heights: the width of a glimpse, and the room for an icon and a chevron. */
const GLIMPSE = 3.2;
const DECORATION = 3;
/** A line, or paragraph, under this share of the label's expected width has no room for it. */
const NO_ROOM = 0.36;
/** Counts of contradictions in a line's silhouette. */
const LIKELY = 1;
const RULED_OUT = 2.2;

interface Candidate {
  line: Line;
  /** Undefined where its silhouette says nothing. */
  against?: number;
}

export const isWithin = (regions: Box[] | undefined, box: Box): boolean =>
  regions?.some((region) => overlaps(region, box)) ?? true;

const aspectOf = (box: Box) => widthOf(box) / heightOf(box);

const isSameStyle = (a: Line, b: Line) =>
  Math.abs(a.baseline - a.box.top - (b.baseline - b.box.top)) <= heightOf(a.box) * 0.1 &&
  Math.abs(a.ink.contrast - b.ink.contrast) <= Math.abs(a.ink.contrast) * 0.15;

/** Looks for one label on one picture, reading as little as the answer needs. An empty thorough answer has read every line. */
export class Search {
  readonly #scan: Scan;
  readonly #label: Label;
  readonly #options: FindOptions;
  readonly #aspect: number;
  readonly #aspects: { least: number; most: number };
  readonly #pieces: Label[];
  readonly #mayWrap: boolean;
  readonly #done = new Set<Line>();
  readonly #found: Found[] = [];

  constructor(scan: Scan, label: Label, options: FindOptions) {
    this.#scan = scan;
    this.#label = label;
    this.#options = options;
    this.#aspect = expectedAspect(label);
    this.#aspects = aspectRange(label);
    this.#pieces = wrappedPieces(label);
    this.#mayWrap = label.letters.some(({ spaced, written }) => spaced || /[-/]|[^\0-\u2e7f]/.test(written));
  }

  async run(): Promise<Found[]> {
    const { page, detect } = this.#scan;
    const { want = 'all', thorough = true } = this.#options;
    if (want === 'any') await this.#tryWhole(page.plain);
    if (this.#hasEnough()) return this.#found;
    const [lines] = await Promise.all([page.lines(detect), want === 'best' && this.#glance(page.plain)]);
    const marks = this.#label.letters.length <= 2 ? page.marks(lines) : [];
    await this.#tryEach(marks, marks);
    if (want !== 'all') await this.#tryWhole(lines);
    if (want === 'best' && this.#found.some((match) => match.whole)) return this.#found.filter((match) => match.whole);
    if (!thorough) await this.#tryEach(lines, lines, RULED_OUT);
    if (!thorough && !this.#found.length) return [];
    await this.#tryEach(lines, lines);
    if (!this.#found.length) await this.#lookAgain([...lines, ...marks]);
    if (!this.#found.length) await this.#lookCloser(lines);
    return this.#found;
  }

  #hasEnough(): boolean {
    return this.#options.want === 'any' && this.#found.length > 0;
  }

  /** The lines still to try, likeliest first. */
  #pending(candidates: Line[], lines: Line[], whole: boolean): Candidate[] {
    const { page } = this.#scan;
    return candidates
      .filter((line) => !this.#done.has(line) && isWithin(this.#options.regions, line.box))
      .map((line) => {
        const isWrapped = page.paragraph(line, lines).length > 1;
        const fits = (piece: Label) => Math.abs(Math.log(aspectOf(line.box) / expectedAspect(piece))) < 0.6;
        const labels = [this.#label, ...(isWrapped && whole ? this.#pieces.filter(fits) : [])];
        const counts = this.#scan.hasRead(line) ? [0] : labels.map((label) => contradictions(label, line.runs, whole));
        const count = counts.includes(undefined) ? undefined : Math.min(...(counts as number[]));
        const isTelling = count !== undefined && (count < LIKELY || (line.isClean && (whole || !isWrapped)));
        const misfit = Math.abs(Math.log(aspectOf(line.box) / this.#aspect));
        return { line, against: isTelling ? count : undefined, order: Math.min(count ?? 0, RULED_OUT) + misfit * 2 };
      })
      .sort((a, b) => a.order - b.order);
  }

  /** Reads the line that looks most like the label, while the detector is at work. */
  async #glance(lines: Line[]): Promise<void> {
    const [first] = this.#pending(lines, lines, true);
    if (first && this.#isLikely(first)) await this.#scan.look(first.line, 'quick');
  }

  #isLikely({ line, against }: Candidate): boolean {
    return against !== undefined && against < LIKELY && Math.abs(Math.log(aspectOf(line.box) / this.#aspect)) < 0.2;
  }

  /** Takes the candidates in order, `lanes` at a time, until the answer is known. */
  async #inLanes(candidates: Candidate[], lanes: number, work: (candidate: Candidate) => Promise<void>): Promise<void> {
    const waiting = candidates.values();
    const lane = async () => {
      for (const candidate of waiting) if (!this.#hasEnough()) await work(candidate);
    };
    await Promise.all(Array.from({ length: lanes }, lane));
  }

  /** Tries the lines that may be all of the label, or all of one of its wrapped lines. */
  async #tryWhole(lines: Line[]): Promise<void> {
    let model: { line: Line; against: number } | undefined;
    const attempt = async ({ line, against }: Candidate) => {
      // The same label in the same style has the same silhouette.
      const limit = model && isSameStyle(model.line, line) ? model.against + 1.3 : RULED_OUT;
      if (against !== undefined && against >= limit) return;
      const isLikely = !this.#found.length && this.#isLikely({ line, against });
      const isCandidate = this.#scan.hasRead(line) || isLikely || (await this.#mayBeWhole(line, lines));
      if (isCandidate && (await this.#resembles(line)) && (await this.#try(line, lines)))
        model ??= { line, against: contradictions(this.#label, line.runs, true) ?? Infinity };
    };
    // The likeliest goes alone, since a match there spares most of the others.
    const pending = this.#pending(lines, lines, true);
    await this.#inLanes(pending.slice(0, 1), 1, attempt);
    await this.#inLanes(pending.slice(1), this.#lanes(), attempt);
  }

  /** Where every candidate will be read, the next is made ready while one is. */
  #lanes(): number {
    return this.#options.want === 'any' ? this.#scan.lanes : this.#scan.lanes * 2;
  }

  /** Whether a first reading is enough like the label, or a piece of it, to be read with care and with its neighbours. */
  async #resembles(line: Line): Promise<boolean> {
    if (this.#scan.language) return true;
    const glyphs = await this.#scan.look(line, 'quick');
    return isNearMiss(glyphs, this.#label) || (glyphs.filter(isPrinted).length > 2 && mayBePiece(glyphs, this.#label));
  }

  /** Judges by shape, and then by a glimpse of a few letters. */
  async #mayBeWhole(line: Line, lines: Line[]): Promise<boolean> {
    // A wrapped label is reached through its longest line, which holds a fair share of it.
    const least = this.#aspects.least / (this.#mayWrap ? this.#scan.page.paragraph(line, lines).length : 1);
    for (const item of splitRuns(line, WIDE_GAP)) {
      if (aspectOf(item) < least * (mayHaveIcon(line, item) ? 0.7 : 1)) continue;
      if (aspectOf(item) > this.#aspects.most + (mayHaveIcon(line, item) ? DECORATION : 0)) continue;
      if (widthOf(item) < line.ink.height * GLIMPSE * 1.4 || this.#scan.language) return true;
      if (mayBePiece(await this.#scan.look(line, 'quick', middleOf(line, item, GLIMPSE)), this.#label)) return true;
    }
    return false;
  }

  /** Tries each line that has room for the label, and fewer contradictions than `limit`. */
  async #tryEach(candidates: Line[], lines: Line[], limit = Infinity): Promise<void> {
    if (this.#hasEnough()) return;
    await this.#inLanes(this.#pending(candidates, lines, false), this.#lanes(), async ({ line, against = 0 }) => {
      const room = this.#scan.page.paragraph(line, lines).reduce((sum, { box }) => sum + aspectOf(box), 0);
      if (line.isMark || (room >= this.#aspect * NO_ROOM && (against < limit || limit === Infinity)))
        await this.#try(line, lines);
    });
  }

  /** Whether the line gave a new match. */
  async #try(line: Line, lines: Line[]): Promise<boolean> {
    this.#done.add(line);
    const glyphs = await this.#scan.read(line);
    const paragraph = this.#scan.page.paragraph(line, lines);
    const alone = matchLabel(this.#label, [glyphs]).length > 0;
    const mayWrap = paragraph.length > 1 && [glyphs.slice(0, 3), glyphs.slice(-3)].some((end) => mayBePiece(end, this.#label));
    if (!alone && !mayWrap) return false;
    // Even a match within one line needs the line above, which may end in a negation.
    const index = paragraph.indexOf(line);
    const reach = alone ? 0 : Math.ceil(this.#aspect / aspectOf(line.box)) + 1;
    const rows = await this.#readAll(paragraph.slice(Math.max(0, index - reach - 1), index + reach + 1));
    const count = this.#found.length;
    this.#keep(matchLabel(this.#label, rows), line);
    return this.#found.length > count;
  }

  #readAll(lines: Line[], look?: Look): Promise<Glyph[][]> {
    return Promise.all(lines.map((line) => (look ? this.#scan.look(line, look) : this.#scan.read(line))));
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
      const firsts = await this.#readAll(near);
      const isNear = (glyphs: Glyph[]) => isNearMiss(glyphs, this.#label);
      const isWrapped = near.length > 1 && isNear(firsts.flat()) && !firsts.some(isNear);
      const at = near.indexOf(line);
      if (!isWrapped && !isNear(firsts[at]!)) continue;
      for (const look of ['careful', 'wide', 'large'] satisfies Look[]) {
        const rows = isWrapped ? await this.#readAll(near, look) : firsts.with(at, await this.#scan.look(line, look));
        if (keepsSure(firsts.flat(), rows.flat())) this.#keep(matchLabel(this.#label, rows), line);
      }
    }
  }

  /** Tries the lines that only a closer look finds. A piece cut from a line that was read clearly is not one. */
  async #lookCloser(lines: Line[]): Promise<void> {
    const closer = await this.#scan.page.closerLines(this.#scan.detect);
    const fresh: Line[] = [];
    for (const line of closer.filter(({ box }) => isWithin(this.#options.regions, box))) {
      const holders = lines.filter(
        ({ box }) =>
          sharedArea(box, line.box) > 0.5 && heightOf(box) < heightOf(line.box) * 1.5 && widthOf(box) >= widthOf(line.box),
      );
      if ((await this.#readAll(holders)).every((glyphs) => certaintyOf(glyphs) < 0.9)) fresh.push(line);
    }
    await this.#tryEach(fresh, [...fresh, ...lines]);
  }
}
