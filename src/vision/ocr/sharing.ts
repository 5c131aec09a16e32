import { type Box, clamp, heightOf, union, widthOf } from '../../core/geometry.ts';
import type { Sighting } from './glyph.ts';
import type { Run } from './ink.ts';
import type { Pixels } from './plane.ts';
import { emsOf, UNSPACED } from './widths.ts';

export interface Share {
  /** Undefined for ink that was not read. */
  sighting?: Sighting;
  box: Box;
  /** Its ink is wide enough to hold one more narrow letter. */
  isRoomy?: boolean;
}

/** Characters whose ink has gaps from top to bottom. */
const IN_PIECES = /["“”%…ыЫюЮ«»]|[^\0-\u24ff]/;
const MOST_PIECES = 4;
/** In ems. */
const SIDE_BEARINGS = 0.11;

/** The level of a hairline that is too faint to count as a run. */
const HAIRLINE = 40;

/** Whether a hairline joins the runs, so that they may be one letter. Ink that stands clear is a character of its own. */
function areBridged({ data, width, height }: Pixels, left: Run, right: Run): boolean {
  if (right.left - left.right > height * 0.15) return false;
  for (let y = 0; y < height; y++)
    if (data.subarray(y * width + left.right - 1, y * width + right.left + 1).every((level) => level >= HAIRLINE)) return true;
  return false;
}

/**
 * Gives each sighting its ink, in order, by the least cost in place and width. Letters that touch share a run, and
 * ink that suits no sighting is left unread. `trust` is the weight of the engine's word on where it saw each.
 */
export function shareInk(seen: Sighting[], runs: Run[], ink: Pixels, trust: number): Share[] {
  const { height } = ink;
  const chars = seen.map((sighting) => sighting.guesses[0]!.char);
  const ems = chars.map(emsOf);
  const inked = runs.reduce((sum, run) => sum + widthOf(run), 0);
  const em = clamp(inked / ems.reduce((sum, width) => sum + width - SIDE_BEARINGS, 0), height * 0.75, height * 1.35);
  const inPieces = chars.map((char) => IN_PIECES.test(char));
  const startsWord = seen.map(({ space }, at) => space >= 0.5 && !UNSPACED.test(chars[at]! + chars[at - 1]));

  const bridged = runs.map((run, at) => at > 0 && areBridged(ink, runs[at - 1]!, run));

  function cut(first: number, end: number, box: Box): Box[] {
    const total = ems.slice(first, end).reduce((sum, width) => sum + width);
    let before = 0;
    return ems.slice(first, end).map((width) => {
      const left = box.left + Math.round((before / total) * widthOf(box));
      before += width;
      return { ...box, left, right: box.left + Math.round((before / total) * widthOf(box)) };
    });
  }

  function costOf(first: number, end: number, box: Box, gap: number): number {
    let total = 0;
    for (let at = first; at < end; at++) total += ems[at]!;
    let cost = Math.abs(Math.log((widthOf(box) / em + 0.2) / (total - SIDE_BEARINGS + 0.2))) * 1.3 + (end - first - 1) * 0.1;
    for (let at = first, before = 0; at < end; before += ems[at++]!) {
      const middle = box.left + ((before + ems[at]! / 2) / total) * widthOf(box);
      cost += ((middle - seen[at]!.x) / height) ** 2 * trust;
      if (at > 0 && startsWord[at] && (at > first || gap < height * 0.15)) cost += 0.5;
    }
    return cost;
  }

  // The cheapest way to each pair of counts, sightings and runs used up, with the pair before it.
  const stride = runs.length + 1;
  const costs = new Float64Array((seen.length + 1) * stride).fill(Infinity);
  const previous = new Int32Array(costs.length);
  costs[0] = 0;
  for (let run = 0; run < runs.length; run++) {
    const gap = runs[run]!.left - (runs[run - 1]?.right ?? 0);
    let least = Infinity;
    for (let first = 0; first <= seen.length; first++) least = Math.min(least, costs[first * stride + run]!);
    for (let first = 0; first <= seen.length; first++) {
      const from = first * stride + run;
      if (!(costs[from]! <= least + 8)) continue;
      const step = (sightings: number, pieces: number, cost: number) => {
        const to = from + sightings * stride + pieces;
        if (costs[from]! + cost >= costs[to]!) return;
        costs[to] = costs[from]! + cost;
        previous[to] = from;
      };
      let box = runs[run]!;
      step(0, 1, heightOf(box) < height * 0.3 ? 0.45 : 0.8);
      const most = run === runs.length - 1 ? seen.length : first + 2 + (widthOf(box) / em) * 4;
      for (let end = first + 1; end <= Math.min(seen.length, most); end++) step(end - first, 1, costOf(first, end, box, gap));
      for (let pieces = 2; first < seen.length && pieces <= MOST_PIECES && run + pieces <= runs.length; pieces++) {
        const next = runs[run + pieces - 1]!;
        if (inPieces[first] ? next.left - box.right > height * 0.45 : !bridged[run + pieces - 1]) break;
        box = union(box, next);
        step(1, pieces, costOf(first, first + 1, box, gap) + (inPieces[first] ? 0 : (pieces - 1) * 0.45));
      }
    }
  }

  const shares: Share[] = [];
  for (let to = costs.length - 1; to > 0; to = previous[to]!) {
    const from = previous[to]!;
    const [first, end] = [Math.floor(from / stride), Math.floor(to / stride)];
    const box = runs.slice(from % stride, to % stride).reduce(union);
    const expected = ems.slice(first, end).reduce((sum, width) => sum + width, -SIDE_BEARINGS);
    const isRoomy = widthOf(box) / em > expected + 0.13;
    shares.unshift(
      ...(first === end ? [{ box }] : cut(first, end, box).map((box, at) => ({ sighting: seen[first + at]!, box, isRoomy }))),
    );
  }
  return shares;
}
