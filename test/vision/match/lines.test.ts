import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseLabel } from '../../../src/vision/match/label.ts';
import { matchLabel } from '../../../src/vision/match/lines.ts';

/** A line read with certainty, but for `doubts`: other guesses by character. */
function line(text, doubts = {}) {
  return [...text].flatMap((char, at, chars) => {
    const guesses = doubts[char]
      ? [
          { char, chance: 0.6 },
          { char: doubts[char], chance: 0.4 },
        ]
      : [{ char, chance: 1 }];
    const box = { left: at * 10, top: 0, right: at * 10 + 9, bottom: 16 };
    return char === ' ' ? [] : [{ char, guesses, gap: chars[at - 1] === ' ' ? 'space' : 'none', box }];
  });
}

const matches = (label, text, doubts = {}) =>
  matchLabel(
    parseLabel(label),
    text.split('\n').map((row) => line(row, doubts)),
  ).length > 0;

test.each([
  ['Wi-Fi', 'Wi‑Fi'],
  ['"Work"', '“Work”'],
  ['Signin', 'Sign In'],
  ['Straße', 'STRASSE'],
  ['Connected', 'Knot Connected'],
  ['Item 1', 'Item 1\n200 left'],
  ['5', 'Rated 5.'],
  ['ＡＢ１', 'ab1'],
])('%s is in %j', (label, text) => expect(matches(label, text)).toBe(true));

test.each([
  ['Connected', 'Not yet connected'],
  ['connected', 'It isn’t connected'],
  ['Allow', 'Don’t\nAllow'],
  ['Don', 'Don’t'],
  ['12', '1 2'],
  ['5', '.5'],
  ['5', '- 5'],
  ['200', '1 200'],
  ['10', '10:30'],
  ['$5', '-$5'],
  ['+5', '-5'],
  ['ada', 'ada@example.com'],
  ['Code 100', 'Code 1OO'],
  ['мой', 'мои'],
  ['ガス', 'カス'],
])('%s is not in %j', (label, text) => expect(matches(label, text)).toBe(false));

test('a look-alike is forgiven where the engine was unsure, but another digit never is', () => {
  expect(matches('Code 10', 'Code 1O', { O: '0' })).toBe(true);
  expect(matches('Total 50', 'Total 60', { 6: '5' })).toBe(false);
});

test('no number matches another', () => {
  const number = fc.stringMatching(/^-?\d{1,4}([.,]\d{1,3})?$/);
  fc.assert(
    fc.property(number, number, (a, b) => matches(a, `Total ${b}`) === (a === b)),
    { seed: 1, numRuns: 2000 },
  );
});

test('any label can be tried on any line', () => {
  const text = fc.string({ unit: fc.oneof(fc.constantFrom(..."a.<'1 \uFFFD🎉ß…"), fc.string({ unit: 'binary', maxLength: 1 })) });
  fc.assert(
    fc.property(
      text,
      text,
      (label, read) => typeof matches(`x${label}`, read) === 'boolean' && typeof matches(`<${label}`, read) === 'boolean',
    ),
    { seed: 1, numRuns: 1000 },
  );
});
