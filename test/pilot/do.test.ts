import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { riskOf } from '../../src/pilot/risk.ts';
import { mirroir } from '../rigs/cli.ts';
import { scenarioOf } from '../rigs/fake-phone.ts';
import { modelServer, writeProfile } from '../rigs/model-server.ts';
import { html, project, readJson } from '../rigs/pages.ts';
import { DEMO_PHONE } from '../rigs/phone.ts';

const SECRET = 'hunter2-9f3k';
const plan = JSON.stringify({ plan: ['Open the app', 'Sign in'] });
const steps = (...list) => list.map((step) => JSON.stringify({ why: 'next', step }));
const done = (label) => `Here you are:\n\`\`\`json\n${JSON.stringify({ done: label })}\n\`\`\``;
const dataOf = ({ body }) => JSON.parse(body.messages[1].content.find(({ type }) => type === 'text').text);

async function pursue(goal, replies, { device = 'web:app.html', files = {}, flags = [] } = {}) {
  const server = await modelServer('openai', ...replies);
  const cwd = project({ 'app.html': html('<p>Files</p><p onclick="this.textContent=\'Erased\'">Delete all</p>'), ...files });
  writeProfile(join(cwd, '.mirroir-mcp'), 'local', { provider: 'openai', model: 'vision', base_url: server.url });
  const run = (...args) => mirroir([...args, '--device', device], { cwd, env: { PASSWORD: SECRET } });
  return { ...(await run('do', goal, '--model', 'local', ...flags)), cwd, run, requests: server.requests };
}

test('signs in past a malformed reply, a missed tap and a loop, and its scenario replays with no model', async () => {
  const replies = [
    plan,
    'I would tap something {',
    ...steps({ tap: { point: [0.5, 0.62] } }, { tap: 'Playground' }, 'home', { tap: 'Playground' }, 'home', {
      tap: 'Playground',
    }),
    plan,
    ...steps(
      { tap: 'Login' },
      { tap: 'Email' },
      { type: 'ada@example.com' },
      { tap: 'Password' },
      { type: '${PASSWORD}' },
      { tap: 'Sign In' },
    ),
    done('Welcome'),
  ];
  const flags = ['-o', 'login.yaml', '--trace', 'trace'];
  const { exit, stdout, stderr, cwd, run, requests } = await pursue('Sign in as ada@example.com with ${PASSWORD}', replies, {
    device: `web:${DEMO_PHONE}`,
    flags,
  });
  expect([exit, requests.length], stderr).toEqual([0, replies.length]);
  expect(dataOf(requests[2]).problem).toMatch(/could not be used/);
  expect(dataOf(requests[4]).history.map(({ screenChanged }) => screenChanged)).toEqual([false, true]);
  expect(dataOf(requests[8]).problem).toMatch(/tried twice/);

  const traced = readdirSync(join(cwd, 'trace'));
  expect(traced).toHaveLength(3 * replies.length);
  const texts = ['login.yaml', 'login.compiled.json', ...traced.map((file) => `trace/${file}`)].map((file) =>
    readFileSync(join(cwd, file), 'latin1'),
  );
  expect([stdout, stderr, JSON.stringify(requests), ...texts].filter((text) => text.includes(SECRET))).toEqual([]);
  expect(parse(texts[0]).steps.flatMap(Object.values)).toEqual([
    'Login',
    'Email',
    'ada@example.com',
    'Password',
    '${PASSWORD}',
    'Sign In',
    'Welcome',
  ]);

  await run('test', 'login.yaml', '--json', 'run.json');
  expect(readJson(cwd, 'run.json').scenarios).toMatchObject([{ status: 'passed', mode: 'compiled', ocrCalls: 0 }]);
});

test('a destructive step needs leave', async () => {
  const replies = [plan, ...steps({ tap: 'Delete all' }), done('Erased')];
  expect(await pursue('Tidy up', replies)).toMatchObject({
    exit: 1,
    stderr: expect.stringContaining('Stopped before tap "Delete all"'),
  });
  expect((await pursue('Tidy up', replies, { flags: ['--yes'] })).exit).toBe(0);
});

test('a claim of success is checked, a denied step is not offered, and steps are bounded', async () => {
  const files = { '.mirroir-mcp/permissions.json': '{ "deny": ["tap"] }' };
  const { exit, stderr, requests } = await pursue('Tidy up', [plan, ...steps({ tap: 'Files' }), done('Erased')], {
    files,
    flags: ['--max-steps', '2', '--timeout', '0.2'],
  });
  expect([exit, stderr]).toEqual([1, expect.stringContaining('not reached in 2 steps')]);
  expect(dataOf(requests[2]).problem).toContain('"tap" is not one of your steps');
  expect(dataOf(requests[3]).history[0].result).toContain('"Erased" is not on the screen');
});

test('time is bounded, also while a model hangs', async () => {
  expect(await pursue('Tidy up', [{ hang: true }], { flags: ['--max-time', '1'] })).toMatchObject({
    exit: 1,
    stderr: expect.stringContaining('not reached in 1 s'),
  });
});

test.each([
  ['tap: General', 'Email', undefined],
  ['tap: all', 'Email', /touches "Delete all"/],
  ['tap: [0.9, 0.41]', 'Email', /touches "Delete all"/],
  ['clear_state: Shop', 'Email', /cannot be undone/],
  [`type: ${SECRET}`, 'Password', undefined],
  [`type: ${SECRET}`, 'Comment', /secret/],
  [`open_url: https://example.com/?q=${SECRET}`, 'Password', /secret/],
  ['open_url: https://example.com/shop', '', undefined],
  ['open_url: https://example.org', '', /does not name that address/],
])('the risk of %s, after touching %j', (written, field, risk) => {
  const view = {
    lines: [
      { text: 'General', y: 0.2 },
      { text: 'Delete all', y: 0.4 },
    ],
  };
  const circumstances = { goal: 'Look at https://example.com/shop', view, field, holdsSecret: (text) => text.includes(SECRET) };
  expect(riskOf(scenarioOf([written]).steps[0], circumstances)).toEqual(risk && expect.stringMatching(risk));
});
