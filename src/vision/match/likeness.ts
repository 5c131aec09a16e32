import { type Glyph, isPrinted } from '../ocr/glyph.ts';
import { fold } from './fold.ts';
import type { Label } from './label.ts';

/** Letters and digits alone, with look-alikes made one. */
const skeleton = (text: string): string[] => [
  ...fold(text)
    .replace(/[^\p{L}\p{N}]/gu, '')
    .replace(/[1l]/g, 'i')
    .replace(/0/g, 'o'),
];

const skeletonOfLabel = ({ letters }: Label) => skeleton(letters.map((letter) => letter.written).join(''));
const skeletonOfGlyphs = (glyphs: Glyph[]) =>
  skeleton(
    glyphs
      .filter(isPrinted)
      .map((glyph) => glyph.char)
      .join(''),
  );

/** The fewest edits that make `part` a stretch of `text`. */
function editsToFit(part: string[], text: string[]): number {
  let costs = new Array<number>(text.length + 1).fill(0);
  for (const char of part) {
    const next = [costs[0]! + 1];
    for (let at = 0; at < text.length; at++)
      next.push(Math.min(costs[at]! + Number(char !== text[at]), costs[at + 1]! + 1, next[at]! + 1));
    costs = next;
  }
  return Math.min(...costs);
}

/** Whether a few glyphs from a line may be a piece of the label. In doubt, they may. */
export function mayBePiece(glyphs: Glyph[], label: Label): boolean {
  const doubts = glyphs.filter((glyph) => glyph.char && (glyph.guesses[0]?.chance ?? 0) < 0.7).length;
  return editsToFit(skeletonOfGlyphs(glyphs), skeletonOfLabel(label)) <= 1 + (doubts >> 1);
}

/** Whether the glyphs hold something so like the label that they are worth reading again. */
export function isNearMiss(glyphs: Glyph[], label: Label): boolean {
  const [wanted, read] = [skeletonOfLabel(label), skeletonOfGlyphs(glyphs)];
  if (wanted.length < 3) return read.length <= wanted.length + 1;
  return editsToFit(wanted, read) <= Math.ceil(wanted.length / 4);
}

/**
 * Whether a second reading keeps the digits, narrow letters and stops that the first was sure of. Reading until a number
 * suits, or until a letter is lost, would prove nothing.
 */
export function keepsSure(first: Glyph[], second: Glyph[]): boolean {
  const kindOf = ({ char }: Glyph) => (/[il1IL]/.test(char) ? 'l' : /[.,:：，]/.test(char) ? '.' : char);
  const isSure = (glyph: Glyph) =>
    /[2-9l.]/.test(kindOf(glyph)) && glyph.guesses[0]!.chance > (kindOf(glyph) === 'l' ? 0.75 : 0.9);
  const sure = first.filter(isSure).map(kindOf);
  let at = 0;
  for (const glyph of second) if (kindOf(glyph) === sure[at]) at++;
  return at === sure.length;
}
