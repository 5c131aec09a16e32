import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { Secrets } from '../../src/core/secrets.ts';
import { loadScenario, stepsOf } from '../../src/scenario/load.ts';
import { scratch } from '../rigs/context.ts';
import { flow, scenarioOf } from '../rigs/fake-phone.ts';

const argsOf = (steps, options) => {
  const scenario = scenarioOf(steps, options);
  expect(scenario.problems).toEqual([]);
  return scenario.steps.map(({ args }) => args);
};
const problemsOf = (steps, options) =>
  scenarioOf(steps, options).problems.map(({ line, column, message, hint }) => `${line}:${column} ${message} | ${hint}`);

test('scalars stay as typed', () => {
  expect(argsOf(['type: 0123', 'type: 1.10', 'tap: No', 'type: null', 'type: ~', 'type: 1e3']).map(({ text }) => text)).toEqual([
    '0123',
    '1.10',
    'No',
    'null',
    '~',
    '1e3',
  ]);
});

test('fields become what their schema asks for', () => {
  expect(
    argsOf(['tap: { text: 7, index: "${N}", exact: Yes }', 'tap: [0.5, 0.25]', 'home', 'press_home: true'], { env: { N: '2' } }),
  ).toEqual([{ text: '7', index: 2, exact: true }, { point: [0.5, 0.25] }, {}, {}]);
});

test.each([
  ['a BOM and CRLF', '\uFEFFname: A\r\nsteps:\r\n  - tap: Général\r\n  - type: |-\r\n      a\r\n      b\r\n'],
  ['no indentation, comments and markers', '---\n# note\nname: A\n\nsteps:\n- tap: "Général"  # here\n\n- type: "a\\nb"\n...\n'],
  ['wide indentation', 'name: A\nsteps:\n    -   tap:\n            text: Général\n    -   type: "a\\nb"'],
  ['JSON', '{"name": "A", "steps": [{"tap": "Général"}, {"type": "a\\nb"}]}'],
])('a file with %s reads as a clean one', (_name, text) => {
  expect(argsOf(text)).toEqual([{ text: 'Général' }, { text: 'a\nb' }]);
});

test.each([
  ['asert_visible: About', /^2:5 There is no step "asert_visible" \| Did you mean "assert_visible"/],
  ['type: #general', /type has no value.*quotes/],
  ['tap:', /tap has no value/],
  ['tap', /tap has no value.*tap: General/],
  ['tap:General', /tap runs into its value/],
  ['tap: ""', /is empty/],
  ['tap: { text: A, indx: 1 }', /^2:21 tap has no key "indx" \| Did you mean "index"/],
  ['tap: { text: A, index: one }', /index must be a whole number/],
  ['tap: { text: A, regex: B }', /only one of text and regex/],
  ['tap: { below: A }', /needs one of text, regex, image, point/],
  ['tap: { regex: "(" }', /not a usable regular expression/],
  ['tap: { regex: "(x+)+y" }', /takes over 1 s.*repeat inside a repeat/],
  ['tap: { image: none.png }', /There is no file .*none.png/],
  ['tap: “General”', /curly quotes/],
  ['tap: A\n    index: 1', /second key, "index"/],
  ['tap: Total: 5', /not valid YAML.*quotes/],
  ['type: !hunter2', /not valid YAML(?!.*hunter2)/],
  ['type: &hunter2', /type has no value/],
  ['type: *hunter2', /anchor that does not exist/],
  ['type: {code}', /starts with "\{".*quotes/],
  ['type: "${A B}"', /A variable is written/],
  ['type: "${UNSET}"', /UNSET is not set/],
  ['swipe: upp', /cannot be "upp" \| Did you mean "up"/],
  ['press_key: retrun', /Did you mean "return"/],
  ['home: false', /takes no value/],
  ['sleep: -1', /seconds must be >= 0/],
  ['condition: { then: [home] }', /needs one of if_visible, if_not_visible/],
  ['condition: { if_visible: A, then: [] }', /then is empty/],
  ['condition: { if_visible: A, then: home }', /then must be a list/],
  ['repeat: { times: 2, steps: [{ tpa: A }] }', /There is no step "tpa"/],
  ['remember: { as: a }', /needs as, with pattern/],
  ['run: missing.yaml', /There is no file/],
  ['run: flow.yaml', /run each other for ever: flow.yaml runs flow.yaml/],
  ['constructor: A', /There is no step/],
])('%j is one located problem', (step, problem) => {
  expect(problemsOf([step])).toEqual([expect.stringMatching(problem)]);
});

test.each([
  ['', /not a scenario/],
  ['- tap: A', /Put a line "steps:" above/],
  ['name: A', /needs the key "steps"/],
  ['steps: []', /steps is empty/],
  ['nmae: A\nsteps: [home]', /Did you mean "name"/],
  ['steps:\n\t- home', /spaces, not tabs/],
  ['appId: a\n---\n- launchApp', /second document/],
  [Buffer.from('steps: [home]', 'utf16le').toString('latin1').replace(/^/, '\xff\xfe'), /not UTF-8/],
])('the file %j is refused', (text, problem) => {
  const file = join(scratch(), 'flow.yaml');
  writeFileSync(file, Buffer.from(text, 'latin1'));
  const [{ message, hint }] = loadScenario(file, { env: {}, secrets: new Secrets() }).problems;
  expect(`${message} ${hint}`).toMatch(problem);
});

test('every problem is reported at once', () => {
  expect(problemsOf(['tpa: A', 'tap: B', 'swipe: sideways', 'type: "${X}"']).map((problem) => problem.split(':')[0])).toEqual([
    '2',
    '4',
    '5',
  ]);
});

describe('variables', () => {
  test('the environment wins over the header, and run wins over both', () => {
    const cwd = scratch();
    writeFileSync(join(cwd, 'part.yaml'), 'env: { A: part, C: part }\nsteps: [{ type: "${A} ${B} ${C} ${D}" }]');
    const text =
      'env: { A: header, B: header, D: "${A}!" }\nsteps: [{ type: "${A} ${B}" }, { run: { file: part.yaml, env: { A: passed } } }]';
    const typed = stepsOf(scenarioOf(text, { cwd, env: { A: 'outside' } })).map(({ args }) => args.text);
    expect(typed).toEqual(['outside header', undefined, 'passed header part outside!']);
  });

  test('a value is never read as YAML, a variable or a {name}', () => {
    const value = 'a": b # ${HOME} {code}';
    const { steps, problems } = scenarioOf(['remember: { as: code, pattern: x }', 'type: "${V}"'], { env: { V: value } });
    expect([problems, steps[1].args.text, steps[1].templates]).toEqual([[], value, []]);
  });

  test('braces are plain text without remember, and must be filled with it', () => {
    expect(argsOf(['type: "{code}"'])).toEqual([{ text: '{code}' }]);
    expect(problemsOf(['remember: { as: code, pattern: x }', 'type: "{cod}"'])).toEqual([
      expect.stringMatching(/Nothing fills \{cod\}.*"code"/),
    ]);
    expect(problemsOf(['remember: Read the time', 'type: "{eta}"'])).toEqual([expect.stringMatching(/--model/)]);
  });

  test('secrets come from names, the list, defaults and password fields', () => {
    const secrets = new Secrets();
    const steps = flow([
      'type: "${API_KEY} ${CARD} ${USER} ${PIN:-9876}"',
      'tap: Password',
      'type: typed-in',
      'tap: Email',
      'type: open',
      'press_key: tab',
      'type: tabbed-to',
    ]);
    scenarioOf(`secrets: [CARD]\n${steps}`, { secrets, env: { API_KEY: 'k-1', CARD: '4242', USER: 'ada' } });
    expect(secrets.mask('k-1 4242 ada 9876 typed-in open tabbed-to')).toBe('••• ••• ada ••• ••• open •••');
  });
});

test.each([
  ['1 MiB', `steps: [home]\n#${'x'.repeat(1 << 20)}`],
  ['100 levels', `steps: ${'['.repeat(50_000)}`],
  ['20 levels of nesting', `steps: [${'{ repeat: { times: 1, steps: ['.repeat(25)}home${'] } }'.repeat(25)}]`],
  ['10000 steps', `steps: [${'home,'.repeat(10_001)}]`],
  [
    '1000 YAML aliases',
    `steps:\n- &s0 home\n${Array.from({ length: 9 }, (_, i) => `- &s${i + 1} { repeat: { times: 1, steps: [${`*s${i},`.repeat(9)}] } }\n`).join('')}`,
  ],
  ['levels of nesting', 'steps: &all [{ repeat: { times: 1, steps: *all } }]'],
])('refuses a file over the limit of %s', (limit, text) => {
  expect(problemsOf(text)).toEqual([expect.stringMatching(new RegExp(`limit of.* ${limit}|limit of ${limit}`))]);
});
