import { Type } from '@sinclair/typebox';
import { MirroirError } from '../core/errors.ts';
import type { Device } from '../device/device.ts';
import { NotYet } from '../device/poll.ts';
import { describeTarget, type Target } from '../device/target.ts';
import { defineStep } from './definition.ts';
import { Seconds, SOUGHT, target } from './fields.ts';

/** Judges one settled screen after another, until the target is gone or the time is up. */
function awaitAbsence(device: Device, sought: Target, timeoutMs: number): Promise<void> {
  return device.until(timeoutMs, async () => {
    const found = await device.judge(sought);
    if (!found) return undefined;
    const wanted = describeTarget(sought);
    const text = device.session.secrets.maskRead(found.resolved?.match.line.text ?? sought.text ?? '');
    const reason = `${wanted} is ${timeoutMs ? 'still ' : ''}on the screen`;
    return new NotYet(reason, {
      error: () => new MirroirError('still_visible', reason, { evidence: { wanted, candidates: [{ text, box: found.box }] } }),
    });
  });
}

export const assertNotVisible = defineStep({
  name: 'assert_not_visible',
  summary: 'Fail if a target shows once the screen has settled.',
  args: target(SOUGHT),
  effect: 'read',
  examples: ['assert_not_visible: Payment failed'],
  run: ({ device }, args) => awaitAbsence(device, args, 0),
});

export const waitForGone = defineStep({
  name: 'wait_for_gone',
  summary: 'Wait, up to `--timeout`, until a target no longer shows.',
  args: target({ ...SOUGHT, timeout: Type.Optional(Seconds('How long to wait')) }),
  effect: 'read',
  examples: ['wait_for_gone: Loading'],
  run: ({ device, timeoutMs }, args) => awaitAbsence(device, args, args.timeout === undefined ? timeoutMs : args.timeout * 1000),
});
