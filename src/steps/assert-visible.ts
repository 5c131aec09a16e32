import { defineStep } from './definition.ts';
import { ABSENT, AWAITED, target } from './fields.ts';

/** How long an assertion waits, unless `--timeout` is shorter. */
export const ASSERT_MS = 5000;

export const assertVisible = defineStep({
  name: 'assert_visible',
  summary: 'Fail unless a target shows within 5 seconds.',
  args: target(AWAITED),
  effect: 'read',
  examples: ['assert_visible: General', 'assert_visible: { text: Total 42, exact: true }'],
  run: async ({ device, timeoutMs }, args) => ((await device.find([args], 'see', Math.min(ASSERT_MS, timeoutMs))) ? {} : ABSENT),
});
