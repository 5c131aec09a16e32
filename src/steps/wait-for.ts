import { defineStep } from './definition.ts';
import { ABSENT, AWAITED, target } from './fields.ts';

export const waitFor = defineStep({
  name: 'wait_for',
  summary: 'Wait, up to `--timeout`, until a target is present and still.',
  args: target(AWAITED),
  effect: 'read',
  examples: ['wait_for: General', "wait_for: { regex: 'Total \\d+', timeout: 60 }"],
  run: async ({ device }, args) => ((await device.find([args], 'see')) ? {} : ABSENT),
});
