import { type TProperties, type TSchema, Type } from '@sinclair/typebox';
import { MirroirError } from '../core/errors.ts';
import { DIRECTIONS } from '../core/gestures.ts';
import type { Step } from './definition.ts';

/** What a schema tells the scenario reader, beyond JSON Schema. */
export interface Marks {
  /** The field that a bare value fills: `tap: General` is `tap: { text: General }`. */
  bare?: string;
  /** The field that a bare list fills. */
  bareList?: string;
  /** A `Target`; a `list` of steps; a `regex`; a `file` named from the scenario's folder; an `image`, which is a file that a compiled run depends on. */
  kind?: 'target' | 'steps' | 'regex' | 'file' | 'image';
}

export const marksOf = (schema: TSchema | undefined): Marks => schema?.mirroir ?? {};

/** A strict set of described fields. */
export const fields = <Properties extends TProperties>(properties: Properties, marks: Marks = {}, description?: string) =>
  Type.Object(properties, { additionalProperties: false, mirroir: marks, ...(description && { description }) });

export const Text = (description: string, kind?: Marks['kind']) =>
  Type.String({ minLength: 1, description, ...(kind && { mirroir: { kind } }) });

export const Choice = <const Values extends readonly string[]>(values: Values, description: string) =>
  Type.Unsafe<Values[number]>({ type: 'string', enum: values, description });

const LONGEST_SECONDS = 86_400;
export const Seconds = (description: string) =>
  Type.Number({ minimum: 0, maximum: LONGEST_SECONDS, description: `${description}, in seconds.` });

export const Direction = (description: string) =>
  Choice(DIRECTIONS, `${description} It is the finger's: up shows what lies below.`);

export const Fractions = (description: string) =>
  Type.Array(Type.Number({ minimum: 0, maximum: 1, description }), { minItems: 2, maxItems: 2, description });

export const Steps = (description: string) =>
  Type.Unsafe<Step[]>({ type: 'array', minItems: 1, description, mirroir: { kind: 'steps' } });

export const App = Text("The app's display name, package name or bundle id.");

const beside = (where: string) => Type.Optional(Text(`A label that the target lies ${where}. The nearest match is meant.`));

/** The fields of something to look for. */
export const SOUGHT = {
  text: Type.Optional(Text('The label, as a person would read it.')),
  regex: Type.Optional(Text('A regular expression, tried on each line.', 'regex')),
  image: Type.Optional(Text('A small PNG of an icon, named from the folder of the scenario.', 'image')),
  exact: Type.Optional(Type.Boolean({ description: 'Match only a whole line, with case and accents as written.' })),
  index: Type.Optional(Type.Integer({ minimum: 0, description: 'Which of several matches, in reading order, from 0.' })),
  above: beside('above'),
  below: beside('below'),
  left_of: beside('left of'),
  right_of: beside('right of'),
};

/** The fields of something to wait for. */
export const AWAITED = {
  ...SOUGHT,
  timeout: Type.Optional(Seconds('How long to wait')),
  optional: Type.Optional(Type.Boolean({ description: 'Skip the step, where it would fail for want of the target.' })),
};

/** The fields of something to touch. */
export const TOUCHED = {
  ...AWAITED,
  point: Type.Optional(Fractions('A place, as [x, y] fractions of the screen from 0 to 1.')),
  offset: Type.Optional(
    Type.Array(Type.Number(), {
      minItems: 2,
      maxItems: 2,
      description: 'Touch [right, down] of the target, in points: a phone is 390 wide.',
    }),
  ),
};

/** A target with those fields, as a step's arguments or as one of them. */
export const target = <Properties extends TProperties>(properties: Properties, description?: string) =>
  fields(properties, { kind: 'target', bare: 'text', ...('point' in properties && { bareList: 'point' }) }, description);

/** For a step's `check`: exactly one of the keys is given. */
export function needOneOf(args: object, keys: string[]): void {
  const given = keys.filter((key) => Reflect.get(args, key) !== undefined);
  if (given.length === 1) return;
  throw new MirroirError(
    'bad_input',
    given.length ? `takes only one of ${given.join(' and ')}` : `needs one of ${keys.join(', ')}`,
  );
}

/** For a step whose optional target was not there. */
export const ABSENT = { skipped: true, message: 'optional, and not on the screen' };

export const GestureSeconds = (description: string) =>
  Type.Number({ exclusiveMinimum: 0, maximum: 60, description: `${description}, in seconds.` });
