import { centerOf } from '../../core/geometry.ts';
import { certaintyOf, type Glyph, wordsOf } from './glyph.ts';

const SURE = 0.9;

/** Tesseract's reading of a line, with the default engine's for the Latin words and numbers that only it is sure of. */
export function fuseReadings(foreign: Glyph[], usual: Glyph[]): Glyph[] {
  let fused = foreign;
  for (const word of wordsOf(usual)) {
    if (certaintyOf(word) < SURE || !word.every(({ char }) => char < '\x7f')) continue;
    const isInWord = ({ box }: Glyph) => centerOf(box).x >= word[0]!.box.left && centerOf(box).x <= word.at(-1)!.box.right;
    const rival = fused.filter(isInWord);
    // The default engine reads Cyrillic as the Latin letters that it resembles, and is sure of them.
    const isPlainlyLatin = word.some(({ char }) => /[dfgijlqsvzDFGJLQRSVZ]/.test(char)) && certaintyOf(word) > 0.97;
    const isForeign = rival.some(({ char }) => char > '\x7f') && certaintyOf(rival) >= (isPlainlyLatin ? 0.96 : SURE);
    if (!isForeign) fused = [...fused.filter((glyph) => !isInWord(glyph)), ...word].sort((a, b) => a.box.left - b.box.left);
  }
  return fused;
}
