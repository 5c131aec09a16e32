import { expect, test } from 'vitest';
import { MirroirError } from '../../src/core/errors.ts';
import { parseKeyPress } from '../../src/core/keys.ts';
import { Progress } from '../../src/core/progress.ts';

const never = () => new Promise(() => {});

test('a deadline ends work that never answers, and aborts its signal', async () => {
  let signal;
  const work = new Progress().within(5, 'The call', (progress) => {
    signal = progress.signal;
    return never();
  });
  await expect(work).rejects.toMatchObject({ code: 'timeout', message: 'The call did not finish within 0.005 s' });
  expect(signal.aborted).toBe(true);
});

test('an abort reaches every child, but not cleanup', async () => {
  const controller = new AbortController();
  const progress = new Progress({ signal: controller.signal });
  const work = progress.within(60_000, 'Outer', (outer) => outer.within(60_000, 'Inner', never));
  controller.abort(new MirroirError('interrupted', 'Interrupted'));
  await expect(work).rejects.toMatchObject({ code: 'interrupted' });
  await expect(progress.detached().within(60_000, 'Cleanup', async () => 'done')).resolves.toBe('done');
});

test.each([
  ['Return', 'return', []],
  ['l+command', 'l', ['command']],
  ['Shift + CMD + z', 'z', ['command', 'shift']],
  ['cmd++', '+', ['command']],
  ['+', '+', []],
  ['volume up', 'volume_up', []],
])('reads the key %s', (text, key, modifiers) => expect(parseKeyPress(text)).toEqual({ key, modifiers }));

test.each(['retrun', 'a+b', 'cmd'])('refuses the key %s', (text) => expect(() => parseKeyPress(text)).toThrow(/key/));
