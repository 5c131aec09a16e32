import type { Box } from '../../core/geometry.ts';

/** Stands for ink that the engine read nothing in: an icon, an emoji, or a sign that its alphabet lacks. */
export const UNREAD = '\uFFFD';

/** In line heights: more than any space between words. */
export const WIDE_GAP = 0.68;

export interface Guess {
  /** Empty for "no character here". */
  char: string;
  chance: number;
}

/** What an engine saw at one place of a line. */
export interface Sighting {
  /** Likeliest first. */
  guesses: Guess[];
  /** Its middle, in pixels. */
  x: number;
  /** The chance of a space before it. */
  space: number;
}

/** A sighting set on its ink. */
export interface Glyph {
  /** As read: the likeliest guess. */
  char: string;
  guesses: Guess[];
  /** What parts it from the glyph before. `unsure` is printed as nothing, and `wide` parts separate items. */
  gap: 'none' | 'unsure' | 'space' | 'wide' | 'newline';
  box: Box;
}

export const isSpaced = (glyph: Glyph): boolean => glyph.gap !== 'none' && glyph.gap !== 'unsure';
export const isPrinted = (glyph: Glyph): boolean => glyph.char !== '' && glyph.char !== UNREAD;

/** The mean chance that each piece of ink was read rightly. */
export function certaintyOf(glyphs: Glyph[]): number {
  const inked = glyphs.filter((glyph) => glyph.char);
  return inked.reduce((sum, glyph) => sum + (isPrinted(glyph) ? glyph.guesses[0]!.chance : 0.5), 0) / (inked.length || 1);
}

/** The glyphs' text, and for each of its UTF-16 units the index of the glyph that it came from. */
export function spell(glyphs: Glyph[]): { text: string; sources: number[] } {
  let text = '';
  let spaced = false;
  const sources: number[] = [];
  glyphs.forEach((glyph, index) => {
    spaced ||= isSpaced(glyph);
    if (!isPrinted(glyph)) return;
    text += spaced && text ? ` ${glyph.char}` : glyph.char;
    while (sources.length < text.length) sources.push(index);
    spaced = false;
  });
  return { text, sources };
}

export function wordsOf(glyphs: Glyph[]): Glyph[][] {
  const words: Glyph[][] = [];
  for (const glyph of glyphs) {
    if (!words.length || isSpaced(glyph)) words.push([]);
    words.at(-1)!.push(glyph);
  }
  return words;
}
