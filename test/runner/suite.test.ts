import { join } from 'node:path';
import { expect, test } from 'vitest';
import { MirroirError } from '../../src/core/errors.ts';
import { Progress } from '../../src/core/progress.ts';
import { runSuite } from '../../src/runner/suite.ts';
import { scratch } from '../rigs/context.ts';
import { FakePhone, page, runOptions, scenarioOf } from '../rigs/fake-phone.ts';

/** A phone whose `home` throws the given errors, one for each call. */
function phone(name, ...codes) {
  const fake = new FakePhone(page('Home'), { name });
  fake.driver.home = async (progress) => {
    await progress.sleep(20);
    const code = codes.shift();
    if (code) throw new MirroirError(code, code);
  };
  return fake.session();
}

async function suite(count, sessions, options = {}) {
  const cwd = scratch();
  const events = [];
  const jobs = Array.from({ length: count }, (_, i) => ({
    scenario: scenarioOf(['home'], { cwd, name: `s${i}` }),
    folder: join(cwd, `s${i}`),
  }));
  const results = await runSuite(
    new Progress(),
    jobs,
    sessions,
    runOptions(cwd, { retries: 0, emit: (event) => events.push(event), ...options }),
  );
  const counted = (type) => events.filter((event) => event.type === type).length;
  expect([counted('scenario_end'), counted('step_end')]).toEqual([counted('scenario_start'), counted('step_start')]);
  return results;
}
const statuses = (results) => results.map(({ status }) => status);

test('each device takes the next scenario, and results keep their order', async () => {
  const results = await suite(4, [phone('a'), phone('b')]);
  expect(results.map(({ name }) => name)).toEqual(['s0', 's1', 's2', 's3']);
  expect(new Set(results.map(({ device }) => device))).toEqual(new Set(['a', 'b']));
});

test('a lost device costs one scenario, and a retry moves to another', async () => {
  expect(statuses(await suite(4, [phone('a', 'device_lost'), phone('b')]))).toEqual(['error', 'passed', 'passed', 'passed']);
  expect(await suite(1, [phone('a', 'device_lost'), phone('b')], { retries: 1 })).toMatchObject([
    { status: 'flaky', device: 'b' },
  ]);
  expect(await suite(2, [phone('a', 'device_lost')])).toMatchObject([
    { status: 'error' },
    { status: 'skipped', message: 'no device was left' },
  ]);
});

test('a pass after a retry is flaky, and each try keeps its own files', async () => {
  const [flaky, failed] = await suite(2, [phone('a', 'step_failed', undefined, 'step_failed', 'step_failed')], { retries: 1 });
  expect([flaky.status, flaky.failure, flaky.attempts[0].status, failed.status]).toEqual([
    'flaky',
    undefined,
    'failed',
    'failed',
  ]);
  expect([failed.attempts[0], failed].map(({ artifacts }) => artifacts[0].path)).toEqual([
    's1/failure.png',
    's1/retry-1/failure.png',
  ]);
});

test('bail skips what has not started', async () => {
  expect(statuses(await suite(3, [phone('a', undefined, 'step_failed')], { bail: true }))).toEqual([
    'passed',
    'failed',
    'skipped',
  ]);
});
