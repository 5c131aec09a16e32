import { expect, it } from 'vitest';
import { Queue } from '../../src/app/queue.ts';
import { MirroirError } from '../../src/core/errors.ts';
import { Progress } from '../../src/core/progress.ts';

const STOP = new MirroirError('interrupted', 'Stopped');
const progress = new Progress();

it('keeps the order, past work that fails or is cancelled while it waits', async () => {
  const queue = new Queue();
  const log = [];
  const abort = new AbortController();
  let release;
  const gate = new Promise((resolve) => {
    release = resolve;
  });
  const first = queue.run(progress, () => gate.then(() => log.push('first')));
  const cancelled = queue.run(new Progress({ signal: abort.signal }), async () => log.push('cancelled'));
  const failing = queue.run(progress, () => Promise.reject(new Error('broken')));
  const last = queue.run(progress, async () => log.push('last'));
  abort.abort(STOP);
  await expect(cancelled).rejects.toBe(STOP);
  expect(log).toEqual([]);
  release();
  await Promise.all([first, expect(failing).rejects.toThrow('broken'), last]);
  expect([log, queue.size]).toEqual([['first', 'last'], 0]);
});

it('stops what runs and what waits, and lets the running work clean up first', async () => {
  const queue = new Queue();
  const log = [];
  const running = queue.run(progress, (scope) =>
    scope.sleep(60_000).finally(() => progress.sleep(5).then(() => log.push('lifted'))),
  );
  const waiting = queue.run(progress, async () => log.push('started'));
  const outcomes = Promise.allSettled([running, waiting]);
  await progress.sleep(0);
  await queue.stop(STOP);
  expect(log).toEqual(['lifted']);
  expect((await outcomes).map(({ reason }) => reason)).toEqual([STOP, STOP]);
  expect(await queue.run(progress, async () => 'usable')).toBe('usable');
});

it('gives up waiting when its patience ends', async () => {
  const queue = new Queue();
  queue.run(progress, () => new Promise(() => {}));
  await expect(queue.run(progress, async () => {}, 1)).rejects.toMatchObject({ code: 'timeout' });
});
