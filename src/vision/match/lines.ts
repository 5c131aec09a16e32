import { type Box, centerOf, heightOf, union, widthOf } from '../../core/geometry.ts';
import { matchesWithin } from '../../core/regex.ts';
import { type Glyph, isPrinted, spell } from '../ocr/glyph.ts';
import type { TextLine, TextMatch } from '../text.ts';
import { isDecoration, standsAlone } from './context.ts';
import type { Label } from './label.ts';
import { findSpans, isSameShape } from './spelling.ts';

export interface Found extends TextMatch {
  doubt: number;
}

const boxAround = (glyphs: Glyph[]): Box => glyphs.map((glyph) => glyph.box).reduce(union);

/** The line without the unread ink at its ends. */
export function toTextLine(glyphs: Glyph[]): TextLine {
  const printed = glyphs.filter(isPrinted);
  return { text: spell(glyphs).text, box: boxAround(printed.length ? printed : glyphs) };
}

/** Whether nothing but decoration shares the line's item with glyphs `start` to `end`. */
function isWhole(line: Glyph[], start: number, end: number): boolean {
  const from = Math.max(
    0,
    line.findLastIndex((glyph, index) => index <= start && glyph.gap === 'wide'),
  );
  const next = line.findIndex((glyph, index) => index >= end && glyph.gap === 'wide');
  return (
    isDecoration(line.slice(from, start), line[start]!.gap, line.slice(start, end)) &&
    isDecoration(line.slice(end, next < 0 ? undefined : next), line[end]?.gap ?? 'none', line.slice(start, end))
  );
}

/** Icons and specks are read as one or two characters, so a label that short needs a clear reading. */
function isStray({ letters }: Label, matched: Glyph[], doubt: number): boolean {
  if (letters.length > 2 || !letters.every(({ written }) => /[a-z\d]/i.test(written))) return false;
  const isRound = ({ char, box }: Glyph) => /[0oO]/.test(char) && widthOf(box) > heightOf(box) * 0.9;
  if (letters.length === 1 && letters[0]!.written === '0' && matched.some(isRound)) return true;
  const chances = matched.map(({ char, guesses }) =>
    guesses.reduce((sum, guess) => sum + (isSameShape(guess.char, char) ? guess.chance : 0), 0),
  );
  return doubt > 0.45 || Math.min(...chances.filter(Boolean)) < (letters.length === 1 ? 0.75 : 0.5);
}

/** The label's matches in the lines of one paragraph, top line first. */
export function matchLabel(label: Label, lines: Glyph[][]): Found[] {
  const rows = lines
    .filter((line) => line.length)
    .map((line) => line.map((glyph, index): Glyph => (index ? glyph : { ...glyph, gap: 'newline' })));
  const glyphs = rows.flat();
  const found: Found[] = [];
  let taken = 0;
  const spans = findSpans(label, glyphs).filter(({ start, end }) => standsAlone(glyphs, start, end));
  for (const { start, end, doubt } of spans) {
    if (start < taken || spans.some((other) => other.doubt < doubt && other.start < end && start < other.end)) continue;
    const matched = glyphs.slice(start, end);
    const held = rows.filter((row) => row.some((glyph) => matched.includes(glyph)));
    const shares = held.map((row) => boxAround(row.filter((glyph) => matched.includes(glyph))));
    const joined = held.flat();
    const offset = joined.indexOf(matched[0]!);
    const whole = isWhole(joined, offset, offset + matched.length);
    if ((label.exact && !whole) || isStray(label, matched, doubt)) continue;
    taken = end;
    const box = shares.reduce((widest, share) => (widthOf(share) > widthOf(widest) ? share : widest));
    const text = spell(matched).text || label.letters.map((letter) => letter.written).join('');
    found.push({ text, box, line: toTextLine(joined), whole, doubt });
  }
  return found;
}

export function matchRegex(regex: RegExp, line: Glyph[]): Found[] {
  const { text, sources } = spell(line);
  return matchesWithin(regex, text)
    .filter(([words]) => words.trim())
    .map((match) => {
      const [[words, ...groups], index] = [match, match.index];
      const [start, end] = [sources[index]!, sources[index + words.trimEnd().length - 1]! + 1];
      return {
        text: words,
        box: boxAround(line.slice(start, end)),
        line: toTextLine(line),
        whole: isWhole(line, start, end),
        groups,
        doubt: 0,
      };
    });
}

/** Top to bottom, and left to right within a row. */
export function inReadingOrder<Item extends { box: Box }>(items: Item[]): Item[] {
  const rows: Item[][] = [];
  for (const item of items.toSorted((a, b) => centerOf(a.box).y - centerOf(b.box).y)) {
    const first = rows.at(-1)?.[0]?.box;
    if (first && centerOf(item.box).y - centerOf(first).y < Math.min(heightOf(first), heightOf(item.box)) * 0.6)
      rows.at(-1)!.push(item);
    else rows.push([item]);
  }
  return rows.flatMap((row) => row.sort((a, b) => a.box.left - b.box.left));
}
