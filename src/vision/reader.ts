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
import { type Line, mayBeCharacter } from './ocr/line.ts';
import { runModel } from './ocr/models.ts';
import type { FindOptions, ReadOptions, TextLine, TextMatch, TextQuery, TextReader } from './text.ts';

export interface ReaderOptions extends Host {
  /** The language of the screens, such as `ru_RU`, unless a call gives another. */
  locale?: string;
}

/** Lone shapes that are taken for text when no label asks for them. */
const LONE_CHARACTER = /^[\d+]$/;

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
    // Lines are asked for together, so that the next is made ready while one is read.
    const readEach = (lines: Line[], by: Scan) =>
      Promise.all(lines.filter(({ box }) => isWithin(regions, box)).map((line) => by.read(line)));
    const { page, detect } = scan;
    const readRest = async () => {
      const lines = await page.lines(detect);
      const marks = page.marks(lines).filter(mayBeCharacter);
      return Promise.all([readEach(lines.slice(page.plain.length), lineScan), readEach(marks, scan)]);
    };
    const [[detected, marks], plain] = await Promise.all([readRest(), readEach(page.plain, lineScan)]);
    const texts = [...plain, ...detected].filter(isText);
    for (const glyphs of marks.filter((glyphs) => LONE_CHARACTER.test(spell(glyphs).text) && certaintyOf(glyphs) > 0.9))
      if (texts.every((other) => sharedArea(toTextLine(other).box, toTextLine(glyphs).box) <= 0.5)) texts.push(glyphs);
    return texts;
  }
}

/** Makes a reader. Nothing is loaded until it is first used. */
export const createReader = (options: ReaderOptions): TextReader => new Reader(options);
