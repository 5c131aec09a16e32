import type { TObject } from '@sinclair/typebox';
import type { Capability } from '../core/driver.ts';
import { quoted } from '../core/text.ts';
import { describeTarget, labelsOf, type Target } from '../device/target.ts';
import type { Plan, Step } from './definition.ts';
import { marksOf } from './fields.ts';

type Call = Pick<Step, 'definition' | 'args'>;

const fieldsOfKind = (schema: TObject, kind: string): string[] =>
  Object.keys(schema.properties).filter((key) => marksOf(schema.properties[key]).kind === kind);

export const planOf = ({ definition, args }: Call): Plan => definition.plan?.(args) ?? {};

export const needsOf = (step: Call): Capability[] => [...(step.definition.needs ?? []), ...(planOf(step).needs ?? [])];

/** What the step looks for or touches. */
export function targetsOf({ definition, args }: Call): Target[] {
  if (marksOf(definition.args).kind === 'target') return [args];
  return fieldsOfKind(definition.args, 'target').flatMap((key) => (args[key] as Target | undefined) ?? []);
}

/** The labels that OCR must read for it. */
export const labelsFor = (step: Call): string[] => targetsOf(step).flatMap(labelsOf);

/** The step lists that it holds, by field. An included file's steps count. */
export function listsOf(step: Call): [string, Step[]][] {
  const keys = planOf(step).includes ? ['steps', 'after'] : fieldsOfKind(step.definition.args, 'steps');
  return keys.flatMap((key) => (Array.isArray(step.args[key]) ? [[key, step.args[key] as Step[]]] : []));
}

/** The steps at every depth, in the order written. */
export const flatten = (steps: Step[]): Step[] =>
  steps.flatMap((step) => [step, ...listsOf(step).flatMap(([, list]) => flatten(list))]);

/** The step as one line of a report. */
export function titleOf({ type, definition, args }: Call & Pick<Step, 'type'>): string {
  const { kind, bare = '' } = marksOf(definition.args);
  const value = args[bare];
  const fallback = typeof value === 'string' ? quoted(value) : typeof value === 'number' ? String(value) : '';
  return `${type} ${definition.describe?.(args) ?? (kind === 'target' ? describeTarget(args) : fallback)}`.trim();
}
