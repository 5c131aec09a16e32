import { heightOf, widthOf } from '../../core/geometry.ts';
import { type Glyph, isPrinted, isSpaced, UNREAD } from '../ocr/glyph.ts';
import { fold, foldStyle } from './fold.ts';
import type { Label, Letter } from './label.ts';

/** Glyphs `start` up to `end` spell the label. `doubt` is 0 when they were read just so. */
export interface Span {
  start: number;
  end: number;
  doubt: number;
}

/** Shapes that many fonts draw the same, so that no engine can be sure. */
const TWINS = ['Il|', 'xX×✕', '+十', '一-', 'ー一-', '口ロ', '力カ', '工エ', '二ニ', '夕タ', '卜ト', 'へヘ'];
/** Latin letters and the Cyrillic or Greek ones drawn like them. */
const HOMOGLYPHS = 'aаα bвβ cс eеε hнη kкκ mмμ oоο pрρ tтτ xхχ yу'.split(' ');
const LOOK_ALIKES = ['o0', 'il1|!', 's5', 'z2', 'b8', 'g9q', '\'"', '°o0'];
/** What the default engine gives for characters that it lacks. */
const STAND_INS: Record<string, string> = {
  ß: 'bβ',

  '¿': '?ic',
  '¡': 'i!',
  ø: '0',
  ł: 't1',
  '©': 'c@o',
  '₹': '?z',
};

const SURE = 0.9;
/** A second guess counts from this share of the first one's chance. */
const CLOSE = 0.15;

const share = (groups: string[], a: string, b: string) => groups.some((group) => group.includes(a) && group.includes(b));
const isDigit = (char: string) => /^\d$/.test(char);
const isLetter = (char: string) => /^\p{L}+$/u.test(char);
const isSign = (char: string) => /^[^\p{L}\p{N}]$/u.test(char);
const chanceOf = (glyph: Glyph) => glyph.guesses[0]?.chance ?? 0;

const folds = new Map<string, string>();
function folded(char: string): string {
  if (!folds.has(char)) folds.set(char, fold(char));
  return folds.get(char)!;
}

export const isSameShape = (a: string, b: string): boolean =>
  a !== '' && (folded(a) === folded(b) || share(TWINS, a, b) || share(LOOK_ALIKES, folded(a), folded(b)));

/** Under `exact`, a change of case or accent must be the engine's doing and not the screen's. */
function asWritten({ written, foreign }: Letter, glyph: Glyph): boolean {
  const isUpper = (char: string) => char !== char.toLowerCase();
  if (glyph.guesses.some(({ char, chance }) => foldStyle(char) === written && chance >= chanceOf(glyph) * CLOSE)) return true;
  return foreign && isUpper(written) === isUpper(glyph.char);
}

/** How doubtful it is that the glyph is this letter: 0 for the same, undefined for another. */
function doubtOf(letter: Letter, glyph: Glyph, exact: boolean): number | undefined {
  const wanted = letter.folded;
  const read = folded(glyph.char);
  if (read === wanted) return exact && !asWritten(letter, glyph) ? undefined : 0;
  if (read && (share(TWINS, letter.written, glyph.char) || share(HOMOGLYPHS, wanted, read))) return 0.1;
  // `€` and `£` are told by their shape, and other scripts have an engine that knows their letters.
  if (letter.foreign && !/[€£]|(?!\p{sc=Latin})\p{L}/u.test(wanted)) {
    if (glyph.char === UNREAD) return isSign(wanted) ? 0.3 : 0.45;
    if (read && STAND_INS[letter.written.toLowerCase()]?.includes(read)) return 0.3;
    if (isSign(wanted) && !/\p{Sc}/u.test(wanted + read) && read && (chanceOf(glyph) < SURE || read > '\x7f')) return 0.5;
    if (isLetter(wanted) && read && !isDigit(read) && chanceOf(glyph) < 0.7) return 0.7;
  }
  if (isDigit(wanted) && isDigit(read)) return undefined;
  const chance = glyph.guesses.reduce((sum, guess) => sum + (folded(guess.char) === wanted ? guess.chance : 0), 0);
  if (read && share(LOOK_ALIKES, wanted, read) && (chanceOf(glyph) < SURE || chance > 0.02)) return 0.4;
  if (isDigit(read) || (isDigit(wanted) && glyph.char !== UNREAD)) return undefined;
  return chance && chance >= chanceOf(glyph) * CLOSE ? 0.6 : undefined;
}

const isNumeric = (glyph: Glyph | undefined) => glyph !== undefined && isDigit(glyph.char);

/** How doubtful it is that the glyph is no part of the text. */
function doubtOfSkipping(glyphs: Glyph[], at: number): number | undefined {
  const glyph = glyphs[at]!;
  if (glyph.char === '') return 0;
  // An unread speck between digits may be their decimal point.
  if (isDigit(glyph.char) || (isNumeric(glyphs[at + 1]) && !isSpaced(glyphs[at + 1]!))) return undefined;
  if (glyph.char === UNREAD) {
    const [width, height] = [widthOf(glyph.box), heightOf(glyph.box)];
    const isSpeck = Math.max(width, height) < heightOf((glyphs[at - 1] ?? glyph).box) * 0.45;
    const isIcon = isSpaced(glyph) && glyphs[at + 1] !== undefined && isSpaced(glyphs[at + 1]!) && width > height * 0.8;
    return isSpeck ? 0.3 : isIcon ? 0.9 : undefined;
  }
  // A letter whose ink stands clear of its neighbours' is there, however faintly it was read.
  const touches = (left?: Glyph, right?: Glyph) => left && right && left.box.right >= right.box.left;
  if (isLetter(glyph.char) && !touches(glyphs[at - 1], glyph) && !touches(glyph, glyphs[at + 1])) return undefined;
  const nothing = glyph.guesses.find(({ char }) => char === '')?.chance ?? 0;
  return nothing >= chanceOf(glyph) * CLOSE ? 0.6 : undefined;
}

/** `1 2` is not `12`, though `1 200` is `1200`. */
function spacingAgrees(letters: Letter[], index: number, glyph: Glyph): boolean {
  const letter = letters[index]!;
  if (!isDigit(letter.folded) || !isDigit(letters[index - 1]?.folded ?? '')) return true;
  if (glyph.gap === 'unsure' || isSpaced(glyph) === letter.spaced) return true;
  return letters.slice(index, index + 3).filter(({ folded }) => isDigit(folded)).length === 3;
}

/** Every place where the glyphs spell the label, whatever stands around it. */
export function findSpans({ letters, exact }: Label, glyphs: Glyph[]): Span[] {
  const allowance = 0.7 + letters.length * 0.08;
  const spans: Span[] = [];
  for (let start = 0; start < glyphs.length; start++) {
    let best: Span | undefined;
    const follow = (index: number, at: number, doubt: number): void => {
      if (doubt > allowance || (best && doubt >= best.doubt)) return;
      if (index === letters.length) {
        best = { start, end: at, doubt };
        return;
      }
      const letter = letters[index]!;
      const glyph = glyphs[at];
      if (glyph && spacingAgrees(letters, index, glyph)) {
        const cost = doubtOf(letter, glyph, exact);
        if (cost !== undefined) follow(index + 1, at + 1, doubt + cost);
        // One glyph for several letters, as `…`, or the other way round, as `SS` for `ß`.
        const read = folded(glyph.char);
        const joined = (parts: { folded: string }[]) => parts.map((part) => part.folded).join('');
        if (read.length > 1 && joined(letters.slice(index, index + read.length)) === read)
          follow(index + read.length, at + 1, doubt);
        if (letter.folded.length === 2 && read + folded(glyphs[at + 1]?.char ?? '') === letter.folded)
          follow(index + 1, at + 2, doubt);
        if (letter.folded === 's' && letters[index + 1]?.folded === 's' && /[βB]/.test(glyph.char) && index > 0)
          follow(index + 2, at + 1, doubt + 0.5);
      }
      const skip = glyph && index > 0 ? doubtOfSkipping(glyphs, at) : undefined;
      if (skip !== undefined) follow(index, at + 1, doubt + skip);
      if (isOptional(letters, index)) follow(index + 1, at, doubt + 0.5);
    };
    follow(0, start, 0);
    const span = best as Span | undefined;
    if (span && glyphs.slice(span.start, span.end).some((glyph) => isPrinted(glyph) || glyph.guesses.length)) spans.push(span);
  }
  return spans;
}

/** What an engine often passes over: an emoji, a chevron or colon beside words, an apostrophe, the last dots of an ellipsis. */
function isOptional(letters: Letter[], index: number): boolean {
  const { folded, foreign, spaced } = letters[index]!;
  if (letters.filter((letter) => isLetter(letter.folded)).length < 2) return false;
  if (foreign && /[\p{So}¿¡]/u.test(folded)) return true;
  if (folded === '.') return letters[index - 1]?.folded === '.';
  if (index === 0) return /[<←]/.test(folded) && isLetter(letters[1]!.folded);
  return folded === "'" || (index === letters.length - 1 && spaced && /[>→:]/.test(folded));
}
