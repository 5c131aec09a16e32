import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { expect, onTestFinished, test } from 'vitest';
import { startAgent } from '../rigs/agent.ts';
import { DEMO_PHONE } from '../rigs/phone.ts';

const CALLS = Number(process.env.CALLS ?? 2000);

/** How often each screen is described. */
const LOOKS = Number(process.env.LOOKS ?? 6);

/** A round changes the screen twice, and ends on a refusal. */
const ROUND = [
  ['tap', { text: 'General' }],
  ['assert_visible', { text: 'About' }],
  ['screenshot'],
  ['find', { text: 'About' }],
  ['status'],
  ...Array.from({ length: LOOKS }, () => ['describe_screen']),
  ['run_steps', { steps: ['back', { wait_for: 'Airplane Mode' }] }],
  ...Array.from({ length: LOOKS }, () => ['describe_screen']),
  ['current_app'],
  ['tap', { txt: 'General' }],
];

test(`${CALLS} calls leave memory flat`, async () => {
  setFlagsFromString('--expose-gc');
  const collect = runInNewContext('gc');
  const agent = await startAgent({ access: 'skip', device: `web:${DEMO_PHONE}#dev.mirroir.settings` });
  onTestFinished(agent.close);
  const samples = [];
  for (let call = 1; call <= CALLS; call++) {
    const [name, args] = ROUND[(call - 1) % ROUND.length];
    const { isError, text } = await agent.call(name, args);
    expect(isError, text).toBe(call % ROUND.length === 0);
    if (call % (CALLS / 10)) continue;
    // Buffers are freed some time after the collection that finds them.
    for (let pass = 0; pass < 3; pass++) await new Promise((done) => setTimeout(done, 50, collect()));
    const { heapUsed, external, rss } = process.memoryUsage();
    samples.push({ call, live: Math.round((heapUsed + external) / 2 ** 20), rss: Math.round(rss / 2 ** 20) });
    console.log(samples.at(-1));
  }
  const growth = (key) =>
    Math.min(...samples.slice(-2).map((sample) => sample[key])) - Math.max(samples[1][key], samples[2][key]);
  expect(growth('live')).toBeLessThan(8);
  expect(growth('rss')).toBeLessThan(50);
});
