import { expect, test, vi } from 'vitest';
import { Models } from '../../../src/vision/ocr/models.ts';
import { blankPixels } from '../../../src/vision/ocr/plane.ts';
import { inProcess, Runner } from '../../../src/vision/ocr/runners.ts';

const strip = blankPixels(320, 32);

/** A runner that answers each job with its own name. */
function named(name) {
  const runner = new Runner((onReply, onFailure) => ({
    send: ({ id }) => queueMicrotask(() => (runner.dies ? onFailure('killed') : onReply({ id, result: name }))),
    ref() {},
    unref() {},
  }));
  return runner;
}

const burst = (models, count) => Promise.all(Array.from({ length: count }, () => models.ask('recognise', strip)));

test('lines read one by one never start a second runner', async () => {
  const start = vi.fn();
  const models = new Models(named('first'), start);
  for (let turn = 0; turn < 200; turn++) await burst(models, 1);
  expect(start).not.toHaveBeenCalled();
});

test('a long queue starts one, which shares the work until it dies', async () => {
  const second = named('second');
  const start = vi.fn(() => second);
  const models = new Models(named('first'), start);
  await burst(models, 100);
  expect(await burst(models, 4)).toEqual(['first', 'second', 'first', 'second']);
  second.dies = true;
  expect(await burst(models, 4)).toEqual(['first', 'first', 'first', 'first']);
  expect(models.lanes).toBe(1);
  expect(start).toHaveBeenCalledOnce();
});

test('the second runner takes its share of the lines that started it', async () => {
  const answers = await burst(new Models(named('first'), () => named('second')), 200);
  expect(answers.filter((name) => name === 'second').length).toBeGreaterThan(80);
});

test('a runner in a process of its own reads a strip', async () => {
  const bar = blankPixels(32, 32);
  bar.data.fill(255);
  for (let y = 6; y < 26; y++) bar.data.fill(0, y * 32 + 10, y * 32 + (y > 22 ? 22 : 13));
  const sightings = await new Runner(inProcess).ask('recognise', bar);
  expect(sightings.map(({ guesses }) => guesses[0].char).join('')).toBe('L');
});

test('the second runner is stopped when memory runs short', async () => {
  let hasRoom = true;
  const models = new Models(
    named('first'),
    () => named('second'),
    () => hasRoom,
  );
  await burst(models, 100);
  expect(models.lanes).toBe(2);
  hasRoom = false;
  expect(await burst(models, 2)).toEqual(['first', 'first']);
});
