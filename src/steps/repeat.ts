import { Type } from '@sinclair/typebox';
import { MirroirError } from '../core/errors.ts';
import { counted } from '../core/text.ts';
import { describeTarget } from '../device/target.ts';
import { defineStep } from './definition.ts';
import { fields, needOneOf, SOUGHT, Steps, target } from './fields.ts';

const Rounds = (description: string) => Type.Optional(Type.Integer({ minimum: 0, maximum: 10_000, description }));

export const repeat = defineStep({
  name: 'repeat',
  summary: 'Run steps a number of times, or for as long as the screen says. It fails on reaching `max` with its condition unmet.',
  args: fields({
    while_visible: Type.Optional(target(SOUGHT, 'Go on while this shows. Inside, a touch on it means its first match.')),
    until_visible: Type.Optional(target(SOUGHT, 'Go on until this shows.')),
    times: Rounds('Run exactly this often.'),
    max: Rounds('The most rounds that a condition gets (10).'),
    steps: Steps('What to repeat.'),
  }),
  effect: 'input',
  examples: [
    'repeat: { times: 2, steps: [{ swipe: up }] }',
    'repeat: { while_visible: Unread, max: 20, steps: [{ tap: Archive }] }',
  ],
  check(args) {
    needOneOf(args, ['while_visible', 'until_visible', 'times']);
    if ((args.times ?? 0) > (args.max ?? Number.POSITIVE_INFINITY))
      throw new MirroirError('bad_input', 'has more times than its max');
  },
  describe: ({ while_visible, until_visible, times = 0 }) =>
    while_visible
      ? `while ${describeTarget(while_visible)}`
      : until_visible
        ? `until ${describeTarget(until_visible)}`
        : counted(times, 'time'),
  async run({ device, runSteps }, { while_visible, until_visible, times = 0, max = 10 }) {
    const sought = while_visible ?? until_visible;
    const goesOn = async (rounds: number) =>
      sought ? ((await device.judge(sought)) !== undefined) === (sought === while_visible) : rounds < times;
    let rounds = 0;
    for (; await goesOn(rounds); rounds++) {
      if (sought && rounds === max) {
        const wanted = describeTarget(sought);
        const message = `${wanted} is ${while_visible ? 'still' : 'not'} on the screen after ${counted(max, 'round')}`;
        throw new MirroirError(while_visible ? 'still_visible' : 'not_found', message, {
          hint: 'Raise max if it needs more.',
          evidence: { wanted },
        });
      }
      await runSteps('steps', { repeating: while_visible });
    }
    return { message: counted(rounds, 'round'), data: { rounds } };
  },
});
