import type { TSchema } from '@sinclair/typebox';
import { marksOf } from '../steps/fields.ts';
import { namesOf, stepDefinitions } from '../steps/registry.ts';
import { HeaderSchema } from './header.ts';

type Json = Record<string, unknown>;

const VARIABLE = { type: 'string', pattern: '\\$\\{' };

/** A schema as an editor must see it: shorthands spelt out, any scalar as text, and a variable in place of any value. */
function forEditors(schema: TSchema): Json {
  const { mirroir: _, description, ...plain } = schema as Json;
  const { bare, bareList, kind } = marksOf(schema);
  const described = (json: Json) => ({ ...(description ? { description } : {}), ...json });
  const mapped = (parts: Record<string, TSchema>) =>
    Object.fromEntries(Object.entries(parts).map(([key, part]) => [key, forEditors(part)]));
  if (kind === 'steps') return described({ type: 'array', minItems: 1, items: { $ref: '#/definitions/step' } });
  if (schema.type === 'array') {
    const list = { ...plain, items: forEditors(schema.items) };
    return described(schema.items.type === 'string' ? { anyOf: [list, { type: 'string' }] } : list);
  }
  if (schema.type === 'string' && !schema.enum) return described({ ...plain, type: ['string', 'number', 'boolean'] });
  if (schema.type !== 'object') return described({ anyOf: [plain, VARIABLE] });
  if (!schema.properties) return described({ ...plain, patternProperties: mapped(schema.patternProperties) });
  const object = { ...plain, properties: mapped(schema.properties) };
  const shorthands = [bare, bareList].flatMap((key) => (key ? [forEditors(schema.properties[key])] : []));
  return described(shorthands.length ? { anyOf: [...shorthands, object] } : object);
}

/** `schemas/scenario.schema.json`. */
export function scenarioJsonSchema(): Json {
  const steps = stepDefinitions.flatMap((definition) => namesOf(definition).map((name) => ({ name, definition })));
  const alone = steps.filter(({ definition }) => definition.examples.includes(definition.name));
  const withValue = steps.map(({ name, definition: { args, summary } }) => [
    name,
    { ...(Object.keys(args.properties).length ? forEditors(args) : { enum: [true, null] }), description: summary },
  ]);
  return {
    $schema: 'http://json-schema.org/draft-07/schema#',
    title: 'mirroir scenario',
    ...forEditors(HeaderSchema),
    definitions: {
      step: {
        anyOf: [
          { enum: alone.map(({ name }) => name) },
          {
            type: 'object',
            minProperties: 1,
            maxProperties: 1,
            additionalProperties: false,
            properties: Object.fromEntries(withValue),
          },
        ],
      },
    },
  };
}
