import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Secrets } from '../../src/core/secrets.ts';
import { loadScenario } from '../../src/scenario/load.ts';
import { fillVariables, joinParts } from '../../src/scenario/variables.ts';

const fill = (text, env = {}) => fillVariables(text, { value: (name) => env[name], use() {} });
const soup = (...pieces) => fc.array(fc.constantFrom(...pieces), { maxLength: 30 }).map((each) => each.join(''));

test.each([
  ['${A:-#standup}', {}, '#standup'],
  ['${A:-x}', { A: '' }, 'x'],
  ['${A:-${B:-deep}}', {}, 'deep'],
  ['${A:-{"a":1}}!', {}, '{"a":1}!'],
  ['$${A} costs $5', { A: 'x' }, '${A} costs $5'],
  ['${A}${A}', { A: '$&' }, '$&$&'],
])('%s', (text, env, wanted) => expect(joinParts(fill(text, env).parts)).toBe(wanted));

test('any value arrives unchanged', () => {
  fc.assert(
    fc.property(fc.oneof(fc.string({ unit: 'binary' }), soup('${', '}', 'V', '{', ':-')), (value) => {
      expect(fill('<${V}>', { V: value }).parts.join('')).toBe(`<${value}>`);
    }),
    { seed: 1 },
  );
});

test('text with no variable in it is kept, and no text makes it throw', () => {
  fc.assert(
    fc.property(soup('$', '{', '}', ':-', 'A', ' '), (text) => {
      const filled = joinParts(fill(text).parts);
      if (!text.includes('${')) expect(filled).toBe(text);
    }),
    { seed: 2, numRuns: 2000 },
  );
});

test('no YAML makes the loader throw, and a file without problems has steps', () => {
  const words =
    'tap type repeat condition run swipe drag draw remember measure steps then text file env from to times if_visible until as'.split(
      ' ',
    );
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 4 },
      fc.constantFrom('', 'A', '1', '${X}', '{x}', 'home', null),
      fc.array(tie('value'), { maxLength: 3 }),
      fc.dictionary(fc.constantFrom(...words), tie('value'), { maxKeys: 2 }),
    ),
  }));
  const texts = fc.oneof(
    fc.array(value, { maxLength: 3 }).map((steps) => JSON.stringify({ steps })),
    fc
      .dictionary(fc.constantFrom('name', 'tags', 'env', 'secrets', 'steps', 'after'), value)
      .map((header) => JSON.stringify(header)),
    soup('steps:', '\n', '- ', '  ', 'tap: ', '[', ']', '{', '}', '&a ', '*a', '"', '? ', 'A', ': ', '#'),
  );
  fc.assert(
    fc.property(texts, (text) => {
      const { problems, steps } = loadScenario('/nowhere/flow.yaml', { env: {}, secrets: new Secrets(), text });
      expect(problems.length + steps.length).toBeGreaterThan(0);
    }),
    { seed: 3, numRuns: 3000 },
  );
});
