import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Secrets } from '../../src/core/secrets.ts';
import { loadScenario } from '../../src/scenario/load.ts';
import { literal, scenarioText, stepsText } from '../../src/scenario/write.ts';

const load = (text, env = {}) => loadScenario('/project/flow.yaml', { text, env, secrets: new Secrets() });

describe('scenarioText', () => {
  it('writes each step in its shortest form', () => {
    const steps = [
      { type: 'home', args: {} },
      { type: 'tap', args: { text: 'General', index: undefined } },
      { type: 'tap', args: { text: 'Remove', right_of: 'Bread' } },
      { type: 'tap', args: { point: [0.5, 0.25] }, comment: 'no label\nhere' },
      { type: 'drag', args: { from: { text: 'Apples' }, to: { point: [0.1, 0.2] } } },
      { type: 'type', args: { text: '${PASSWORD}' } },
      { type: 'repeat', args: { times: 2, steps: [{ type: 'swipe', args: { direction: 'up' } }] } },
    ];
    const text = scenarioText({ name: 'A: b', app: undefined, tags: [], secrets: ['PASSWORD'] }, steps);
    expect(text).toBe(`name: "A: b"
secrets: [ PASSWORD ]

steps:
  - home
  - tap: General
  - tap: { text: Remove, right_of: Bread }
  - tap: [ 0.5, 0.25 ] # no label here
  - drag: { from: Apples, to: [ 0.1, 0.2 ] }
  - type: \${PASSWORD}
  - repeat:
      times: 2
      steps:
        - swipe: up
`);
    const { problems, steps: read } = load(text, { PASSWORD: 'hunter22' });
    expect(problems).toEqual([]);
    expect(read[5].args).toEqual({ text: 'hunter22' });
  });

  it('names files from the folder of the scenario', () => {
    expect(stepsText([{ type: 'tap', args: { image: '/project/icons/star.png' } }], '/project/scenarios')).toBe(
      '- tap: { image: ../icons/star.png }\n',
    );
  });

  it('gives back any text as it was', () => {
    const awkward = fc.constantFrom(...'#:-&*!|>\'"%@`[]{},? \n\t\r“”$\\~0\u0085\u2028\ufeff\u00a0', '${', '$${', 'null', '---');
    const text = fc.oneof(fc.string({ unit: awkward, minLength: 1 }), fc.string({ unit: 'binary', minLength: 1 }));
    fc.assert(
      fc.property(text, (value) => {
        const written = [
          { type: 'type', args: { text: literal(value) } },
          { type: 'tap', args: { text: literal(value), index: 1 } },
        ];
        const { problems, steps, name } = load(scenarioText({ name: literal(value) }, written));
        expect(problems).toEqual([]);
        expect([name, ...steps.map(({ args }) => args.text)]).toEqual([value, value, value]);
      }),
      { seed: 11, numRuns: 200 },
    );
  });
});
