import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { findScenarios } from '../../src/scenario/find.ts';
import { scratch } from '../rigs/context.ts';

let cwd;
const find = (...args) =>
  findScenarios(args, [join(cwd, 'scenarios'), join(cwd, 'home')], cwd).map((file) => relative(cwd, file));

beforeAll(() => {
  cwd = scratch();
  for (const file of [
    'scenarios/a/login.yaml',
    'scenarios/b/login.yml',
    'scenarios/a/parts/in.yaml',
    'scenarios/é [1]/my flow.yaml',
    'home/a/login.yaml',
    'home/extra.yaml',
  ]) {
    mkdirSync(dirname(join(cwd, file)), { recursive: true });
    writeFileSync(join(cwd, file), '');
  }
});

test.each([
  [[], ['scenarios/a/login.yaml', 'scenarios/b/login.yml', 'scenarios/é [1]/my flow.yaml', 'home/extra.yaml']],
  [['a/login', 'scenarios/a'], ['scenarios/a/login.yaml']],
  [['b'], ['scenarios/b/login.yml']],
  [
    ['my flow', 'extra'],
    ['scenarios/é [1]/my flow.yaml', 'home/extra.yaml'],
  ],
  [['scenarios/é [1]'], ['scenarios/é [1]/my flow.yaml']],
  [['*/login.y*ml'], ['scenarios/a/login.yaml', 'scenarios/b/login.yml']],
  [['scenarios/a/parts/in.yaml'], ['scenarios/a/parts/in.yaml']],
])('%j', (args, files) => expect(find(...args)).toEqual(files));

test('an unclear or unknown name is refused', () => {
  expect(() => find('login')).toThrow(expect.objectContaining({ hint: 'Say which: a/login, b/login.' }));
  expect(() => find('extar')).toThrow(expect.objectContaining({ code: 'bad_input', hint: 'Did you mean "extra"?' }));
});
