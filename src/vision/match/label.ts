import { inAlphabet } from '../ocr/alphabet.ts';
import { emsOf } from '../ocr/widths.ts';
import { fold, foldStyle } from './fold.ts';

export interface Letter {
  /** As written. */
  written: string;
  /** As compared: it may be several characters, as `ss` for `ß`. */
  folded: string;
  spaced: boolean;
  /** The default engine cannot give it. */
  foreign: boolean;
}

export interface Label {
  letters: Letter[];
  exact: boolean;
}

export function parseLabel(text: string, exact = false): Label {
  const letters: Letter[] = [];
  let spaced = false;
  // An emoji of several code points is one piece of ink.
  const single = text.replace(
    /(\p{Extended_Pictographic})(?:\p{Emoji_Modifier}|\uFE0F|\u200D\p{Extended_Pictographic})+|(\p{RI})\p{RI}/gu,
    '$1$2',
  );
  for (const written of foldStyle(single)) {
    if (/\s/.test(written)) spaced = true;
    else {
      letters.push({ written, folded: fold(written), spaced, foreign: !inAlphabet(written) });
      spaced = false;
    }
  }
  return { letters, exact };
}

/** About how many line heights wide the label is in a phone's usual fonts. */
export function expectedAspect({ letters }: Label): number {
  const ems = letters.reduce((sum, { written, spaced }) => sum + (spaced ? 0.27 : 0) + emsOf(written), 0);
  return ems / (letters.some(({ written }) => /[gjpqy(/@]|[^\0-\u2e7f]/.test(written)) ? 0.95 : 0.76);
}

/** The least and most line heights that the label can be wide, in any case and any usual font, with a closing mark. */
export function aspectRange(label: Label): { least: number; most: number } {
  const inCase = (change: (text: string) => string) =>
    expectedAspect({ ...label, letters: label.letters.map((letter) => ({ ...letter, written: change(letter.written) })) });
  const aspects = [expectedAspect(label), inCase((text) => text.toLowerCase()), inCase((text) => text.toUpperCase())];
  const play = label.letters.every(({ written }) => /\p{sc=Han}/u.test(written)) ? 1.2 : 1.45;
  return { least: Math.min(...aspects) / play, most: Math.max(...aspects) * play + 0.4 };
}

const MOST_WORDS_PER_LINE = 14;

/** Each stretch of the label that could be a line of its own when it wraps. */
export function wrappedPieces(label: Label): Label[] {
  const { letters } = label;
  const breaks = letters.flatMap(({ spaced }, at) => (!at || spaced || /[-/]/.test(letters[at - 1]!.folded) ? [at] : []));
  const ends = [...breaks.slice(1), letters.length];
  const pieces = breaks.flatMap((start, index) =>
    ends.slice(index, index + MOST_WORDS_PER_LINE).map((end) => ({ ...label, letters: letters.slice(start, end) })),
  );
  // A match is reached through its longest line, and short pieces would suit any silhouette.
  return pieces.filter(
    (piece) => piece.letters.length >= Math.min(6, letters.length * 0.4) && piece.letters.length < letters.length,
  );
}
