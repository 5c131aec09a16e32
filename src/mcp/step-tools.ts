import { type TSchema, Type } from '@sinclair/typebox';
import { MOST_CANDIDATES, runAimed, standsAlone, takesCandidates } from '../app/aiming.ts';
import { toolNameOf } from '../app/permissions.ts';
import type { StepsOutcome } from '../app/turn.ts';
import { MirroirError } from '../core/errors.ts';
import type { StepDefinition } from '../steps/definition.ts';
import { marksOf } from '../steps/fields.ts';
import { stepDefinitions } from '../steps/registry.ts';
import { shownSize } from './pictures.ts';
import { stepLines, withScreen } from './replies.ts';
import type { Tool } from './tool.ts';

type Args = Record<string, unknown>;

const optional = (schema: object) => Type.Optional(Type.Unsafe(schema));

/** Taken, but not worth their tokens: a model has `x` and `y`, and no icon files. */
const UNLISTED = ['point', 'offset', 'image'];

const AIMS = {
  id: optional({ type: 'string', description: 'An element of the newest screen, such as e12.' }),
  x: optional({ type: 'number', description: 'With y: a pixel of the screenshot.' }),
  y: optional({ type: 'number' }),
};

const CANDIDATES = optional({
  anyOf: [{ type: 'string' }, { type: 'array', items: { type: 'string' } }],
  description: `The label, or up to ${MOST_CANDIDATES} of which any will do.`,
});

const TYPING = {
  clear: optional({ type: 'boolean', description: 'Empty the field first.' }),
  secret: optional({ type: 'boolean', description: 'Keep the text out of results and saved scenarios.' }),
};

/** The step's own schema, with the ways of aiming that only a model has. */
function argsOf(definition: StepDefinition): Tool['args'] {
  const { properties, required = [] } = definition.args;
  const listed = Object.entries(properties).flatMap(([key, field]): [string, TSchema][] => {
    if (UNLISTED.includes(key)) return [];
    if (marksOf(field).kind !== 'target') return [[key, field]];
    const forms = 'point' in field.properties ? 'A label, {id}, {x,y} or {text,index,…}.' : 'A label, or {text,index,…}.';
    const schema = Type.Unsafe({ anyOf: [{ type: 'string' }, { type: 'object' }], description: `${field.description} ${forms}` });
    return [[key, required.includes(key) ? schema : Type.Optional(schema)]];
  });
  return Type.Object({
    ...Object.fromEntries(listed),
    ...(takesCandidates(definition) && { text: CANDIDATES }),
    ...('point' in properties && AIMS),
    ...(definition.name === 'type' && TYPING),
  });
}

/** Takes the arguments as the original mirroir spells them, so that prompts written for it still work. */
function respelled({ args: { properties } }: StepDefinition, given: Args): Args {
  const args = { ...given };
  const move = (from: string, to: string, change = (value: unknown) => value) => {
    if (!(from in args) || from in properties || !(to in properties)) return;
    args[to] = change(args[from]);
    delete args[from];
  };
  move('name', 'app');
  move('label', 'text');
  move('max_seconds', 'max');
  move('duration_ms', 'duration', (ms) => Number(ms) / 1000);
  move('modifiers', 'key', (modifiers) => [modifiers, args.key].flat().join('+'));
  for (const end of ['from', 'to'].filter((key) => key in properties && `${key}_x` in args)) {
    move(`${end}_x`, end, (x) => ({ x, y: args[`${end}_y`] }));
    delete args[`${end}_y`];
  }
  const [, kind = '', value] = /^(tap|launch|press_key):(.*)$/s.exec(String(args.action)) ?? [];
  move('action', kind, () => value);
  return args;
}

function toolOf(definition: StepDefinition): Tool {
  return {
    name: toolNameOf(definition),
    description: definition.summary,
    args: argsOf(definition),
    lenient: true,
    effect: definition.effect,
    needs: definition.needs,
    run: (call, given) =>
      call.take(async (turn) => {
        const { history, session } = turn.handset;
        const before = history.last;
        const args = respelled(definition, given);
        const type = ({ clear, secret, ...rest }: Args) => {
          if (secret && typeof rest.text === 'string') session.secrets.add(rest.text);
          return turn.run([...(clear === true ? ['clear_text'] : []), { type: rest }]);
        };
        const running = definition.name === 'type' ? type(args) : runAimed(turn, definition, args, shownSize);
        // A stale id, or candidates of which none shows, is answered with the screen as it is now.
        const { results, error } = await running.catch((cause): StepsOutcome => {
          if (cause instanceof MirroirError && cause.exitCode === 1) return { results: [], error: cause };
          throw cause;
        });
        const lines = stepLines(results, error);
        if (history.last > before) lines.push(`${lines.pop()} (step ${history.last})`);
        return withScreen(turn, lines, error, { acted: definition.effect !== 'read' });
      }),
  };
}

/** A tool for each step that stands alone. `tap` is first, as the first tool with a field describes it for the rest. */
export const stepTools = (): Tool[] =>
  stepDefinitions
    .filter((definition) => standsAlone(definition) && definition.name !== 'screenshot')
    .toSorted((a, b) => Number(b.name === 'tap') - Number(a.name === 'tap'))
    .map(toolOf);
