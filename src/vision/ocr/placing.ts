import type { Box } from '../../core/geometry.ts';
import { type Glyph, type Sighting, UNREAD, WIDE_GAP } from './glyph.ts';
import type { Run } from './ink.ts';
import type { Pixels } from './plane.ts';
import { shareInk } from './sharing.ts';
import { UNSPACED, WIDE_PUNCTUATION } from './widths.ts';

/** Glyphs that stand well inside their own width. */
const SLIM = /[1.,:;!|'’il]/;
/** Glyphs that lean over the space before them. */
const OVERHANGING = /[fjtTJYVAvy]/;

/** Too much ink to be missed: a faint sighting of one is an echo of its neighbour, unless that has room for both. */
const STEM = /[il1I|!]/;

const charOf = (sighting: Sighting) => sighting.guesses[0]!.char;

/** The recogniser drops many spaces, so the ink decides and the recogniser breaks ties. Gaps are in line heights. */
function judgeGap(gap: number, usual: number, space: number, before: string, after: string): Glyph['gap'] {
  const pair = before + after;
  if (WIDE_PUNCTUATION.test(pair)) return gap > 1 ? 'space' : 'none';
  if (gap >= Math.max(WIDE_GAP, usual * 5) || (gap > 0.3 && /[|丨]/.test(pair))) return 'wide';
  if (UNSPACED.test(before) && UNSPACED.test(after)) return gap > usual + 0.45 ? 'space' : 'none';
  const inNumber = /^[\d.,:]{2}$/.test(pair) && /\d/.test(pair);
  const count = (kind: RegExp) => Number(kind.test(before)) + Number(kind.test(after));
  const extra = gap - usual - count(SLIM) * (inNumber ? 0.08 : 0.035) + count(OVERHANGING) * 0.025;
  if (space >= 0.5) return extra > (inNumber ? 0.03 : -0.02) ? 'space' : 'unsure';
  if (extra > (space > 0.05 ? 0.11 : inNumber ? 0.24 : 0.17)) return 'space';
  return extra > 0.11 || space > 0.2 ? 'unsure' : 'none';
}

/** Sets an engine's sightings on the ink of their line, and finds the spaces. Boxes are in the ink's pixels. */
export function placeGlyphs(sightings: Sighting[], runs: Run[], ink: Pixels, trust: number): Glyph[] {
  if (!runs.length) return [];
  const { height } = ink;
  const shares = shareInk(sightings.filter(charOf), runs, ink, trust);
  const gaps = shares.map(({ box }, index) => (index ? (box.left - shares[index - 1]!.box.right) / height : 0));
  const sorted = gaps.slice(1).sort((a, b) => a - b);
  const usual = Math.min(sorted.length > 2 ? 0.4 : 0.12, sorted[Math.floor(sorted.length * 0.4)] ?? 0);
  const chars = shares.map(({ sighting }) => (sighting ? charOf(sighting) : UNREAD));
  // The recogniser gives a space for what it cannot read.
  const spaceBefore = (index: number) => (chars[index - 1] === UNREAD ? 0 : (shares[index]!.sighting?.space ?? 0));
  const glyphs = shares.map(
    ({ sighting, box }, index): Glyph => ({
      char: chars[index]!,
      guesses: sighting?.guesses ?? [],
      gap: index ? judgeGap(gaps[index]!, usual, spaceBefore(index), chars[index - 1]!, chars[index]!) : 'none',
      box,
    }),
  );
  for (const { x, guesses } of sightings.filter((sighting) => !charOf(sighting))) {
    const isNear = (box: Box) => Math.max(box.left - x, x - box.right) < height * 0.25;
    const unread = glyphs.find(({ char, box }) => char === UNREAD && isNear(box));
    const next = glyphs.findIndex(({ box }) => (box.left + box.right) / 2 > x);
    if (unread) unread.guesses = guesses;
    else if (!STEM.test(guesses[1]!.char) || shares.some(({ box, isRoomy }) => isRoomy && isNear(box)))
      glyphs.splice(next < 0 ? glyphs.length : next, 0, { char: '', guesses, gap: 'none', box: glyphs.at(next)!.box });
  }
  return glyphs;
}
