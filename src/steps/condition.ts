import { Type } from '@sinclair/typebox';
import { describeTarget } from '../device/target.ts';
import { defineStep } from './definition.ts';
import { fields, needOneOf, SOUGHT, Steps, target } from './fields.ts';

export const condition = defineStep({
  name: 'condition',
  summary: 'Run one list of steps or another, by what the settled screen shows.',
  args: fields({
    if_visible: Type.Optional(target(SOUGHT, 'Run `then` if this shows.')),
    if_not_visible: Type.Optional(target(SOUGHT, 'Run `then` if this does not show.')),
    // biome-ignore lint/suspicious/noThenProperty: the language's own key, and never a function
    then: Steps('The steps for when it holds.'),
    else: Type.Optional(Steps('The steps for when it does not.')),
  }),
  effect: 'input',
  examples: ['condition: { if_visible: Update available, then: [{ tap: Later }], else: [{ tap: General }] }'],
  check: (args) => needOneOf(args, ['if_visible', 'if_not_visible']),
  describe: ({ if_visible, if_not_visible = {} }) =>
    if_visible ? `if ${describeTarget(if_visible)}` : `if not ${describeTarget(if_not_visible)}`,
  async run({ device, runSteps }, { if_visible, if_not_visible = {} }) {
    const shows = (await device.judge(if_visible ?? if_not_visible)) !== undefined;
    await runSteps(shows === (if_visible !== undefined) ? 'then' : 'else');
    return { message: shows ? 'visible' : 'not visible' };
  },
});
