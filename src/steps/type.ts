import { defineStep } from './definition.ts';
import { fields, Text } from './fields.ts';

export const type = defineStep({
  name: 'type',
  summary: 'Type text into the field that has the focus.',
  args: fields({ text: Text('The text, exactly as it should arrive.') }, { bare: 'text' }),
  effect: 'input',
  keys: true,
  examples: ['type: ada@example.com', 'type: "${PASSWORD:-correct horse}"'],
  plan: ({ text }) => ({ types: text }),
  run: ({ device }, { text }) => device.type(text),
});
