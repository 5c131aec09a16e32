import { Type } from '@sinclair/typebox';
import { MirroirError } from '../core/errors.ts';
import { pathOf } from '../device/scroll.ts';
import { describeTarget } from '../device/target.ts';
import { defineStep } from './definition.ts';
import { ABSENT, Direction, fields, GestureSeconds, needOneOf, TOUCHED, target } from './fields.ts';

/** Of the screen: enough to turn a page. */
const LENGTH = 0.6;

export const swipe = defineStep({
  name: 'swipe',
  summary: 'Flick a finger in a direction, or from one target to another.',
  args: fields(
    {
      direction: Type.Optional(Direction('Which way.')),
      from: Type.Optional(target(TOUCHED, 'Where the finger goes down. By default it crosses the middle of the screen.')),
      to: Type.Optional(target(TOUCHED, 'Where it lifts.')),
      duration: Type.Optional(GestureSeconds('How long it takes (0.25)')),
    },
    { bare: 'direction' },
  ),
  effect: 'input',
  examples: ['swipe: up', 'swipe: { direction: left, from: General }', 'swipe: { from: [0.8, 0.5], to: [0.2, 0.5] }'],
  check(args) {
    needOneOf(args, ['direction', 'to']);
    if (args.to && !args.from) throw new MirroirError('bad_input', 'needs from, to go with to');
  },
  describe: ({ direction, from, to }) =>
    [direction, from && `from ${describeTarget(from)}`, to && `to ${describeTarget(to)}`].filter(Boolean).join(' '),
  async run({ device }, { direction = 'up', from, to, duration = 0.25 }) {
    const start = from && (await device.aim(from));
    const end = to && (await device.aim(to));
    if ((from && !start) || (to && !end)) return ABSENT;
    const path = start && end ? { from: start.at, to: end.at } : pathOf(direction, LENGTH, start?.at);
    return device.touch({ kind: 'swipe', ...path, ms: duration * 1000 }, start);
  },
});
