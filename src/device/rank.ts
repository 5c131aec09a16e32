import { centerOf, heightOf, widthOf } from '../core/geometry.ts';
import type { Picture } from '../core/picture.ts';
import { plain } from '../core/text.ts';
import { appearanceOf } from '../vision/appearance.ts';
import { gapDown } from '../vision/ocr/boxes.ts';
import type { TextLine, TextMatch } from '../vision/text.ts';
import type { Session } from './session.ts';

const LARGER = 1.2;
const BOLDER = 1.18;
/** A navigation bar's title lies within this share of the screen's height. */
const TITLE_BAR = 0.13;
/** A search field that took the focus by itself lies within this share of it. */
const SEARCH_BAR = 0.25;
const KEYBOARD_ROW = /qwert|azert|asdfg|qsdfg|zxcvb|йцуке/;

/** The matches that pass, unless none does. */
export function prefer<T>(matches: T[], test: (match: T) => boolean): T[] {
  const passing = matches.filter(test);
  return passing.length ? passing : matches;
}

/** The match that only shows what was just typed, in the field it was typed into. */
export function echoAmong(matches: TextMatch[], { typed, field }: Session, picture: Picture): TextMatch | undefined {
  const text = plain(typed);
  if (!text) return undefined;
  // An icon or the caret may be read as a letter.
  const echoes = matches.filter(({ line }) => plain(line.text).includes(text) && plain(line.text).length <= text.length + 2);
  // What was touched is the field itself, or its label just above.
  const [inField] = echoes
    .filter(({ box }) => field && field.box.top < box.bottom && box.top < field.box.bottom + 3 * heightOf(box))
    .sort((a, b) => a.box.top - b.box.top);
  return inField ?? echoes.filter(({ box }) => box.bottom < SEARCH_BAR * picture.height).sort((a, b) => a.box.top - b.box.top)[0];
}

/** Drops each match that looks like a heading beside another that looks like a control. */
export function withoutHeadings(matches: TextMatch[], picture: Picture): TextMatch[] {
  const looks = matches.map((match) => {
    const { box, line } = match;
    const centred = Math.abs(centerOf(line.box).x - picture.width / 2) < 0.04 * picture.width;
    // Capitals and descenders change a box's height, so size goes by both of its sides.
    const size = Math.sqrt((heightOf(box) * widthOf(box)) / Math.max(1, match.text.length));
    return { match, size, titled: centred && box.bottom < TITLE_BAR * picture.height, ...appearanceOf(picture, box) };
  });
  type Look = (typeof looks)[number];
  const heads = (one: Look, other: Look) => {
    if (one.filled || one.match.box.top >= other.match.box.top) return false;
    const marked = (other.filled && !one.filled) || (other.tinted && !one.tinted);
    return one.size >= LARGER * other.size || (one.titled && !other.titled) || (one.weight >= BOLDER * other.weight && marked);
  };
  return prefer(looks, (one) => !looks.some((other) => heads(one, other))).map(({ match }) => match);
}

/** The top of a soft keyboard among these lines, in pixels. */
export function keyboardTopIn(lines: TextLine[]): number | undefined {
  const keys = lines.filter(({ text }) => /^\p{L}( \p{L})*$/u.test(text.trim()) || KEYBOARD_ROW.test(plain(text)));
  const lettersIn = (some: TextLine[]) => some.reduce((sum, { text }) => sum + plain(text).length, 0);
  const level = (a: TextLine, b: TextLine) => gapDown(a.box, b.box) < 0;
  // Many keys go unread. An index down a list's side has one letter to a row, and a week's days have one row.
  const inRows = keys.filter((key) => lettersIn(keys.filter((other) => level(key, other))) >= 2);
  const isKeyboard = lettersIn(inRows) >= 8 && inRows.some((key) => !level(key, inRows[0]!));
  return isKeyboard ? Math.min(...inRows.map(({ box }) => box.top - heightOf(box) / 2)) : undefined;
}
