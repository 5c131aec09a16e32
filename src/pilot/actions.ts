import { parse } from 'yaml';
import { MirroirError } from '../core/errors.ts';
import { objectIn } from '../models/reply.ts';
import type { StepDefinition } from '../steps/definition.ts';
import { marksOf, TOUCHED } from '../steps/fields.ts';
import { namesOf } from '../steps/registry.ts';

/** A step as the model wrote it, with `${NAMES}` still in it. */
export type Written = string | Record<string, unknown>;

export type Decision =
  | { kind: 'step'; step: Written; definition: StepDefinition; why: string; destructive: boolean }
  | { kind: 'done'; label: string }
  | { kind: 'impossible'; reason: string };

const MOST_STAGES = 12;
const TARGET = 'A target is a label, or {"text": …} with any of index, above, below, left_of and right_of, or {"point": [x, y]}.';

const unusable = (message: string) => new MirroirError('bad_input', message);

/** The steps for the actor's prompt, each with its own fields and an example. */
export function describeActions(definitions: StepDefinition[]): string {
  const lines = definitions.map(({ name, summary, args, examples: [example = name] }) => {
    const own = Object.keys(args.properties).filter((key) => !(marksOf(args).kind === 'target' && key in TOUCHED));
    return `- ${JSON.stringify(parse(example, { schema: 'failsafe' }))} ${summary}${own.length > 1 ? ` Fields: ${own.join(', ')}.` : ''}`;
  });
  return [...lines, '', TARGET].join('\n');
}

/** Throws `bad_input` with what to tell the model. */
export function readDecision(answer: string, offered: StepDefinition[]): Decision {
  const { step, done, impossible, why = '', destructive } = objectIn(answer) ?? {};
  if (!step && typeof done === 'string' && done.trim()) return { kind: 'done', label: done };
  if (!step && typeof impossible === 'string') return { kind: 'impossible', reason: impossible };
  const [name, other] = typeof step === 'object' && step !== null ? Object.keys(step) : [step];
  if (typeof name !== 'string' || other !== undefined) {
    throw unusable('Answer with one JSON object: one "step", or "done" with a label, or "impossible" with a reason.');
  }
  const definition = offered.find((each) => namesOf(each).includes(name));
  if (!definition) throw unusable(`"${name.slice(0, 40)}" is not one of your steps.`);
  return { kind: 'step', step: step as Written, definition, why: String(why), destructive: destructive === true };
}

export function readPlan(answer: string): string[] {
  const { plan } = objectIn(answer) ?? {};
  if (Array.isArray(plan) && plan.length && plan.every((stage) => typeof stage === 'string')) return plan.slice(0, MOST_STAGES);
  throw unusable('Answer with one JSON object: {"plan": ["…"]}.');
}
