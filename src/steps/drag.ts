import { Type } from '@sinclair/typebox';
import { describeTarget } from '../device/target.ts';
import { defineStep } from './definition.ts';
import { ABSENT, fields, GestureSeconds, TOUCHED, target } from './fields.ts';

export const drag = defineStep({
  name: 'drag',
  summary: 'Hold one target to pick it up, and carry it to another.',
  args: fields({
    from: target(TOUCHED, 'What to pick up.'),
    to: target(TOUCHED, 'Where to drop it.'),
    duration: Type.Optional(GestureSeconds('How long the carrying takes (0.4)')),
  }),
  effect: 'input',
  examples: ['drag: { from: Apples, to: Bread }'],
  describe: ({ from, to }) => `${describeTarget(from)} to ${describeTarget(to)}`,
  async run({ device }, { from, to, duration = 0.4 }) {
    const start = await device.aim(from);
    const end = start && (await device.aim(to));
    return end ? device.touch({ kind: 'drag', from: start.at, to: end.at, ms: duration * 1000 }, start) : ABSENT;
  },
});
