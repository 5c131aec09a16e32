import { existsSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { HISTORY_STEPS, History } from '../../src/app/history.ts';
import { loadSteps } from '../../src/app/step-input.ts';
import { Secrets } from '../../src/core/secrets.ts';
import { project } from '../rigs/agent.ts';

function historyOf(input, { variables = {}, secrets = [], env = {}, files } = {}) {
  const workspace = { cwd: project(files).cwd, env, secrets: new Secrets() };
  for (const secret of secrets) workspace.secrets.add(secret);
  const history = new History(workspace, variables);
  const { steps, problems } = loadSteps(workspace, input, variables);
  expect(problems).toEqual([]);
  for (const { type, args } of steps) history.add({ type, args, hints: [], geometry: 'web 390x844' });
  return { history, save: (header, span) => history.save(join(workspace.cwd, 'scenarios/a.yaml'), header, span) };
}

describe('steps from no file', () => {
  const workspace = { cwd: '/project', secrets: new Secrets() };

  it('keep any text as it was, and fill in only the variables that were given', () => {
    const unit = fc.constantFrom('${', '}', '$', 'HOME', ':-', '"', '\\', '\n', '#', '\u2028', '\u0085', '\x7f', ' ', '😀');
    fc.assert(
      fc.property(fc.string({ unit, minLength: 1 }), (text) => {
        const { steps, problems } = loadSteps(workspace, [{ type: `${text} \${USER}` }], { USER: 'ada' });
        expect([problems, steps[0].args.text]).toEqual([[], `${text} ada`]);
      }),
      { seed: 11, numRuns: 200 },
    );
  });

  it.each([
    ['- home\n- tpa: x', 2],
    ['# a note\n- repeat:\n    times: 2\n    steps:\n      - tpa: x', 5],
    ['[home, {tpa: x}]', 1],
    ['name: a\nsteps:\n- home\n- tpa: x', 4],
    [['home', null, { tap: 'x' }], 2],
  ])('place the problem in %j', (input, line) => {
    expect(loadSteps(workspace, input, {}).problems).toMatchObject([{ line }]);
  });
});

describe('a saved history', () => {
  it('holds a variable for each secret, and keeps a plain ${ plain', async () => {
    const steps = [
      { tap: 'Password' },
      { type: 'hunter22' },
      { repeat: { times: 1, steps: [{ wait_for: 'hunter22' }] } },
      { open_url: 'https://example.com/?t=${API_TOKEN}&u=1' },
      { type: 'typed-too' },
      { tap: '${HOME}' },
    ];
    const saved = await historyOf(steps, { variables: { API_TOKEN: 'tok-12345' } }).save({ name: 'hunter22 ${HOME}' });
    expect(saved.text).toBe(`name: ••• $\${HOME}
secrets: [ PASSWORD, API_TOKEN, PASSWORD_2 ]

steps:
  - tap: Password
  - type: \${PASSWORD}
  - repeat:
      times: 1
      steps:
        - wait_for: \${PASSWORD}
  - open_url: https://example.com/?t=\${API_TOKEN}&u=1
  - type: \${PASSWORD_2}
  - tap: $\${HOME}
`);
    expect(existsSync(saved.compiledFile)).toBe(true);
  });

  it('never names a variable that holds something else in the environment', async () => {
    const { save } = historyOf([{ type: 'decoy' }], { secrets: ['decoy'], env: { PASSWORD: 'the real one' } });
    expect((await save()).variables).toEqual(['PASSWORD_2']);
  });

  it('names a file that it runs from its own folder', async () => {
    const { save } = historyOf([{ run: 'parts/in.yaml' }], { files: { 'parts/in.yaml': 'steps: [home]' } });
    expect((await save()).text).toBe('steps:\n  - run: ../parts/in.yaml\n');
  });

  it('takes a span, and refuses one that is empty or partly forgotten', async () => {
    const { save } = historyOf(Array.from({ length: HISTORY_STEPS + 2 }, (_, i) => ({ sleep: i + 1 })));
    expect((await save({}, { from: 3, to: 4 })).text).toBe('steps:\n  - sleep: 3\n  - sleep: 4\n');
    await expect(save({}, { from: 2 })).rejects.toThrow('Step 2 is forgotten');
    await expect(save({}, { from: 900 })).rejects.toThrow('no steps');
  });
});
