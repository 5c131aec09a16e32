import { Type } from '@sinclair/typebox';
import { MirroirError } from '../core/errors.ts';
import { soundsSecret } from '../core/secrets.ts';
import { quoted } from '../core/text.ts';
import { readValue } from '../device/value.ts';
import { defineStep, type StepContext } from './definition.ts';
import { fields, Text } from './fields.ts';

async function askInProse(
  { device, progress, step, askModel }: StepContext,
  prompt: string,
): Promise<Record<string, string> | undefined> {
  if (!askModel) return undefined;
  const frame = await device.rest();
  const lines = (await device.read(frame)).map(({ text }) => text);
  return askModel(progress, { prompt, names: step.asks ?? [], picture: await device.withoutSecrets(frame), lines });
}

export const remember = defineStep({
  name: 'remember',
  summary: 'Read a value off the screen, for a later `{name}`.',
  args: fields(
    {
      as: Type.Optional(
        Type.String({ pattern: '^[A-Za-z_]\\w*$', description: 'The name, in letters, digits and underscores.' }),
      ),
      pattern: Type.Optional(Text('A regular expression. The value is its first group, or all that it matches.', 'regex')),
      right_of: Type.Optional(Text('The value stands right of this label.')),
      below: Type.Optional(Text('The value stands below this label.')),
      prompt: Type.Optional(Text('What to read, in prose. It needs `--model`, which fills the `{names}` used later.')),
    },
    { bare: 'prompt' },
  ),
  effect: 'read',
  examples: ["remember: { as: total, pattern: 'Total (\\d+)' }", 'remember: { as: action, right_of: Bread }'],
  check({ as, prompt, ...where }) {
    const given = Object.keys(where).length > 0;
    if (prompt ? as || given : !as || !given)
      throw new MirroirError('bad_input', 'needs as, with pattern, right_of or below; or prose alone');
  },
  plan: ({ as }) => ({ fills: as ?? true }),
  describe: ({ as, prompt = '' }) => (as ? `{${as}}` : quoted(prompt)),
  async run(context, { as, prompt = '', ...where }) {
    const values = as ? { [as]: await readValue(context.device.scope, where) } : await askInProse(context, prompt);
    if (!values) {
      context.warn('remember in prose is skipped without --model');
      return { skipped: true, message: 'needs --model' };
    }
    for (const [name, value] of Object.entries(values)) {
      if ([name, where.right_of, where.below].some((label) => label && soundsSecret(label)))
        context.device.session.secrets.add(value);
      context.remembered.set(name, value);
    }
    const shown = Object.entries(values).map(([name, value]) => [name, context.device.session.secrets.maskRead(value)] as const);
    return { message: shown.map(([name, value]) => `${name} = ${quoted(value)}`).join(', '), data: Object.fromEntries(shown) };
  },
});
