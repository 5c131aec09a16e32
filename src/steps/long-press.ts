import { Type } from '@sinclair/typebox';
import { defineStep } from './definition.ts';
import { ABSENT, GestureSeconds, TOUCHED, target } from './fields.ts';

export const longPress = defineStep({
  name: 'long_press',
  summary: 'Wait for a target and hold a finger on it.',
  args: target({ ...TOUCHED, duration: Type.Optional(GestureSeconds('How long to hold (0.9)')) }),
  effect: 'input',
  examples: ['long_press: General', 'long_press: { text: General, duration: 1.5 }'],
  async run({ device }, { duration = 0.9, ...args }) {
    const aim = await device.aim(args);
    return aim ? device.touch({ kind: 'long_press', at: aim.at, ms: duration * 1000 }, aim) : ABSENT;
  },
});
