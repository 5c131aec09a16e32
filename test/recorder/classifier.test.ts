import { existsSync, readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { packageFile } from '../../src/core/package-files.ts';
import { FingerTracker, parseEvent, parseTouchscreens } from '../../src/drivers/android/getevent.ts';
import { Classifier } from '../../src/recorder/classifier.ts';

const SAMPLES = packageFile('../shared/devices/android-output');

function classify(inputs) {
  const actions = [];
  const classifier = new Classifier(
    (at) => at,
    (action) => actions.push(action),
  );
  for (const input of inputs) classifier.feed(input);
  classifier.flush();
  return actions;
}

/** One finger through `[ms, x, y]` places. */
const stroke = (...places) =>
  places.map(([at, x, y], i) => ({ at, kind: i ? (i < places.length - 1 ? 'move' : 'up') : 'down', point: { x, y } }));
const tap = (at, x = 0.5, y = 0.5) => stroke([at, x, y], [at + 60, x, y]);
const text = (letters) => [...letters].map((letter) => ({ at: 0, kind: 'text', text: letter }));
const key = (name, ...modifiers) => ({ at: 0, kind: 'key', press: { key: name, modifiers } });
const wheel = (at, y) => ({ at, kind: 'wheel', point: { x: 0.5, y: 0.5 }, by: { x: 0, y } });

test.for([
  ['a shaky tap', stroke([0, 0.5, 0.5], [40, 0.51, 0.505], [90, 0.51, 0.505]), ['tap']],
  ['two quick taps', [...tap(0), ...tap(200, 0.52)], ['double_tap']],
  ['three quick taps', [...tap(0), ...tap(200), ...tap(400)], ['double_tap', 'tap']],
  ['two slow taps', [...tap(0), ...tap(500)], ['tap', 'tap']],
  ['quick taps on two keys', [...tap(0), ...tap(150, 0.6)], ['tap', 'tap']],
  ['a hold', stroke([0, 0.5, 0.5], [700, 0.5, 0.5]), ['long_press']],
  ['a tap and then a flick', [...tap(0), ...stroke([150, 0.5, 0.5], [200, 0.5, 0.4], [250, 0.5, 0.2])], ['tap', 'swipe']],
  ['a slow pull', stroke([0, 0.5, 0.8], [200, 0.5, 0.7], [1500, 0.5, 0.2]), ['swipe']],
  ['a hold and a move', stroke([0, 0.2, 0.5], [300, 0.21, 0.5], [700, 0.4, 0.5], [900, 0.8, 0.5]), ['drag']],
  ['a loop', stroke([0, 0.2, 0.5], [100, 0.6, 0.5], [200, 0.6, 0.7], [300, 0.2, 0.5]), ['draw']],
  [
    'a wheel that pauses, then turns back',
    [wheel(0, -0.1), wheel(50, -0.1), wheel(900, -0.1), wheel(950, 0.1)],
    Array(3).fill('scroll'),
  ],
  ['a finger that was down before, and one that is still down', [tap(0)[1], tap(500)[0]], []],
])('%s', ([, inputs, kinds]) => {
  expect(classify(inputs).map(({ kind }) => kind)).toEqual(kinds);
});

test('backspaces erase whole characters, and past the start are keys', () => {
  const inputs = [
    ...text('ab👍🏽'),
    key('backspace'),
    ...text('c'),
    key('tab'),
    ...text('x'),
    key('backspace'),
    key('backspace'),
  ];
  expect(classify(inputs).map((action) => action.text ?? action.press.key)).toEqual(['abc', 'tab', 'backspace']);
});

test('a tap is given up once no second can follow, and typing outlasts any pause', () => {
  const kinds = [];
  const classifier = new Classifier(
    () => {},
    ({ kind }) => kinds.push(kind),
  );
  for (const input of tap(0)) classifier.feed(input);
  classifier.quietUntil(300);
  expect(kinds).toEqual([]);
  classifier.quietUntil(400);
  classifier.feed({ at: 500, kind: 'text', text: 'a' });
  classifier.quietUntil(60_000);
  expect(kinds).toEqual(['tap']);
});

test('every stroke is in exactly one action, in order, with the scene of its first touch', () => {
  const place = fc.tuple(fc.nat(700), fc.constantFrom(0, 0.5, 0.51, 1), fc.constantFrom(0, 0.5, 0.51, 1));
  fc.assert(
    fc.property(fc.array(fc.array(place, { minLength: 2, maxLength: 5 })), (strokes) => {
      let now = 0;
      const timed = strokes.map((places) =>
        places.map(([gap, x, y]) => {
          now += gap;
          return [now, x, y];
        }),
      );
      let index = 0;
      for (const { kind, scene } of classify(timed.flatMap((places) => stroke(...places)))) {
        expect(scene).toBe(timed[index][0][0]);
        index += kind === 'double_tap' ? 2 : 1;
      }
      expect(index).toBe(strokes.length);
    }),
    { seed: 8 },
  );
});

describe.skipIf(!existsSync(SAMPLES))('real getevent output', () => {
  const sample = (name) => readFileSync(`${SAMPLES}/getevent-${name}.txt`, 'utf8');
  const axis = { min: 0, max: 1023, value: 0 };
  function inputsIn(name, screen = { x: axis, y: axis }) {
    const tracker = new FingerTracker(screen);
    return sample(name)
      .split('\n')
      .flatMap((line) => parseEvent(line) ?? [])
      .flatMap((event) => tracker.take(event).map((touch) => ({ ...touch, at: event.ms ?? 0 })));
  }

  test('protocols A and B each give one tap, at its place', () => {
    const [melfas] = parseTouchscreens(sample('lp-melfas'));
    expect(classify(inputsIn('lt-melfas', melfas))).toMatchObject([{ kind: 'tap', at: { x: 171 / 721, y: 603 / 1281 } }]);
    expect(classify(inputsIn('t-numeric'))).toMatchObject([{ kind: 'tap', at: { x: 446 / 1024, y: 600 / 1024 } }]);
  });

  test("a pinch is its first finger's swipe, once that lifts", () => {
    const inputs = inputsIn('raw-multitouch');
    expect(classify(inputs)).toEqual([]);
    expect(classify([...inputs, { ...inputs.at(-1), kind: 'up' }])).toMatchObject([
      { kind: 'swipe', from: { x: 616 / 1024, y: 32 / 1024 }, to: { x: 516 / 1024, y: 107 / 1024 } },
    ]);
  });
});
