import { NAMED_KEYS, parseKeyPress } from '../core/keys.ts';
import { defineStep } from './definition.ts';
import { fields, Text } from './fields.ts';

export const Key = Text(
  `One character or one of ${NAMED_KEYS.join(', ')}, with any of command, control, option and shift joined by +.`,
);

export const pressKey = defineStep({
  name: 'press_key',
  summary: 'Press a key, with or without modifiers.',
  args: fields({ key: Key }, { bare: 'key' }),
  effect: 'input',
  keys: true,
  examples: ['press_key: return', 'press_key: cmd+l'],
  check: ({ key }) => void parseKeyPress(key),
  plan: ({ key }) => ({ leavesField: /^(tab|return|enter)$/i.test(key) }),
  run: ({ device }, { key }) => device.key(parseKeyPress(key)),
});
