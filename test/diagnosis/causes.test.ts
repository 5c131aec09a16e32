import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { brokenPhone } from '../rigs/broken-phone.ts';
import { BREAKAGES } from './breakages.ts';
import { loseBrowser } from './lose-browser.ts';

/** The step that will fail, and comes last, gives up soon. The others keep their time, so that load cannot fail them. */
const hurried = (step) => step.replace(/^(tap|wait_for|assert_visible): ([^{]+)$/, '$1: { text: $2, timeout: 1 }');
const quick = BREAKAGES.filter((each) => each.quick !== undefined).map(({ steps, ...each }) => ({
  ...each,
  steps: [...steps.slice(0, each.quick), hurried(steps[each.quick])],
}));
const [renamed] = quick;

const SUITE_MS = 400_000;

let phone;
let run;
beforeAll(async () => {
  phone = brokenPhone(quick, { timeoutMs: SUITE_MS });
  expect((await phone.start('compile', [renamed])).exit).toBe(0);
  phone.breakAll();
  run = await phone.test(quick, ['--junit', 'run.xml', '--agent']);
}, SUITE_MS);

test.each(quick.map((each, index) => ({ ...each, index })))('$cause', ({ cause, says = '', index, mends = false }) => {
  const { status, diagnosis, warnings } = run.scenarios[index];
  expect({ status, warnings, diagnosis }).toMatchObject({
    status: 'failed',
    warnings: [],
    diagnosis: { cause, explanation: expect.stringContaining(says), ...(mends && { diff: expect.any(String) }) },
  });
  expect(run.stdout).toContain(`cause: ${cause}. ${diagnosis.explanation}`);
  expect(readFileSync(join(phone.cwd, 'run.xml'), 'utf8')).toMatch(new RegExp(`<failure message="[^"]*cause: ${cause}`));
});

test('device_lost', async () => {
  expect(await loseBrowser()).toMatchObject({ exit: 3, scenario: { status: 'error', diagnosis: { cause: 'device_lost' } } });
});

test('--agent prints an edit that makes the scenario pass', async () => {
  expect(run.stdout).toContain('+  - tap: { text: Basics, timeout: 1 }');
  execFileSync('git', ['apply', '-p0', '--unidiff-zero'], { cwd: phone.cwd, input: run.scenarios[0].diagnosis.diff });
  expect((await phone.test([renamed])).exit).toBe(0);
});
