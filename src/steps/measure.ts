import { Type } from '@sinclair/typebox';
import { MirroirError } from '../core/errors.ts';
import { parseKeyPress } from '../core/keys.ts';
import { duration, quoted } from '../core/text.ts';
import { describeTarget } from '../device/target.ts';
import { defineStep } from './definition.ts';
import { App, fields, needOneOf, Seconds, SOUGHT, Text, TOUCHED, target } from './fields.ts';
import { Key } from './press-key.ts';

const { optional: _, ...REQUIRED_TOUCH } = TOUCHED;

export const measure = defineStep({
  name: 'measure',
  summary: 'Time an input until a target stands on the screen. The time comes from the frames, so reading them is not counted.',
  args: fields({
    tap: Type.Optional(target(REQUIRED_TOUCH, 'Start the clock by tapping this.')),
    launch: Type.Optional(App),
    press_key: Type.Optional(Key),
    until: target(SOUGHT, 'Stop the clock when this shows.'),
    max: Type.Optional(Seconds('Fail if it takes longer')),
    name: Type.Optional(Text('What to call it in reports.')),
  }),
  effect: 'input',
  examples: ['measure: { tap: General, until: About, max: 2, name: open general }'],
  check(args) {
    needOneOf(args, ['tap', 'launch', 'press_key']);
    if (args.press_key) parseKeyPress(args.press_key);
  },
  plan: ({ launch }) => (launch ? { needs: ['launch'], app: launch } : {}),
  describe: ({ name, until }) => (name ? quoted(name) : `until ${describeTarget(until)}`),
  async run({ device, progress, timeoutMs }, { tap, launch, press_key: key, until, max, name }) {
    const { session } = device;
    const aim = tap && (await device.aim(tap));
    if (aim) await device.touch({ kind: 'tap', at: aim.at }, aim);
    if (launch) await device.perform((scope, hands) => device.can('launch')(scope, launch, hands));
    if (key) await device.key(parseKeyPress(key));

    const found = await session.screen.watch(progress, device.find([until], 'see', Math.max(timeoutMs, (max ?? 0) * 1000)));
    const ms = Math.max(0, Math.round((found ? session.screen.stillSince(found.box) : 0) - (session.reaction?.startedAt ?? 0)));
    if (max !== undefined && ms > max * 1000) {
      throw new MirroirError(
        'step_failed',
        `${describeTarget(until)} took ${duration(ms)} to show, over the limit of ${duration(max * 1000)}`,
      );
    }
    return { message: duration(ms), data: { name, ms } };
  },
});
