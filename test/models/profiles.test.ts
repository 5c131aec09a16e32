import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Progress } from '../../src/core/progress.ts';
import { agentChecks } from '../../src/models/checks.ts';
import { findProfile, readPrompt } from '../../src/models/profiles.ts';
import { writeProfile } from '../rigs/model-server.ts';
import { modelContext } from './context.ts';

const runChecks = (context) => Promise.all(agentChecks.map((check) => check.run(new Progress(), context)));

test("the project's profile wins over the home one, by file name or by its own", () => {
  const context = modelContext();
  writeProfile(context.homeDir, 'mine', { command: 'home' });
  expect(findProfile('mine', context)).toMatchObject({ mode: 'command', command: 'home' });
  writeProfile(context.projectDir, 'other', 'name: mine\nmode: command\ncommand: project\nargs: [-n, 010]\nmax_tokens: 5');
  expect(findProfile('mine', context)).toMatchObject({ command: 'project', args: ['-n', '010'], max_tokens: 5 });
});

test('a project cannot take a built-in name, though the home folder can', async () => {
  const context = modelContext();
  writeProfile(context.projectDir, 'gpt-4o', { command: 'project' });
  writeProfile(context.projectDir, 'second', { name: 'copilot', command: 'project' });
  expect(findProfile('gpt-4o', context).provider).toBe('openai');
  expect(findProfile('copilot', context).command).toBe('copilot');
  expect((await runChecks(context))[1].message).toContain('gpt-4o.yaml has a built-in name');
  writeProfile(context.homeDir, 'copilot', { command: 'home' });
  expect(findProfile('copilot', context).command).toBe('home');
});

test.each([
  ['provider: gemini', 'provider cannot be "gemini"'],
  ['mode: command', 'needs the key "command"'],
  ['model: x', 'needs the key "provider"'],
  ['provider: openai\nmodle: x', 'has no key "modle"'],
  ['provider: openai\napi_key_env: sk-live-1', 'api_key_env must match'],
  ['provider: openai\nkey: "sk-live-1', 'line 2 is not valid YAML'],
  ['', 'must be a set of keys'],
])('the profile %j is refused', (text, message) => {
  const context = modelContext();
  writeProfile(context.projectDir, 'mine', text);
  expect(() => findProfile('mine', context)).toThrow(message);
  expect(() => findProfile('mine', context)).not.toThrow('sk-live');
  expect(findProfile('gpt-4o', context).model).toBe('gpt-4o');
});

test("the prompt is the project's, else the home one, else the bundled one", () => {
  const context = modelContext();
  expect(readPrompt('diagnosis', context)).toContain('suggested_fixes');
  for (const folder of ['homeDir', 'projectDir']) {
    mkdirSync(join(context[folder], 'prompts'));
    writeFileSync(join(context[folder], 'prompts/diagnosis.md'), folder);
    expect(readPrompt('diagnosis', context)).toBe(folder);
  }
});

test('the checks say which keys are there, and never show one', async () => {
  expect((await runChecks(modelContext({ PATH: '/none' }))).map(({ status }) => status)).toEqual(['skip', 'skip']);
  const context = modelContext({ PATH: '/none', OPENAI_API_KEY: 'sk-live-1' });
  writeProfile(context.projectDir, 'mine', { provider: 'anthropic', api_key_env: 'MY_KEY' });
  expect(await runChecks(context)).toEqual([
    { status: 'pass', message: 'Ready: gpt-4o (found OPENAI_API_KEY)' },
    { status: 'warn', message: 'mine needs a key in MY_KEY', hint: 'Set MY_KEY.' },
  ]);
});
