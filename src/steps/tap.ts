import { defineStep } from './definition.ts';
import { ABSENT, TOUCHED, target } from './fields.ts';

export const tap = defineStep({
  name: 'tap',
  summary: 'Wait for a label, an icon or a point, and tap it once.',
  args: target(TOUCHED),
  effect: 'input',
  examples: ['tap: General', 'tap: { text: Remove, right_of: Bread }', 'tap: { text: Accept cookies, optional: true }'],
  async run({ device }, args) {
    const aim = await device.aim(args);
    return aim ? device.touch({ kind: 'tap', at: aim.at }, aim) : ABSENT;
  },
});
