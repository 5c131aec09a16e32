import { basename } from 'node:path';
import type { Size } from '../core/geometry.ts';
import { quoted } from '../core/text.ts';

export const RELATIONS = ['above', 'below', 'left_of', 'right_of'] as const;
export type Relation = (typeof RELATIONS)[number];

/** What a step looks for. One of `text`, `regex`, `image` and `point` is set. */
export interface Target extends Partial<Record<Relation, string>> {
  text?: string;
  regex?: string;
  /** The path of a small PNG. */
  image?: string;
  /** Screen fractions. */
  point?: number[];
  exact?: boolean;
  index?: number;
  /** Points to the right and down, on a screen 390 points wide. */
  offset?: number[];
  /** Seconds. */
  timeout?: number;
  optional?: boolean;
  /** Of equally good matches, the first is meant: set inside a `repeat` that goes on while this target shows. */
  first?: boolean;
}

/** A touch needs one certain target in the front layer. To be seen, any match will do. */
export type Purpose = 'touch' | 'see';

export const relationsOf = (target: Target): [Relation, string][] =>
  RELATIONS.flatMap((relation) => (target[relation] === undefined ? [] : [[relation, target[relation]]]));

/** The labels that OCR must be able to read. */
export const labelsOf = (target: Target): string[] =>
  [target.text ?? target.regex, ...relationsOf(target).map(([, label]) => label)].filter((label) => label !== undefined);

export function describeTarget(target: Target): string {
  const { text, regex, image, point, index } = target;
  const what =
    text !== undefined ? quoted(text) : regex !== undefined ? `/${regex}/` : image ? basename(image) : `(${point?.join(', ')})`;
  const where = relationsOf(target).map(([relation, label]) => `${relation.replace('_', ' ')} ${quoted(label)}`);
  return [what, ...where, ...(index === undefined ? [] : [`at index ${index}`])].join(' ');
}

/** What a compiled hint is good for: the same search, on a screen of the same size. */
export const subjectOf = (search: string, targets: Target[], { width, height }: Size): string =>
  JSON.stringify([
    search,
    width,
    height,
    ...targets.map((target) => [describeTarget(target), target.exact ?? false, target.first ?? false]),
  ]);
