import type { TSchema } from '@sinclair/typebox';
import { Ajv, type ErrorObject } from 'ajv';
import { didYouMean } from './suggest.ts';

export interface Violation {
  /** The keys and indices down to the value. For an unknown key, it ends with that key. */
  path: string[];
  unknownKey: boolean;
  message: string;
  hint?: string;
}

const KINDS: Record<string, string> = {
  string: 'text',
  number: 'a number',
  integer: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'a set of keys',
};

let ajv: Ajv | undefined;

function explain({ keyword, params, instancePath, parentSchema, data, message }: ErrorObject, subject: string): Violation {
  const path = instancePath.split('/').slice(1);
  const name = path.findLast((part) => !/^\d+$/.test(part)) ?? subject;
  const oneOf = (text: string, choices: string[]) =>
    didYouMean(text, choices) ?? (choices.length ? `Use ${choices.join(', ')}.` : undefined);
  const violation = (text: string, hint?: string): Violation => ({ path, unknownKey: false, message: `${name} ${text}`, hint });
  if (keyword === 'additionalProperties') {
    const key = String(params.additionalProperty);
    return {
      ...violation(`has no key "${key}"`, oneOf(key, Object.keys(parentSchema?.properties ?? {}))),
      path: [...path, key],
      unknownKey: true,
    };
  }
  if (keyword === 'required') return violation(`needs the key "${params.missingProperty}"`);
  if (keyword === 'enum') return violation(`cannot be ${JSON.stringify(data)}`, oneOf(String(data), params.allowedValues));
  if (keyword === 'type') return violation(`must be ${KINDS[params.type] ?? params.type}`, parentSchema?.description);
  if (keyword === 'minItems' && params.limit === 1) return violation('is empty');
  return violation(message ?? 'is not valid', parentSchema?.description);
}

/** Checks `data` in place: it gains the schema's defaults, and text becomes a number or a boolean where one is asked for. */
export function violationsOf(schema: TSchema, data: unknown, subject: string): Violation[] {
  ajv ??= new Ajv({
    allErrors: true,
    coerceTypes: true,
    useDefaults: true,
    verbose: true,
    strict: false,
    meta: false,
    validateSchema: false,
    strictNumbers: true,
    // Most schemas check a few values and are done, so compiling them is the cost.
    code: { optimize: false },
  });
  const validate = ajv.compile(schema);
  return validate(data) ? [] : (validate.errors ?? []).map((error) => explain(error, subject));
}
