import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Ajv } from 'ajv';
import { globSync } from 'tinyglobby';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { scenarioJsonSchema } from '../../src/scenario/json-schema.ts';
import { stepDefinitions } from '../../src/steps/registry.ts';
import { scratch } from '../rigs/context.ts';
import { FakePhone, flow, page, play } from '../rigs/fake-phone.ts';

const fitsEditors = new Ajv({ strict: false }).compile(scenarioJsonSchema());
const examples = stepDefinitions.flatMap(({ examples, effect }) => examples.map((example) => [example, effect]));
/** These examples find nothing to do on the test's screen. */
const IDLE = /optional|^scroll_to|while_visible|^target/;

test.concurrent.each(examples)('%s', async (example, effect) => {
  const cwd = scratch();
  writeFileSync(join(cwd, 'app.apk'), '');
  writeFileSync(join(cwd, 'sign-in.yaml'), flow(['type: ${USER}']));
  const phone = new FakePhone(page('Settings', 'General', 'Total 42', ['Apples', 'Remove'], ['Bread', 'Remove']));
  phone.on.General = () => phone.show(page('Overview', 'About'));
  const result = await play(phone, [example.replace('max: 2,', 'max: 60,')], { cwd, sessionOf: async () => phone.session() });
  expect([result.status, result.failure]).toEqual(['passed', undefined]);
  expect(phone.log.length > 0).toBe(effect !== 'read' && !IDLE.test(example));
  expect(fitsEditors(parse(flow([example]))), JSON.stringify(fitsEditors.errors)).toBe(true);
});

test('the editor schema takes the bundled scenarios, and refuses a misspelt step', () => {
  const files = globSync('scenarios/**/*.yaml');
  expect(files.length).toBeGreaterThan(4);
  expect(files.filter((file) => !fitsEditors(parse(readFileSync(file, 'utf8'))))).toEqual([]);
  expect(fitsEditors({ steps: [{ tpa: 'A' }] })).toBe(false);
});
