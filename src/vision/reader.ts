import { heightOf } from '../core/geometry.ts';
import type { Picture } from '../core/picture.ts';
import type { Progress } from '../core/progress.ts';
import { parseLabel } from './match/label.ts';
import { type Found, inReadingOrder, matchRegex, toTextLine } from './match/lines.ts';
import { isWithin, Search } from './match/search.ts';
import { sharedArea } from './ocr/boxes.ts';
import { Engines, Scan } from './ocr/engines.ts';
import { certaintyOf, type Glyph, spell } from './ocr/glyph.ts';
import {
  findLanguage,
  type Host,
  type LanguageData,
  languageOfLocale,
  languagesOfText,
  requireLanguages,
} from './ocr/languages.ts';
import { runModel } from './ocr/models.ts';
import type { FindOptions, ReadOptions, TextLine, TextMatch, TextQuery, TextReader } from './text.ts';

export interface ReaderOptions extends Host {
  /** The language of the screens, such as `ru_RU`, unless a call gives another. */
  locale?: string;
}

/** Lone shapes that are taken for text when no label asks for them. */
const LONE_CHARACTER = /^(?:[1-9+]|\d\d)$/;

/** Icons and pictures are read as stray characters, without conviction. */
function isText(glyphs: Glyph[]): boolean {
  const { text } = spell(glyphs);
  return /[\p{L}\p{N}+]/u.test(text) && certaintyOf(glyphs) > (text.length <= 2 ? 0.8 : 0.55);
}

function bestFirst(found: Found[]): TextMatch[] {
  const rank = (match: Found) => (match.whole ? 0 : 2) + Number(match.doubt > 0.35);
  return inReadingOrder(found)
    .sort((a, b) => rank(a) - rank(b))
    .map(({ doubt: _, ...match }) => match);
}

class Reader implements TextReader {
  ocrCalls = 0;
  readonly #options: ReaderOptions;
  readonly #engines: Engines;
  readonly #isFork: boolean;

  constructor(options: ReaderOptions, engines?: Engines) {
    this.#options = options;
    this.#engines = engines ?? new Engines();
    this.#isFork = engines !== undefined;
  }

  async warmUp(progress: Progress, labels: string[]): Promise<void> {
    const [language] = labels.flatMap((label) => requireLanguages(languagesOfText(label, this.#options.locale), this.#options));
    await Promise.all([runModel(progress, 'load'), language && this.#engines.tesseract.load(progress, language)]);
  }

  async find(progress: Progress, picture: Picture, query: TextQuery, options: FindOptions = {}): Promise<TextMatch[]> {
    if ('regex' in query) {
      const lines = await this.#readAll(progress, picture, options, query.regex.source);
      return bestFirst(lines.flatMap((line) => matchRegex(query.regex, line)));
    }
    const label = parseLabel(query.text, query.exact);
    if (!label.letters.length) return [];
    const engines = this.#enginesFor(query.text, options);
    for (const language of engines) {
      const all = await new Search(this.#scan(progress, picture, language), label, options).run();
      // The default engine cannot read the kana around a Japanese word, which may negate it.
      const found = !language && engines[0] ? all.filter((match) => match.whole) : all;
      if (found.length) return bestFirst(found);
    }
    return [];
  }

  async read(progress: Progress, picture: Picture, options: ReadOptions = {}): Promise<TextLine[]> {
    return inReadingOrder((await this.#readAll(progress, picture, options)).map(toTextLine));
  }

  fork(): TextReader {
    return new Reader(this.#options, this.#engines);
  }

  async close(): Promise<void> {
    if (!this.#isFork) await this.#engines.tesseract.close();
  }

  #scan(progress: Progress, picture: Picture, language?: LanguageData): Scan {
    progress.signal.throwIfAborted();
    return new Scan(this.#engines, progress, picture, () => this.ocrCalls++, language);
  }

  /** The engines to try for a label, in turn. Undefined is the default engine. */
  #enginesFor(text: string, { locale = this.#options.locale }: ReadOptions): (LanguageData | undefined)[] {
    const needed = requireLanguages(languagesOfText(text, locale), this.#options);
    if (needed.length) return needed;
    const hinted = /\p{sc=Han}/u.test(text) ? languageOfLocale(locale) : undefined;
    const second = hinted && findLanguage(hinted, this.#options);
    if (!second) return [undefined];
    return second.code === 'jpn' ? [second, undefined] : [undefined, second];
  }

  async #readAll(progress: Progress, picture: Picture, options: ReadOptions, pattern = ''): Promise<Glyph[][]> {
    const { regions, locale = this.#options.locale } = options;
    const hinted = languageOfLocale(locale);
    const named = languagesOfText(pattern, locale);
    const [language] = requireLanguages(named.length || !hinted ? named : [hinted], this.#options);
    const scan = this.#scan(progress, picture);
    const lineScan = this.#scan(progress, picture, language);
    const lines = await scan.page.lines(scan.detect);
    const texts: Glyph[][] = [];
    for (const line of lines.filter(({ box }) => isWithin(regions, box))) {
      const glyphs = await lineScan.read(line);
      if (isText(glyphs)) texts.push(glyphs);
    }
    const taken = texts.map((glyphs) => toTextLine(glyphs).box);
    for (const mark of scan.page.marks(lines)) {
      const { box, runs } = mark;
      if (!isWithin(regions, box) || runs.length > 2 || heightOf(box) < 8 || taken.some((other) => sharedArea(other, box) > 0.5))
        continue;
      const glyphs = await scan.read(mark);
      if (LONE_CHARACTER.test(spell(glyphs).text) && certaintyOf(glyphs) > 0.9) texts.push(glyphs);
    }
    return texts;
  }
}

/** Makes a reader. Nothing is loaded until it is first used. */
export const createReader = (options: ReaderOptions): TextReader => new Reader(options);
