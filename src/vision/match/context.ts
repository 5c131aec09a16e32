import { heightOf, union, widthOf } from '../../core/geometry.ts';
import { baselineOf } from '../ocr/boxes.ts';
import { type Glyph, isPrinted, isSpaced, spell, UNREAD } from '../ocr/glyph.ts';
import { UNSPACED } from '../ocr/widths.ts';
import { fold } from './fold.ts';

const NEGATING_WORDS = [
  "not no non never cannot without un dont [a-z]+n'?t(?<=n't)",
  'nicht kein(?:e[mnrs]?)? nie niemals ohne niet geen nooit ikke inte ej',
  'pas ne jamais aucune? sans nunca sin ningun[ao]? nao sem nenhuma? mai senza nessun[ao]?',
  'не нет ни без никогда ні δεν μη 안 못 tidak khong',
].flatMap((words) => words.split(' '));
const NEGATION_BEFORE = new RegExp(
  `(?:(?:^|[^\\p{L}\\p{N}'])(?:${NEGATING_WORDS.join('|')})(?: (?:yet|longer|be|been|currently|encore|mehr))?[ -]?|(?:[未不无無非没沒勿别別]|(?<![週周月年期粉])末)[有能可要会會再法]? ?)$`,
  'u',
);
/** Set well apart, these are a button of their own. */
const ANSWER = /(?:^| )(?:no|non|nao|нет|ні|never|nie|jamais|nunca|mai)$|\p{sc=Han}$/u;
/** Japanese and Turkish negate after the word. */
const NEGATION_AFTER = /^(?:(?:し|され|でき)(?:てい)?(?:ない|ません)|では(?:ない|ありません)|なし|不可| degil)/u;

const isWordy = (char: string) => /[\p{L}\p{N}]/u.test(char) && !UNSPACED.test(char);
const textOf = (glyphs: Glyph[]) => fold(spell(glyphs).text);

/** The glyphs from `from` on that touch the match, nearest first, as folded text. */
function touching(glyphs: Glyph[], from: number, step: 1 | -1): string[] {
  const chars: string[] = [];
  const height = heightOf(glyphs[from - step]!.box);
  for (let at = from; glyphs[at] && chars.length < 2 && !isSpaced(glyphs[step === 1 ? at : at + 1]!); at += step) {
    const { char, box } = glyphs[at]!;
    // Unread ink in the shape of a letter is one.
    if (char === UNREAD && heightOf(box) > height * 0.65 && widthOf(box) < heightOf(box) * 0.95) chars.push('x');
    else if (char) chars.push(fold(char));
  }
  return chars;
}

function runsOn(edge: string, [next = '', beyond = '']: string[], side: 'before' | 'after'): boolean {
  if (isWordy(edge) && (isWordy(next) || (next === "'" && isWordy(beyond) && side === 'after'))) return true;
  if (isWordy(edge) && /[_@]/.test(next) && isWordy(beyond)) return true;
  if (/\p{sc=Katakana}|ー/u.test(edge) && /\p{sc=Katakana}|ー/u.test(next)) return true;
  if (/[\p{Sc}.,]/u.test(edge) && side === 'before' && next === '-') return true;
  if (/[.,:/+-]/.test(edge) && /\d/.test(next)) return true;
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
  const preceding = textOf(glyphs.slice(0, start));
  const before = item(start) ? preceding : '';
  const after = item(end) ? (isSpaced(glyphs[end]!) ? ' ' : '') + textOf(glyphs.slice(end)) : '';
  // Thousands may be set apart by a space, and so may a minus sign.
  const [joinedBefore, joinedAfter] = [glyphs[start]!.gap !== 'newline', glyphs[end]?.gap !== 'newline'];
  if (joinedBefore && /^\d{3}(?!\d)/.test(text) && /(?:^|[^\d.,:/])\d{1,3}$/.test(before)) return false;
  if (joinedAfter && /(?:^|[^\d.,:/])\d{1,3}$/.test(text) && /^ \d{3}(?!\d)/.test(after)) return false;
  if (/^\p{Sc}?\d/u.test(text) && before === '-') return false;
  const isAnswerApart = !item(start) && ANSWER.test(preceding);
  return (isAnswerApart || !NEGATION_BEFORE.test(preceding)) && !NEGATION_AFTER.test(after);
}

/** Whether glyphs beside the matched ones are only an icon, a chevron, a bullet or a closing mark. `apart` is the gap between them. */
export function isDecoration(glyphs: Glyph[], apart: Glyph['gap'], matched: Glyph[]): boolean {
  if (!glyphs.length) return true;
  const [box, words] = [glyphs.map((glyph) => glyph.box).reduce(union), matched.map((glyph) => glyph.box).reduce(union)];
  const letters = glyphs.filter((glyph) => /[\p{L}\p{N}]/u.test(glyph.char));
  if (widthOf(box) > Math.max(heightOf(box), heightOf(words)) * 2.2) return false;
  if (!letters.length) return !glyphs.some((glyph) => /[?%\p{Sc}]/u.test(glyph.char));
  if (glyphs.filter(isPrinted).length > 1 || apart === 'none' || apart === 'unsure') return false;
  // An icon is often read as a letter, but seldom with certainty, and it stands out above and below.
  const { char, guesses } = letters[0]!;
  const baseline = baselineOf(matched.map(({ box }) => box))!;
  const standsOut = box.top < words.top && box.bottom - baseline >= heightOf(box) * 0.1 && widthOf(box) > heightOf(box) * 0.8;
  return (
    standsOut ||
    (!/\d/.test(char) && guesses[0]!.chance < 0.8) ||
    (/[Q口三回品日目田曰]/.test(char) && !UNSPACED.test(matched[0]!.char))
  );
}
