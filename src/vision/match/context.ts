import { type Glyph, isPrinted, isSpaced, spell, UNREAD } from '../ocr/glyph.ts';
import { fold } from './fold.ts';

/** Scripts that put no space between words. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}ー]/u;

const NEGATING_WORDS = [
  "not no non never cannot without un dont [a-z]+n'?t(?<=n't)",
  'nicht kein(?:e[mnrs]?)? nie niemals ohne niet geen nooit ikke inte ej',
  'pas ne jamais aucune? sans nunca sin ningun[ao]? nao sem nenhuma? mai senza nessun[ao]?',
  'не нет ни без никогда ні δεν μη 안 못 tidak khong',
].flatMap((words) => words.split(' '));
const NEGATION_BEFORE = new RegExp(
  `(?:(?:^|[^\\p{L}\\p{N}'])(?:${NEGATING_WORDS.join('|')})(?: (?:yet|longer|be|been|currently|encore|mehr))?[ -]?|[未不无無非没沒勿别別][有能可要会會再法]? ?)$`,
  'u',
);
/** Japanese and Turkish negate after the word. */
const NEGATION_AFTER = /^(?:(?:し|され|でき)(?:てい)?(?:ない|ません)|では(?:ない|ありません)|なし|不可| degil)/u;

const isWordy = (char: string) => /[\p{L}\p{N}]/u.test(char) && !UNSPACED.test(char);
const textOf = (glyphs: Glyph[]) => fold(spell(glyphs).text);

/** The glyphs from `from` on that touch the match, nearest first, as folded text. */
function touching(glyphs: Glyph[], from: number, step: 1 | -1): string[] {
  const chars: string[] = [];
  for (let at = from; glyphs[at] && chars.length < 2 && !isSpaced(glyphs[step === 1 ? at : at + 1]!); at += step)
    if (glyphs[at]!.char) chars.push(fold(glyphs[at]!.char));
  return chars;
}

function runsOn(edge: string, [next = '', beyond = '']: string[], side: 'before' | 'after'): boolean {
  if (isWordy(edge) && (isWordy(next) || (next === "'" && isWordy(beyond) && side === 'after'))) return true;
  if (isWordy(edge) && /[_@]/.test(next) && isWordy(beyond)) return true;
  if (/\p{sc=Katakana}|ー/u.test(edge) && /\p{sc=Katakana}|ー/u.test(next)) return true;
  if (/[\p{Sc}.,]/u.test(edge) && side === 'before' && next === '-') return true;
  if (/[.,:+-]/.test(edge) && /\d/.test(next)) return true;
  if (!/\d/.test(edge)) return false;
  if (/[.,:/'\uFFFD]/.test(next) && /\d/.test(beyond)) return true;
  return (
    side === 'before' && (next === '-' || (next === '.' && !isWordy(beyond)) || (/[\p{Sc}\uFFFD]/u.test(next) && beyond === '-'))
  );
}

/** Whether glyphs `start` to `end` are whole words and numbers that nothing negates. */
export function standsAlone(glyphs: Glyph[], start: number, end: number): boolean {
  const text = textOf(glyphs.slice(start, end));
  const edge = (glyph: Glyph) => fold(glyph.char || glyph.guesses[1]!.char);
  if (runsOn(edge(glyphs[start]!), touching(glyphs, start - 1, -1), 'before')) return false;
  if (runsOn(edge(glyphs[end - 1]!), touching(glyphs, end, 1), 'after')) return false;
  const item = (from: number) => glyphs[from] !== undefined && glyphs[from].gap !== 'wide';
  const before = item(start) ? textOf(glyphs.slice(0, start)) : '';
  const after = item(end) ? (isSpaced(glyphs[end]!) ? ' ' : '') + textOf(glyphs.slice(end)) : '';
  // Thousands may be set apart by a space, and so may a minus sign.
  const [joinedBefore, joinedAfter] = [glyphs[start]!.gap !== 'newline', glyphs[end]?.gap !== 'newline'];
  if (joinedBefore && /^\d{3}(?!\d)/.test(text) && /(?:^|[^\d.,:/])\d{1,3}$/.test(before)) return false;
  if (joinedAfter && /(?:^|[^\d.,:/])\d{1,3}$/.test(text) && /^ \d{3}(?!\d)/.test(after)) return false;
  if (/^\p{Sc}?\d/u.test(text) && before === '-') return false;
  return !NEGATION_BEFORE.test(before) && !NEGATION_AFTER.test(after);
}

/** Whether glyphs beside a match are only an icon, a chevron, a bullet or a closing mark. `apart` is the gap between them. */
export function isDecoration(glyphs: Glyph[], apart: Glyph['gap']): boolean {
  const words = glyphs.filter((glyph) => /[\p{L}\p{N}]/u.test(glyph.char));
  if (!words.length) return glyphs.filter((glyph) => /[?%\p{Sc}]/u.test(glyph.char) && glyph.char !== UNREAD).length === 0;
  if (glyphs.filter(isPrinted).length > 1 || apart === 'none' || apart === 'unsure') return false;
  // An icon is often read as a letter, but seldom with certainty.
  const { char, guesses } = words[0]!;
  return guesses[0]!.chance < 0.8 || /[Q口三回品日目田曰○]/.test(char);
}
