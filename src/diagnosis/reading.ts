import { type Box, centerOf, heightOf, type Size } from '../core/geometry.ts';
import { plain, quoted } from '../core/text.ts';
import { bodyOf } from '../vision/pixels.ts';
import type { TextLine } from '../vision/text.ts';
import type { Scene } from './scene.ts';

/** A title lies within this share of the screen's height. */
const TITLE_AREA = 0.2;
const LISTED = 4;

/** A line without the chevrons and icons that OCR reads at its ends. */
export const labelOf = ({ text }: TextLine): string => text.replace(/^[\s<‹〈>›〉|·•]+|[\s<‹〈>›〉|·]+$/gu, '') || text;

export const sameRow = (a: Box, b: Box): boolean =>
  Math.abs(centerOf(a).y - centerOf(b).y) < 0.6 * Math.max(heightOf(a), heightOf(b));

/** The lines below the status bar that say something. */
export const worded = (lines: TextLine[], size: Size): TextLine[] =>
  lines.filter(({ text, box }) => plain(text).length > 1 && centerOf(box).y > bodyOf(size).top);

/** The lines that `others` do not have. */
export function newIn(lines: TextLine[], others: TextLine[]): TextLine[] {
  const known = new Set(others.map(({ text }) => plain(text)));
  return lines.filter(({ text }) => !known.has(plain(text)));
}

/** The share of either screen's lines that both have. */
export function textLikeness(a: TextLine[], b: TextLine[]): number {
  return a.length && b.length ? (a.length - newIn(a, b).length) / Math.max(a.length, b.length) : 0;
}

export const listed = (lines: TextLine[]): string =>
  lines
    .slice(0, LISTED)
    .map((line) => quoted(labelOf(line)))
    .join(', ') + (lines.length > LISTED ? ', …' : '');

export function placeOf(box: Box): string {
  const { x, y } = centerOf(box);
  return `(${Math.round(x)}, ${Math.round(y)})`;
}

/** What a person would call the screen: a centred line in its top bar, else the largest line near the top. */
export function titleIn(lines: TextLine[], size: Size): string | undefined {
  const top = lines.filter(({ box, text }) => centerOf(box).y < TITLE_AREA * size.height && plain(text) !== 'back');
  const [first] = top;
  const centred = top.find(({ box }) => first && sameRow(box, first.box) && Math.abs(centerOf(box).x / size.width - 0.5) < 0.04);
  const [largest] = top.toSorted((a, b) => heightOf(b.box) - heightOf(a.box));
  const title = centred && largest && heightOf(largest.box) < 1.5 * heightOf(centred.box) ? centred : largest;
  return title && labelOf(title);
}

export function screenName({ lines, frame }: Scene): string {
  const title = titleIn(lines, frame);
  return title ? `the screen ${quoted(title)}` : lines.length ? `a screen with ${listed(lines)}` : 'a screen with no text';
}
