import { defineStep } from './definition.ts';
import { ABSENT, TOUCHED, target } from './fields.ts';

export const doubleTap = defineStep({
  name: 'double_tap',
  summary: 'Wait for a target and tap it twice, quickly.',
  args: target(TOUCHED),
  effect: 'input',
  examples: ['double_tap: General'],
  async run({ device }, args) {
    const aim = await device.aim(args);
    return aim ? device.touch({ kind: 'double_tap', at: aim.at }, aim) : ABSENT;
  },
});
