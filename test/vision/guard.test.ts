import fc from 'fast-check';
import { expect, test } from 'vitest';
import { guardOf } from '../../src/device/hinting.ts';
import { guardHolds, guardShifts } from '../../src/vision/guard.ts';
import { inkBox, paint, throughJpeg } from '../rigs/paint.ts';

const THEMES = [
  { background: '#fff', colour: '#111' },
  { background: '#f2f2f7', colour: '#6c6c70' },
  { background: '#fff', colour: '#0a6cff' },
  { background: '#0a6cff', colour: '#fff' },
  { background: '#1c1c1e', colour: '#fff' },
  { background: '#000', colour: '#98989f' },
];
const BASELINE = 60;

const screens = fc.record({
  word: fc.constantFrom('Total', 'Item', 'Order', 'Connected', 'Balance', 'Paid'),
  number: fc.integer({ min: 1000, max: 99_999 }).map((cents) => (cents / 100).toFixed(2)),
  digit: fc.nat(),
  by: fc.integer({ min: 1, max: 9 }),
  size: fc.integer({ min: 13, max: 24 }),
  scale: fc.constantFrom(1, 2, 2.77, 3),
  font: fc.constantFrom('Inter', 'Roboto'),
  theme: fc.constantFrom(...THEMES),
  // Whether the compiled frame and the replayed one are compressed.
  noisy: fc.tuple(fc.boolean(), fc.boolean()),
});

function draw({ size, scale, font, theme }, text, { y = BASELINE, over = [] } = {}) {
  return paint([{ text, x: 70, y, size, font, colour: theme.colour }, ...over], {
    width: 300,
    height: 100,
    scale,
    background: theme.background,
  });
}

async function compiled(screen) {
  const text = `${screen.word} ${screen.number}`;
  const clean = await draw(screen, text);
  const box = inkBox(clean, 0, clean.height);
  const frame = screen.noisy[0] ? await throughJpeg(clean, 60) : clean;
  return { text, clean, box, guard: guardOf(frame, { text, box, line: { text, box }, whole: true }) };
}

/** Each changes the text at the guard's place, or what a touch there would do. */
async function changes(screen, { text, box }) {
  const { word, number, digit, by, size, scale, font, theme } = screen;
  const places = [...number].flatMap((character, i) => (character === '.' ? [] : [i]));
  const at = places[digit % places.length];
  const not = await draw(screen, 'Not');
  const notWidth = (inkBox(not, 0, not.height).right - box.left) / scale + size * 0.3;
  const dark = theme.background === '#fff' ? THEMES[4] : THEMES[0];
  return {
    digit: await draw(screen, `${word} ${number.slice(0, at)}${(Number(number[at]) + by) % 10}${number.slice(at + 1)}`),
    longer: await draw(screen, `${text}${by}`),
    prefix: await draw(screen, text, {
      over: [{ text: 'Not', x: 70 - notWidth, y: BASELINE, size, font, colour: theme.colour }],
    }),
    moved: await draw(screen, text, { y: BASELINE + 2 + by }),
    swapped: await draw(screen, `${word === 'Order' ? 'Older' : 'Order'} ${number}`),
    scrim: await draw(screen, text, { over: [{ box: [0, 0, 300, 100], colour: '#000', opacity: 0.3 }] }),
    theme: await draw({ ...screen, theme: dark }, text),
  };
}

const RUNS = Number(process.env.GUARD_RUNS ?? 70);

test('no guard holds where the text differs, with or without JPEG noise', async () => {
  await fc.assert(
    fc.asyncProperty(screens, async (screen) => {
      const original = await compiled(screen);
      for (const [change, picture] of Object.entries(await changes(screen, original))) {
        expect(guardHolds(original.guard, screen.noisy[1] ? await throughJpeg(picture, 60) : picture), change).toBe(false);
      }
    }),
    { seed: 3, numRuns: RUNS, endOnFailure: true },
  );
});

test('at least 99% of guards hold under JPEG noise alone', async () => {
  const samples = fc.sample(screens, { seed: 4, numRuns: 3 * RUNS });
  const failed = [];
  for (const screen of samples) {
    const { guard, clean } = await compiled(screen);
    if (!guardHolds(guard, screen.noisy[0] && screen.noisy[1] ? clean : await throughJpeg(clean, 60))) failed.push(screen);
  }
  expect(failed.length, JSON.stringify(failed.slice(0, 5))).toBeLessThanOrEqual(samples.length / 100);
});

test('a guard is found again along its column, once for each copy', async () => {
  const [screen] = fc.sample(screens, { seed: 1, numRuns: 1 }).map((each) => ({ ...each, scale: 1, size: 17, noisy: [false] }));
  const { guard, text } = await compiled(screen);
  const twice = await draw(screen, text, {
    y: 25,
    over: [{ text, x: 70, y: 85, size: 17, font: screen.font, colour: screen.theme.colour }],
  });
  expect(guardShifts(guard, twice)).toEqual([
    { x: 0, y: -35 },
    { x: 0, y: 25 },
  ]);
});

test('a damaged guard never holds', async () => {
  const { guard, clean } = await compiled(fc.sample(screens, { seed: 1, numRuns: 1 })[0]);
  for (const damage of [{ cells: 'AAAA' }, { cells: '' }, { box: [0, 0, 0, 0] }, { box: [9, 9, 1, 1] }, { cell: 7 }]) {
    expect(guardHolds({ ...guard, ...damage }, clean)).toBe(false);
  }
});
