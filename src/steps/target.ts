import { defineStep } from './definition.ts';
import { fields, Text } from './fields.ts';

export const target = defineStep({
  name: 'target',
  summary: 'Send the steps that follow to another device.',
  args: fields({ device: Text('A name from `targets.json`, or anything that `--device` takes.') }, { bare: 'device' }),
  effect: 'input',
  examples: ['target: tablet'],
  plan: ({ device }) => ({ device }),
  run: ({ switchTo }, { device }) => switchTo(device),
});
