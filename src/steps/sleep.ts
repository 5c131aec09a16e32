import { defineStep } from './definition.ts';
import { fields, Seconds } from './fields.ts';

export const sleep = defineStep({
  name: 'sleep',
  summary: 'Do nothing for a while. Every other step waits by itself, so this is only for time that must pass.',
  args: fields({ seconds: Seconds('How long') }, { bare: 'seconds' }),
  effect: 'read',
  examples: ['sleep: 0.5'],
  run: ({ progress }, { seconds }) => progress.sleep(seconds * 1000),
});
