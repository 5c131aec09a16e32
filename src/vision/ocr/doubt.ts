import { type Box, heightOf, union, widthOf } from '../../core/geometry.ts';
import { type Glyph, isPrinted, wordsOf } from './glyph.ts';

const SURE = { digit: 0.9, other: 0.75 };

/** Fewer glyphs than this are misread without their neighbours. */
const FEWEST_ALONE = 4;

const bare = (char: string) => char.normalize('NFD')[0]?.toLowerCase();

function doubtAbout(glyph: Glyph): number {
  if (!isPrinted(glyph))
    return glyph.char ? 1 : glyph.guesses.some(({ char, chance }) => /[\d.,-]/.test(char) || (char && chance > 0.25)) ? 0.2 : 0;
  // Ink this wide holds more than one narrow character.
  if (/[1il]/.test(glyph.char) && widthOf(glyph.box) > heightOf(glyph.box) * 0.7) return 0.3;
  // Doubt about case or an accent is not worth another run.
  const chance = glyph.guesses.reduce((sum, guess) => sum + (bare(guess.char) === bare(glyph.char) ? guess.chance : 0), 0);
  return chance < (/\d/.test(glyph.char) ? SURE.digit : SURE.other) ? 1 - chance : 0;
}

export const doubtIn = (glyphs: Glyph[]): number => glyphs.reduce((sum, glyph) => sum + doubtAbout(glyph), 0);

/** The stretch of the line from its first doubtful word to its last. A lone shape at either end is taken for an icon. */
export function doubtfulPart(glyphs: Glyph[]): { start: number; end: number; box: Box } | undefined {
  const words = wordsOf(glyphs);
  const isIcon = (word: Glyph[], index: number) =>
    word.length === 1 && (index === 0 || index === words.length - 1) && !/\d/.test(word[0]!.char);
  // Where most of a line is in doubt, its spaces are too, and a lone shape may be a word's last letter.
  const isMostlySure =
    glyphs.filter((glyph) => glyph.char && !doubtAbout(glyph)).length * 2 >= glyphs.filter(({ char }) => char).length;
  const doubtful = words.filter((word, index) => doubtIn(word) > 0 && !isIcon(word, index)).flat();
  if (!doubtful.length) return undefined;
  const [start, end] = [glyphs.indexOf(doubtful[0]!), glyphs.indexOf(doubtful.at(-1)!) + 1];
  // A digit that was set on its neighbour's ink would be doubled by a splice.
  const isSplittable = isMostlySure && end - start >= FEWEST_ALONE && !glyphs.some(({ char }) => /\d/.test(char));
  const part = !isSplittable ? { start: 0, end: glyphs.length } : { start, end };
  return {
    ...part,
    box: glyphs
      .slice(part.start, part.end)
      .map(({ box }) => box)
      .reduce(union),
  };
}
