import type { TSchema } from '@sinclair/typebox';
import { MirroirError } from '../core/errors.ts';
import type { Size } from '../core/geometry.ts';
import type { Target } from '../device/target.ts';
import type { StepDefinition } from '../steps/definition.ts';
import { AWAITED, marksOf } from '../steps/fields.ts';
import { fractionsOf } from './sight.ts';
import type { StepsOutcome, Turn } from './turn.ts';

type Args = Record<string, unknown>;

export const MOST_CANDIDATES = 16;

const refuse = (message: string) => new MirroirError('bad_input', message);

/** Turns `id`, `x` and `y`, or a list of candidates in `text`, into a target that a scenario can hold. */
async function plainTarget(turn: Turn, schema: TSchema, given: unknown, space: (screen: Size) => Size): Promise<unknown> {
  if (typeof given !== 'object' || given === null || Array.isArray(given)) return given;
  const { id, x, y, ...rest } = given as Args;
  const ways = [id, x ?? y, rest.text, rest.regex, rest.image, rest.point].filter((way) => way !== undefined);
  if (ways.length > 1) throw refuse('A target takes only one of text, id, x and y, regex, image and point');
  const touches = 'point' in schema.properties;
  if (id !== undefined) return { ...(await turn.targetOf(String(id))), ...rest };
  if (touches && (x ?? y) !== undefined) {
    if (typeof x !== 'number' || typeof y !== 'number') throw refuse('x and y go together, and are numbers');
    return { point: fractionsOf({ x, y }, space(await turn.look({ ocr: false }))), ...rest };
  }
  const { text } = rest;
  if (!Array.isArray(text)) return given;
  if (!text.length || text.length > MOST_CANDIDATES || text.some((each) => typeof each !== 'string' || !each.trim()))
    throw refuse(`text takes from 1 to ${MOST_CANDIDATES} labels`);
  // The other fields are checked before they are used.
  const [problem] = turn.handset.check([{ wait_for: { ...pick(rest, AWAITED_KEYS), text: 'label' } }]);
  if (problem) throw new MirroirError('bad_input', problem.message, { hint: problem.hint });
  const targets = text.map((label): Target => ({ ...pick(rest, AWAITED_KEYS), text: label }));
  const found = await (await turn.device('find')).find(targets, touches ? 'touch' : 'see');
  return { ...rest, text: text[found?.choice ?? 0] };
}

const AWAITED_KEYS = Object.keys(AWAITED);
const pick = (args: Args, keys: string[]): Args => Object.fromEntries(Object.entries(args).filter(([key]) => keys.includes(key)));

/** Steps that act on whichever of several labels shows. */
export const takesCandidates = ({ name, args }: StepDefinition): boolean => name === 'wait_for' || 'point' in args.properties;

/**
 * Runs one step whose targets may be aimed by the last look. `space` gives the size that `x` and `y` are measured in.
 * Nothing comes between checking an id and touching it.
 */
export async function runAimed(
  turn: Turn,
  definition: StepDefinition,
  given: Args,
  space: (screen: Size) => Size = (screen) => screen,
): Promise<StepsOutcome> {
  const { name, args: schema } = definition;
  turn.handset.owner.guard.permissions.demand(name);
  if (Array.isArray(given.text) && !takesCandidates(definition)) throw refuse(`${name} takes one text, not a list`);
  const args = { ...(marksOf(schema).kind === 'target' ? ((await plainTarget(turn, schema, given, space)) as Args) : given) };
  for (const [key, field] of Object.entries(schema.properties)) {
    if (marksOf(field).kind === 'target' && key in args) args[key] = await plainTarget(turn, field, args[key], space);
  }
  return turn.run([{ [name]: args }]);
}

/** Steps that hold others, or switch device, make sense only inside a list of steps. */
export const standsAlone = ({ name, args }: StepDefinition): boolean =>
  name !== 'run' && name !== 'target' && Object.values(args.properties).every((field) => marksOf(field).kind !== 'steps');
