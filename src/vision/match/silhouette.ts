import { type Box, heightOf, widthOf } from '../../core/geometry.ts';
import { WIDE_GAP } from '../ocr/glyph.ts';
import { emsOf } from '../ocr/widths.ts';
import type { Label } from './label.ts';

/** What a letter's ink must look like in any font and either case. */
interface Outline {
  ems: number;
  spaced: boolean;
  /** The cost of finding its ink tall, or not; of finding it below the baseline, or not. */
  ifTall: number;
  ifShort: number;
  ifLow: number;
  ifLevel: number;
  /** Punctuation and digits may stand apart without a space. */
  loose: boolean;
}

const MOST_TOUCHING = 8;

function outlinesOf({ letters }: Label): Outline[] {
  return letters.map(({ written, folded, spaced }, index) => {
    const isSmall = written === folded && index > 0 && !spaced;
    return {
      ems: Math.min(emsOf(written), emsOf(folded)),
      spaced,
      ifTall: !isSmall ? 0 : /[gmpqrvwxy]/.test(folded) ? 1 : /[acenosuz]/.test(folded) ? 0.6 : 0,
      ifShort: /[bdfhkl\d]/.test(folded) ? 1 : 0,
      ifLow: /[abdehiklmnortuvwxz]/.test(folded) ? 1 : 0,
      ifLevel: isSmall && /[gpqy]/.test(folded) ? 1 : 0,
      loose: !/[a-z]/.test(folded),
    };
  });
}

const quantile = (values: number[], share: number) => values.sort((a, b) => a - b)[Math.floor(values.length * share)]!;

/**
 * How many things about the line's ink, before any reading, speak against its holding the label: ascenders, descenders,
 * spaces and widths. With `whole`, the label must be all of an item but an icon at each end. Undefined for other scripts.
 */
export function contradictions(label: Label, runs: Box[], whole: boolean): number | undefined {
  if (!runs.length || !label.letters.every(({ folded }) => /^[ -~]$/.test(folded))) return undefined;
  const outlines = outlinesOf(label);
  const baseline = quantile(
    runs.map((run) => run.bottom),
    0.45,
  );
  const rises = runs.map((run) => baseline - run.top);
  const ascent = Math.max(1, quantile([...rises], 0.85));
  const xHeight = quantile(rises.filter((rise) => rise > ascent * 0.55).concat(ascent), 0.2);
  const isCapitals = ascent < xHeight * 1.15;
  const em = ascent / 0.74;
  const gaps = runs.map((run, at) => (at ? (run.left - runs[at - 1]!.right) / ascent : Infinity)).concat(Infinity);
  const spaceGap = Math.max(0.4, quantile(gaps.slice(1), 0.4) + 0.25);

  function costOf(first: number, end: number, at: number): number {
    const run = runs[at]!;
    const group = outlines.slice(first, end);
    const least = (key: 'ifTall' | 'ifLow') => Math.min(...group.map((outline) => outline[key]));
    const most = (key: 'ifShort' | 'ifLevel') => Math.max(...group.map((outline) => outline[key]));
    const expected = group.reduce((sum, { ems }) => sum + ems, -0.11) * em;
    const [narrowest, widest] = [
      expected * (group.length > 1 ? 0.72 : 0.5) - 1,
      Math.max(expected * (isCapitals ? 1.7 : 1.45), em * 0.62) + 1,
    ];
    let cost = Math.max(
      0,
      Math.sign(narrowest - widthOf(run)) + (narrowest - widthOf(run)) / em / 0.4,
      Math.ceil((widthOf(run) - widest) / em / 0.5),
    );
    cost += group.slice(1).filter((outline) => outline.spaced).length + (group.length - 1) * 0.15;
    const isLoose = group[0]!.loose || outlines[first - 1]?.loose;
    if (first > 0) cost += group[0]!.spaced ? Number(gaps[at]! < 0.18) : Number(gaps[at]! > spaceGap && !isLoose);
    const isLow = run.bottom - baseline > Math.max(1, ascent * 0.14);
    cost += isLow ? least('ifLow') : isCapitals ? 0 : most('ifLevel');
    if (!isCapitals)
      cost += rises[at]! > xHeight * 1.2 + 0.5 ? least('ifTall') : rises[at]! < xHeight * 1.1 ? most('ifShort') : 0;
    return cost;
  }

  /** Whether the label may start or end at the gap before this run. */
  function isEdge(at: number, outward: 1 | -1): boolean {
    if (!whole) return true;
    const inner = outward === 1 ? runs[at - 1]!.right : runs[at]!.left;
    for (let gap = at; gaps[gap]! < WIDE_GAP; gap += outward) {
      const run = runs[outward === 1 ? gap : gap - 1]!;
      const isSmall = heightOf(run) < ascent * 0.8 || widthOf(run) < ascent * 0.3;
      if ((gap === at && gaps[at]! < 0.2 && !isSmall) || Math.abs((outward === 1 ? run.right : run.left) - inner) > ascent * 3)
        return false;
    }
    return true;
  }

  let best = Infinity;
  let costs = new Array<number>(outlines.length + 1).fill(Infinity);
  for (let at = 0; at < runs.length; at++) {
    if (isEdge(at, -1)) costs[0] = 0;
    // A stroke may be broken off its letter, and a letter may have no ink to speak of.
    const next = costs.map((cost, first) => (first ? cost + 1 : Infinity));
    for (let first = 0; first < outlines.length; first++) {
      if (costs[first]! >= best) continue;
      costs[first + 1] = Math.min(costs[first + 1]!, costs[first]! + 1);
      const last = Math.min(outlines.length, first + Math.min(MOST_TOUCHING, 1 + (widthOf(runs[at]!) / em) * 4));
      for (let end = first + 1; end <= last; end++) next[end] = Math.min(next[end]!, costs[first]! + costOf(first, end, at));
    }
    costs = next;
    if (isEdge(at + 1, 1)) best = Math.min(best, ...costs.map((cost, done) => cost + outlines.length - done));
  }
  return best;
}
