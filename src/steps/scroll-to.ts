import { Type } from '@sinclair/typebox';
import { hasCode } from '../core/errors.ts';
import { defineStep } from './definition.ts';
import { ABSENT, AWAITED, Direction, SOUGHT, TOUCHED, target } from './fields.ts';

export const scrollTo = defineStep({
  name: 'scroll_to',
  summary: 'Scroll until a target shows. It stops at `max_scrolls` or at the end of the list.',
  args: target({
    ...SOUGHT,
    optional: AWAITED.optional,
    direction: Type.Optional(Direction('Which way (up).')),
    max_scrolls: Type.Optional(
      Type.Integer({ minimum: 0, maximum: 1000, description: 'How many scrolls at most, of half a screen each (10).' }),
    ),
    from: Type.Optional(target(TOUCHED, 'Where the finger goes down, for a list that is not in the middle of the screen.')),
  }),
  effect: 'input',
  examples: ['scroll_to: General', 'scroll_to: { text: Bread, direction: down, max_scrolls: 20 }'],
  async run({ device }, { direction = 'up', max_scrolls: maxScrolls = 10, from, optional, ...sought }) {
    const start = from && (await device.aim(from));
    if (from && !start) return ABSENT;
    try {
      await device.scrollTo(sought, { direction, maxScrolls, from: start?.at });
      return {};
    } catch (error) {
      if (optional && hasCode(error, 'not_found')) return ABSENT;
      throw error;
    }
  },
});
