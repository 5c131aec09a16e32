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
/** Counting stops here. */
const HOPELESS = 4;

function outlinesOf({ letters }: Label): Outline[] {
  // With no small letters to go by, digits look short beside a `$` or a bracket.
  const hasSmall = letters.some(({ written }) => /[a-z]/.test(written));
  return letters.map(({ written, folded, spaced }, index) => {
    const isSmall = written === folded && index > 0 && !spaced;
    return {
      ems: Math.min(emsOf(written), emsOf(folded)),
      spaced,
      ifTall: !isSmall ? 0 : /[gmpqrvwxy]/.test(folded) ? 1 : /[acenosuz]/.test(folded) ? 0.6 : 0,
      ifShort: /[bdfhkl]/.test(folded) || (hasSmall && /\d/.test(folded)) ? 1 : 0,
      ifLow: /[abdehiklmnortuvwxz]/.test(folded) ? 1 : 0,
      ifLevel: isSmall && /[gpqy]/.test(folded) ? 1 : 0,
      loose: !/[a-z]/.test(folded),
    };
  });
}

/** Letters that touch, as one outline, and the spaces that would be lost among them. */
type Group = Outline & { spaces: number };

const knownGroups = new WeakMap<Label, Group[][]>();

/** For each letter, the groups that start with it, shortest first. */
function groupsOf(label: Label): Group[][] {
  if (knownGroups.has(label)) return knownGroups.get(label)!;
  const outlines = outlinesOf(label);
  const groups = outlines.map((outline, first) => {
    const grown = [{ ...outline, loose: outline.loose || outlines[first - 1]?.loose === true, spaces: 0 }];
    for (const next of outlines.slice(first + 1, first + MOST_TOUCHING)) {
      const last = grown.at(-1)!;
      grown.push({
        ems: last.ems + next.ems,
        spaced: last.spaced,
        ifTall: Math.min(last.ifTall, next.ifTall),
        ifShort: Math.max(last.ifShort, next.ifShort),
        ifLow: Math.min(last.ifLow, next.ifLow),
        ifLevel: Math.max(last.ifLevel, next.ifLevel),
        loose: last.loose,
        spaces: last.spaces + Number(next.spaced),
      });
    }
    return grown;
  });
  knownGroups.set(label, groups);
  return groups;
}

const quantile = (values: number[], share: number) => values.sort((a, b) => a - b)[Math.floor(values.length * share)]!;

/**
 * How many things about the line's ink, before any reading, speak against its holding the label: ascenders, descenders,
 * spaces and widths. With `whole`, the label must be all of an item but an icon at each end. Undefined for other scripts.
 */
export function contradictions(label: Label, runs: Box[], whole: boolean): number | undefined {
  if (!runs.length || !label.letters.every(({ folded }) => /^[ -~]$/.test(folded))) return undefined;
  const groups = groupsOf(label);
  const widths = runs.map(widthOf);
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
    const group = groups[first]![end - first - 1]!;
    const count = end - first;
    const expected = (group.ems - 0.11) * em;
    const narrowest = expected * (count > 1 ? 0.72 : 0.5) - 1;
    const widest = Math.max(expected * (isCapitals ? 1.7 : 1.45), em * 0.62) + 1;
    const width = widths[at]!;
    let cost = Math.max(0, Math.sign(narrowest - width) + (narrowest - width) / em / 0.4, Math.ceil((width - widest) / em / 0.5));
    cost += group.spaces + (count - 1) * 0.15;
    if (first > 0) cost += group.spaced ? Number(gaps[at]! < 0.18) : Number(gaps[at]! > spaceGap && !group.loose);
    const isLow = run.bottom - baseline > Math.max(1, ascent * 0.14);
    cost += isLow ? group.ifLow : isCapitals ? 0 : group.ifLevel;
    if (!isCapitals) cost += rises[at]! > xHeight * 1.2 + 0.5 ? group.ifTall : rises[at]! < xHeight * 1.1 ? group.ifShort : 0;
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

  let best = HOPELESS;
  let costs = new Float64Array(groups.length + 1).fill(Infinity);
  let next = costs.slice();
  for (let at = 0; at < runs.length; at++) {
    if (isEdge(at, -1)) costs[0] = 0;
    // A stroke may be broken off its letter, and a letter may have no ink to speak of.
    for (let first = 0; first <= groups.length; first++) next[first] = first ? costs[first]! + 1 : Infinity;
    for (let first = 0; first < groups.length; first++) {
      if (costs[first]! >= best) continue;
      costs[first + 1] = Math.min(costs[first + 1]!, costs[first]! + 1);
      const last = Math.min(groups.length, first + Math.min(MOST_TOUCHING, 1 + (widthOf(runs[at]!) / em) * 4));
      for (let end = first + 1; end <= last; end++) next[end] = Math.min(next[end]!, costs[first]! + costOf(first, end, at));
    }
    [costs, next] = [next, costs];
    if (isEdge(at + 1, 1))
      for (let done = 0; done <= groups.length; done++) best = Math.min(best, costs[done]! + groups.length - done);
  }
  return best;
}
