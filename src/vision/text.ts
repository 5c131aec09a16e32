import type { Box } from '../core/geometry.ts';
import type { Picture } from '../core/picture.ts';
import type { Progress } from '../core/progress.ts';

/** Boxes are in the picture's pixels and hug the ink. */
export interface TextLine {
  text: string;
  box: Box;
}

export type TextQuery =
  /** `exact` asks for a whole line, with case and accents as written. */
  | { text: string; exact?: boolean }
  /** Tried on each line as read. */
  | { regex: RegExp };

export interface TextMatch {
  /** The matched words as read. */
  text: string;
  /** Around the matched words; for a wrapped label, around its longest line's share, so the centre is always on it. */
  box: Box;
  /** The line that holds the match, or the lines joined. */
  line: TextLine;
  /** The match is all of its line, icons and chevrons aside. */
  whole: boolean;
  /** A regex's capture groups. */
  groups?: (string | undefined)[];
}

export interface ReadOptions {
  /** Only lines that overlap these boxes matter. */
  regions?: Box[];
  /** The language of the screen, such as `ru_RU`. It chooses the engine where no label's script does. */
  locale?: string;
}

export interface FindOptions extends ReadOptions {
  /**
   * How much is needed, so that reading can stop early: `any` one match; the `best`, which is every
   * whole-line match or, when there is none, every match; or `all` of them (the default).
   */
  want?: 'any' | 'best' | 'all';
  /** Whether to look again, closer, when nothing matches. True by default; false suits a screen still in motion. */
  thorough?: boolean;
}

/** Reads text from pictures. Engines load on first use, and all results are cached by pixels, within a bound. */
export interface TextReader {
  /** Runs of any OCR model so far. */
  readonly ocrCalls: number;
  /** Loads the engines that these labels need. Throws `setup`, with the command to install it, when language data is missing. */
  warmUp(progress: Progress, labels: string[]): Promise<void>;
  /** Matches, best first. Empty means that the text is not there: a label that no engine can read throws instead. */
  find(progress: Progress, picture: Picture, query: TextQuery, options?: FindOptions): Promise<TextMatch[]>;
  /** Every line, in reading order. */
  read(progress: Progress, picture: Picture, options?: ReadOptions): Promise<TextLine[]>;
  /** A reader for another device: it shares the engines and counts its own `ocrCalls`. */
  fork(): TextReader;
  close(): Promise<void>;
}
