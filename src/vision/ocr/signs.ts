import { type Box, heightOf, widthOf } from '../../core/geometry.ts';
import { baselineOf } from './boxes.ts';
import { type Glyph, isSpaced, UNREAD, wordsOf } from './glyph.ts';
import type { Pixels } from './plane.ts';

/** How far left and right the ink reaches between two heights of the box, all as fractions. */
function reach({ data, width }: Pixels, box: Box, from: number, to: number): { left: number; right: number } {
  let [left, right] = [box.right, box.left];
  const top = box.top + Math.min(heightOf(box) - 1, Math.round(from * heightOf(box)));
  for (let y = top; y < Math.max(top + 1, box.top + Math.round(to * heightOf(box))); y++)
    for (let x = box.left; x < box.right; x++)
      if (data[y * width + x]! > 90) [left, right] = [Math.min(left, x), Math.max(right, x + 1)];
  return { left: (left - box.left) / widthOf(box), right: (right - box.left) / widthOf(box) };
}

function currencyAt(ink: Pixels, box: Box): string | undefined {
  const aspect = widthOf(box) / heightOf(box);
  if (aspect < 0.5 || aspect > 1 || heightOf(box) < Math.max(7, ink.height * 0.6)) return undefined;
  // In small text the first row may be too faint to count.
  const cap = reach(ink, box, 0, 0.1);
  const [top, waist, foot] = [
    cap.right > cap.left ? cap : reach(ink, box, 0, 0.17),
    reach(ink, box, 0.36, 0.64),
    reach(ink, box, 0.9, 1),
  ];
  // Both have a rounded top left, and bars across the waist, under which the right side is open.
  if (top.left < 0.19 || waist.left > 0.2 || waist.right < 0.52) return undefined;
  const isOpen = [0.62, 0.68, 0.74].some((from) => reach(ink, box, from, from).right < 0.65);
  if (!isOpen || foot.right < 0.8) return undefined;
  if (foot.left >= 0.21) return top.right >= 0.7 ? '€' : undefined;
  return '£';
}

/** A letter that touches is a word's, unless a number follows at once, as in `US$5`. */
function isInWord(glyphs: Glyph[], index: number): boolean {
  const [before, after] = [isSpaced(glyphs[index]!) ? '' : glyphs[index - 1]?.char, glyphs[index + 1]];
  const next = after && !isSpaced(after) ? after.char : '';
  return /\p{L}/u.test(next) || (/[\p{Ll}\uFFFD]/u.test(before ?? '') && !/\d/.test(next));
}

function dashAt(ink: Pixels, box: Box): string | undefined {
  const level = (box.top + box.bottom) / 2 / ink.height;
  const isThin = heightOf(box) < ink.height * 0.25 || (heightOf(box) === ink.height && widthOf(box) > heightOf(box) * 2.5);
  return isThin && level > 0.35 && level < 0.75 ? '-' : undefined;
}

/** Round and filled, as no `0` or `o` is. */
function isDot({ data, width }: Pixels, box: Box): boolean {
  const side = heightOf(box);
  if (side < 3 || Math.abs(widthOf(box) - side) > 1 + side / 8) return false;
  const [x, y] = [(box.left + box.right) >> 1, (box.top + box.bottom) >> 1];
  const rim = Math.ceil(side / 4);
  const across = data.subarray(y * width + box.left + rim, y * width + box.right - rim);
  const down = Array.from({ length: side - 2 * rim }, (_, i) => data[(box.top + rim + i) * width + x]!);
  return [...across, ...down].every((level) => level > 215);
}

/**
 * Tells signs by their shape: the default engine has no `€`, takes `£` and `$` for letters and a password's dots
 * for zeros, and may pass over a minus.
 */
export function nameSigns(glyphs: Glyph[], ink: Pixels): Glyph[] {
  return glyphs.map((glyph, index) => {
    const digit = [glyphs[index + 1], glyphs[index - 1]].find((other) => other && /\d/.test(other.char));

    let sign: string | undefined;
    if (/[0oO]/.test(glyph.char) && isDot(ink, glyph.box)) sign = '•';
    else if (glyph.char === UNREAD && widthOf(glyph.box) > heightOf(glyph.box) * 1.8) sign = dashAt(ink, glyph.box);
    else if (isInWord(glyphs, index)) return glyph;
    else if (glyph.char === UNREAD || glyph.char === '￡' || (digit && /[ECFecf∈]/.test(glyph.char)))
      sign = currencyAt(ink, glyph.box);
    else if (digit && /[Ss]/.test(glyph.char) && glyph.box.top < digit.box.top && glyph.box.bottom > digit.box.bottom)
      sign = heightOf(glyph.box) >= heightOf(digit.box) * 1.14 ? '$' : undefined;
    return sign ? { ...glyph, char: sign, guesses: [{ char: sign, chance: 0.95 }] } : glyph;
  });
}

/** An upright bar on the baseline is an `l`, or an `i` if its top is a dot. */
function stemAt({ data, width }: Pixels, box: Box, baseline: number, ascent: number): string | undefined {
  const height = heightOf(box);
  if (widthOf(box) > height * 0.28 || height < ascent * 0.85 || Math.abs(box.bottom - baseline) > height * 0.08) return undefined;
  const rows = Array.from({ length: height }, (_, y) => {
    const start = (box.top + y) * width;
    return Math.max(...data.subarray(start + box.left, start + box.right));
  });
  const isBroken = (from: number, to: number) => Math.min(...rows.slice(from * height, to * height)) < Math.max(...rows) * 0.6;
  return isBroken(0.45, 0.9) ? undefined : isBroken(0.15, 0.45) ? 'i' : 'l';
}

/** Tells by their shape the stems that the engine passes over in a word, as it does with the `Ill` of `Illinois`. */
export function nameStems(glyphs: Glyph[], ink: Pixels): Glyph[] {
  return wordsOf(glyphs).flatMap((word) => {
    const letters = word.filter(({ char }) => /[a-z]/i.test(char));
    if (!letters.length || word.some(({ char }) => /\d/.test(char))) return word;
    const baseline = baselineOf(
      letters.map(({ box }) => box),
      true,
    )!;
    const ascent = baseline - Math.min(...letters.map(({ box }) => box.top));
    return word.map((glyph) => {
      const char = glyph.char === UNREAD && stemAt(ink, glyph.box, baseline, ascent);
      return char ? { ...glyph, char, guesses: [{ char, chance: 0.7 }] } : glyph;
    });
  });
}
