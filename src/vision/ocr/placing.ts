import { type Box, heightOf, union, widthOf } from '../../core/geometry.ts';
import { type Glyph, type Sighting, UNREAD, WIDE_GAP } from './glyph.ts';
import type { Run } from './ink.ts';

const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}ー\u3000-\u303f\uff00-\uffef]/u;
/** Glyphs that stand well inside their own width. */
const SLIM = /[1.,:;!|'’il]/;

const charOf = (sighting: Sighting) => sighting.guesses[0]!.char;
const distance = (run: Run, x: number) => Math.max(run.left - x, x - run.right, 0);

/** Gives each sighting its ink. Ink that lies far from every sighting becomes an unread glyph. */
function shareInk(seen: Sighting[], runs: Run[], width: number, height: number): { sighting?: Sighting; box: Box }[] {
  const xs = seen.map((sighting) => sighting.at * width);
  if (seen.length === runs.length && runs.every((run, index) => distance(run, xs[index]!) < height * 0.3))
    return seen.map((sighting, index) => ({ sighting, box: runs[index]! }));
  const homes = xs.map((x) => runs.reduce((best, run) => (distance(run, x) < distance(best, x) ? run : best)));
  const shares: { sighting?: Sighting; box: Box }[] = seen.map((sighting, index) => {
    const home = homes[index]!;
    const cut = (other: number) => Math.round(Math.min(home.right, Math.max(home.left, (xs[index]! + xs[other]!) / 2)));
    const left = homes[index - 1] === home ? cut(index - 1) : home.left;
    return { sighting, box: { ...home, left, right: homes[index + 1] === home ? cut(index + 1) : home.right } };
  });
  for (const run of runs.filter((run) => !homes.includes(run))) {
    const gapTo = ({ box }: { box: Box }) => Math.max(box.left - run.right, run.left - box.right);
    const owner = shares.toSorted((a, b) => gapTo(a) - gapTo(b))[0];
    const room = owner?.sighting && !UNSPACED.test(charOf(owner.sighting)) ? 0.75 : 1.2;
    if (owner && gapTo(owner) < height * 0.25 && widthOf(union(owner.box, run)) < height * room)
      owner.box = union(owner.box, run);
    else shares.push({ box: run });
  }
  return shares.sort((a, b) => a.box.left - b.box.left);
}

/** The recogniser drops many spaces, so the ink decides and the recogniser breaks ties. Gaps are in line heights. */
function judgeGap(gap: number, usual: number, space: number, before: string, after: string): Glyph['gap'] {
  if (gap >= Math.max(WIDE_GAP, usual * 3.5) && !/[\u3000-\u303f\uff00-\uffef]/.test(before + after)) return 'wide';
  if (UNSPACED.test(before) && UNSPACED.test(after))
    return gap > usual + 0.45 && /^\p{L}+$/u.test(before + after) ? 'space' : 'none';
  const slim = Number(SLIM.test(before)) + Number(SLIM.test(after));
  const inNumber = /^[\d.,:]{2}$/.test(before + after) && /\d/.test(before + after);
  const extra = gap - usual - slim * (inNumber ? 0.08 : 0.035);
  if (space >= 0.5) return extra > 0.03 || !inNumber ? 'space' : 'unsure';
  if (extra > (space > 0.05 ? 0.11 : inNumber ? 0.24 : 0.17)) return 'space';
  return extra > 0.11 || space > 0.2 ? 'unsure' : 'none';
}

/** Sets an engine's sightings on the ink of their line, and finds the spaces. Boxes are in the ink's pixels. */
export function placeGlyphs(sightings: Sighting[], runs: Run[], width: number): Glyph[] {
  if (!runs.length) return [];
  const height = heightOf(runs.reduce(union));
  const shares = shareInk(sightings.filter(charOf), runs, width, height);
  const gaps = shares.map(({ box }, index) => (index ? (box.left - shares[index - 1]!.box.right) / height : 0));
  const usual = Math.min(
    gaps.length > 3 ? 0.4 : 0.12,
    gaps.slice(1).sort((a, b) => a - b)[Math.floor((gaps.length - 1) * 0.4)] ?? 0,
  );
  const chars = shares.map(({ sighting }) => (sighting ? charOf(sighting) : UNREAD));
  const glyphs = shares.map(
    ({ sighting, box }, index): Glyph => ({
      char: chars[index]!,
      guesses: sighting?.guesses ?? [],
      gap: index ? judgeGap(gaps[index]!, usual, sighting?.space ?? 0, chars[index - 1]!, chars[index]!) : 'none',
      box,
    }),
  );
  for (const faint of sightings.filter((sighting) => !charOf(sighting))) {
    const x = faint.at * width;
    const unread = glyphs.find((glyph) => glyph.char === UNREAD && distance(glyph.box, x) < height * 0.2);
    const next = glyphs.findIndex(({ box }) => (box.left + box.right) / 2 > x);
    const { box } = glyphs.at(next)!;
    if (unread) unread.guesses = faint.guesses;
    else glyphs.splice(next < 0 ? glyphs.length : next, 0, { char: '', guesses: faint.guesses, gap: 'none', box });
  }
  return glyphs;
}
