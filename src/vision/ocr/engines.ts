import { LRUCache } from 'lru-cache';
import { type Box, boxOf, heightOf, moved, widthOf } from '../../core/geometry.ts';
import type { Picture } from '../../core/picture.ts';
import type { Progress } from '../../core/progress.ts';
import { detectLines } from './detector.ts';
import { doubtfulPart, doubtIn } from './doubt.ts';
import { fuseReadings } from './fusion.ts';
import type { Glyph, Sighting } from './glyph.ts';
import type { Run } from './ink.ts';
import type { LanguageData } from './languages.ts';
import type { Line } from './line.ts';
import { modelLanes, runModel } from './models.ts';
import { Page } from './page.ts';
import { placeGlyphs } from './placing.ts';
import { nameSigns, nameStems } from './signs.ts';
import { makeStrip, type StripShape } from './strip.ts';
import { Tesseract } from './tesseract.ts';

/** How a line is shown to an engine: `quick` first, `careful` where that leaves doubt, the others for a second look. */
export type Look = 'quick' | 'careful' | 'wide' | 'large';

// Time goes with the strip's area. Small text in its own proportions is read better than large text squeezed.
const SHAPES: Record<Look, StripShape> = {
  quick: { height: 32, inkHeight: 24, ascent: 19, stretch: 1, margin: 5, pitch: 12 },
  careful: { height: 48, inkHeight: 32, stretch: 1.05, margin: 8, pitch: 14 },
  wide: { height: 48, inkHeight: 28, stretch: 1.45, margin: 16 },
  large: { height: 48, inkHeight: 39, stretch: 1, margin: 12 },
};
const TESSERACT_SHAPES: Record<Look, StripShape> = {
  quick: { height: 56, inkHeight: 32, stretch: 1, margin: 12 },
  careful: { height: 44, inkHeight: 24, stretch: 1, margin: 10 },
  wide: { height: 56, inkHeight: 30, stretch: 1.15, margin: 16 },
  large: { height: 72, inkHeight: 46, stretch: 0.92, margin: 12 },
};
/** A character with no neighbours to go by is read less surely in a lower strip. */
const MARK_SHAPE: StripShape = { height: 36, inkHeight: 24, stretch: 1, margin: 4 };
/** How far each engine is believed on where a character is. */
const TRUST = { usual: 2.5, tesseract: 0.1 };

const MOST_CACHED_GLYPHS = 30_000;
const MOST_CACHED_BOXES = 4000;

const listCache = <Item>(maxSize: number) =>
  new LRUCache<string, Item[]>({ maxSize, sizeCalculation: (list) => list.length + 1 });

/** What readers share: the engines, and what these have seen. */
export class Engines {
  readonly tesseract = new Tesseract();
  readonly pages = new WeakMap<Picture, Page>();
  readonly readings = listCache<Glyph>(MOST_CACHED_GLYPHS);
  readonly detections = listCache<Box>(MOST_CACHED_BOXES);
}

/** One call's view of one picture, through one engine: the default, or tesseract for a language. */
export class Scan {
  readonly page: Page;
  readonly language: LanguageData | undefined;
  readonly #engines: Engines;
  readonly #progress: Progress;
  readonly #count: () => void;
  readonly #asked = new Map<string, Promise<Glyph[]>>();
  /** Reads the Latin words among those of the language. */
  readonly #usual: Scan | undefined;

  constructor(engines: Engines, progress: Progress, picture: Picture, count: () => void, language?: LanguageData) {
    this.page = engines.pages.get(picture) ?? new Page(picture);
    engines.pages.set(picture, this.page);
    this.language = language;
    this.#engines = engines;
    this.#progress = progress;
    this.#count = count;
    this.#usual = language && new Scan(engines, progress, picture, count);
  }

  readonly detect = (picture: Picture, patches: Box[], zoom: number): Promise<Box[]> =>
    detectLines(picture, patches, zoom, this.#engines.detections, (sheet) => {
      this.#count();
      return runModel(this.#progress, 'detect', sheet);
    });

  /** How many lines are worth reading at once. */
  get lanes(): number {
    return this.language ? 1 : modelLanes();
  }

  hasRead(line: Line): boolean {
    return this.#engines.readings.get(this.#key(line, 'quick', boxOf(line.ink))) !== undefined;
  }

  /** The glyphs of the line, with boxes in the picture. */
  async read(line: Line): Promise<Glyph[]> {
    const quick = await this.look(line, 'quick');
    // A lone shape is seldom text, but one read as a number may have lost a digit or its point.
    const isNumber = quick.some(({ char, guesses }) => /\d/.test(char) && guesses[0]!.chance > 0.75);
    const doubtful = line.isMark && !isNumber ? undefined : doubtfulPart(quick);
    if (!doubtful) return quick;
    const { start, end, box } = doubtful;
    const part = { ...boxOf(line.ink), left: box.left - line.box.left, right: box.right - line.box.left };
    const [first, ...rest] = await this.look(line, 'careful', part);
    if (!first || doubtIn([first, ...rest]) > doubtIn(quick.slice(start, end))) return quick;
    return quick.toSpliced(start, end - start, { ...first, gap: quick[start]!.gap }, ...rest);
  }

  /** One reading of the line, or of a part of its ink. */
  async look(line: Line, look: Look, part = boxOf(line.ink)): Promise<Glyph[]> {
    const key = this.#key(line, look, part);
    const glyphs = this.#engines.readings.get(key) ?? (await this.#readOnce(key, line, look, part));
    const placed = glyphs.map((glyph) => ({ ...glyph, box: moved(glyph.box, { x: line.box.left, y: line.box.top }) }));
    return this.#usual ? fuseReadings(placed, await this.#usual.look(line, 'quick', part)) : placed;
  }

  /** Lines that are asked for together may be the same ink, or each other's neighbours. */
  #readOnce(key: string, line: Line, look: Look, part: Box): Promise<Glyph[]> {
    if (this.#asked.has(key)) return this.#asked.get(key)!;
    const runs = line.runs.filter((run) => run.right > part.left && run.left < part.right);
    const reading = this.#recognise(line, look, part, runs).then((sightings) => {
      const trust = this.language ? TRUST.tesseract : TRUST.usual;
      const glyphs = nameSigns(nameStems(placeGlyphs(sightings, runs, line.ink, trust), line.ink), line.ink);
      this.#engines.readings.set(key, glyphs);
      return glyphs;
    });
    this.#asked.set(key, reading);
    return reading;
  }

  #key(line: Line, look: Look, part: Box): string {
    return `${line.key} ${line.isMark} ${this.language?.code} ${look} ${part.left} ${part.right}`;
  }

  async #recognise({ ink, isMark }: Line, look: Look, part: Box, runs: Run[]): Promise<Sighting[]> {
    const usual = (this.language ? TESSERACT_SHAPES : SHAPES)[look];
    // A lone dash has no height of its own to go by.
    const flat = Math.min(1, (heightOf(part) / widthOf(part)) * 1.2);
    const isLone = isMark || (runs.length === 1 && widthOf(part) < heightOf(part) * 1.2);
    const shape =
      isLone && look === 'quick' && !this.language ? { ...MARK_SHAPE, inkHeight: MARK_SHAPE.inkHeight * flat } : usual;
    const { strip, inInk } = makeStrip(ink, part, runs, shape);
    this.#count();
    const sightings = await (this.language
      ? this.#engines.tesseract.recognise(this.#progress, this.language, strip)
      : runModel(this.#progress, 'recognise', strip));
    return sightings.map((sighting) => ({ ...sighting, x: inInk(sighting.x) }));
  }
}
