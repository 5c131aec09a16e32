import { distance } from 'fastest-levenshtein';

/** The choices that are spelt most like `text`, nearest first. */
export function nearest(text: string, choices: Iterable<string>, count: number): string[] {
  const wanted = text.toLowerCase();
  return [...new Set(choices)]
    .map((choice) => ({ choice, gap: distance(wanted, choice.toLowerCase()) / Math.max(wanted.length, choice.length) }))
    .sort((a, b) => a.gap - b.gap)
    .slice(0, count)
    .map(({ choice }) => choice);
}

/** A hint naming the choice that `text` is probably a misspelling of. */
export function didYouMean(text: string, choices: Iterable<string>): string | undefined {
  const [best] = nearest(text, choices, 1);
  if (best === undefined) return undefined;
  return distance(text.toLowerCase(), best.toLowerCase()) <= Math.max(2, text.length / 3) ? `Did you mean "${best}"?` : undefined;
}
