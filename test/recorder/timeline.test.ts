import { expect, test } from 'vitest';
import { Progress } from '../../src/core/progress.ts';
import { Timeline } from '../../src/recorder/timeline.ts';

function timed() {
  let now = 0;
  const progress = new Progress({ clock: { now: () => now, after: () => () => {} } });
  const timeline = new Timeline();
  const take = (value, asked, answered) => {
    now = asked;
    return timeline.take(progress, async () => {
      now = answered;
      return { value };
    });
  };
  return { timeline, take };
}

test.for([
  ['long before the input counts, though it came after', 1000, 'slow'],
  ['just before the input may show its effect, and does not count', 550, 'first'],
])('a frame asked for %s', async ([, inputAt, wanted]) => {
  const { timeline, take } = timed();
  await take('first', -500, 400);
  const before = timeline.before(inputAt);
  await take('slow', 500, 1400);
  expect((await before).value).toBe(wanted);
});

test('a frame that was held up may show the effect too, and does not count', async () => {
  const { timeline, take } = timed();
  await take('menu', 0, 20);
  await take('menu', 100, 120);
  const before = timeline.before(600);
  await take('what the tap led to', 200, 1400);
  expect((await before).value).toBe('menu');
});

test('an input that is reported late still gets the frame before it', async () => {
  const { timeline, take } = timed();
  for (let at = 0; at < 5000; at += 100) await take(at < 3000 ? 'old' : 'new', at, at + 10);
  expect([(await timeline.before(2950)).value, (await timeline.after(2950)).value]).toEqual(['old', 'new']);
});

test('when the device has gone, the last frame answers', async () => {
  const { timeline, take } = timed();
  await take('last', 0, 10);
  const after = timeline.after(500);
  timeline.end();
  expect((await after).value).toBe('last');
});
