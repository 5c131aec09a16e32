import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { adviceIn } from '../../src/diagnosis/advice.ts';
import { mirroir } from '../rigs/cli.ts';
import { scratch } from '../rigs/context.ts';
import { modelServer, writeProfile } from '../rigs/model-server.ts';

const SECRET = 'tangerine-4471';
const PAGE = `<meta name=viewport content="width=device-width"><body style="margin:0;font:24px Inter,sans-serif">
  <p style="position:fixed;top:200px;left:20px;margin:0">${SECRET}</p>
  <p style="position:fixed;top:400px;left:20px">Preferences</p>`;
const ANSWER = {
  analysis: 'The row was renamed.',
  suggested_fixes: [{ field: 'label', was: 'Settings', should_be: 'Preferences' }],
  recompile: false,
  confidence: 'high',
};

function project(files, url) {
  const cwd = scratch();
  for (const [name, text] of Object.entries({ 'app.html': PAGE, ...files })) writeFileSync(join(cwd, name), text);
  if (url) writeProfile(join(cwd, '.mirroir-mcp'), 'mine', { provider: 'openai', base_url: url });
  return { cwd, run: (...args) => mirroir(['test', '--device', 'web:app.html', ...args], { cwd, env: { TOKEN: SECRET } }) };
}

/** Whether the middle of the line where the page shows its secret is black. */
async function isBlackedOut(jpeg) {
  const strip = await sharp(jpeg).resize(390).extract({ left: 30, top: 208, width: 130, height: 12 }).raw().toBuffer();
  return Math.max(...strip) < 50;
}

test('a model advises on a failure, reads a value, and sees no secret; its error is a warning', async () => {
  const replies = [
    '{"row": "Preferences"}',
    `\`\`\`json\n${JSON.stringify(ANSWER)}\n\`\`\``,
    { status: 401, message: 'Bad key' },
  ];
  const { url, requests } = await modelServer('openai', ...replies);
  const failing = 'secrets: [TOKEN]\nsteps:\n  - tap: { text: Settings, timeout: 0.1 }\n';
  const reading = 'steps:\n  - remember: the name of the row\n  - assert_visible: "{row}"\n';
  const { cwd, run } = project({ 'a.yaml': reading, 'b.yaml': failing, 'c.yaml': failing }, url);
  const flags = ['--agent', 'mine', '--model', 'mine', '--json', 'run.json', '--html', 'run.html'];
  const { exit, stdout, stderr } = await run('a.yaml', 'b.yaml', 'c.yaml', ...flags);

  const [read, advised, refused] = JSON.parse(readFileSync(join(cwd, 'run.json'), 'utf8')).scenarios;
  expect(exit).toBe(1);
  expect(read).toMatchObject({
    status: 'passed',
    steps: [{ data: { row: 'Preferences' } }, { title: 'assert_visible "Preferences"' }],
  });
  expect(advised.diagnosis.advice).toMatchObject({ model: 'mine', recompile: false, confidence: 'high' });
  expect(stdout).toMatch(/The row was renamed.\s+Change label: Settings → Preferences\s+Compiling again will not help/);
  expect(refused).toMatchObject({ status: 'failed', diagnosis: { cause: advised.diagnosis.cause } });
  expect(stderr).toContain('warning: No advice from the model. mine: HTTP 401: Bad key');

  const [, { text }] = requests[1].body.messages[1].content;
  expect(JSON.parse(text).failedSteps).toMatchObject([
    { stepIndex: 0, stepType: 'tap', label: 'Settings', actualText: expect.arrayContaining(['Preferences']) },
  ]);
  const everything = [JSON.stringify(requests), readFileSync(join(cwd, 'run.html'), 'utf8'), stdout].join('\n');
  expect(everything).not.toContain('tangerine');
  const pictures = [...everything.matchAll(/data:image\/\w+;base64,([\w+/=]+)/g)].map(([, data]) => Buffer.from(data, 'base64'));
  expect(pictures.length).toBeGreaterThan(requests.length);
  for (const picture of pictures) expect(await isBlackedOut(picture)).toBe(true);
});

test('the word after --agent is a scenario unless it is a model', async () => {
  const { run } = project({ 'a.yaml': 'steps: [home]' });
  for (const word of ['a.yaml', 'a']) expect((await run('--dry-run', '--agent', word)).stdout).toContain('1 scenario checked');
  expect(await run('a.yaml', '--agent', 'gpt4o')).toMatchObject({
    exit: 2,
    stderr: expect.stringContaining('Did you mean "gpt-4o"?'),
  });
});

test.each([
  ['Just prose.', { analysis: 'Just prose.', fixes: [], confidence: 'low' }],
  [
    '{"analysis": "A", "suggested_fixes": 3, "confidence": 0.9, "recompile": "yes"}',
    { analysis: 'A', fixes: [], confidence: 'low' },
  ],
  [
    '{"analysis": "A", "suggested_fixes": [null, {"field": "timeout", "should_be": 30}]}',
    { analysis: 'A', confidence: 'low', fixes: [{ field: 'timeout', was: '', shouldBe: '30' }] },
  ],
])('the answer %s is still of use', (answer, advice) => {
  expect(adviceIn(answer, 'mine')).toEqual({ model: 'mine', ...advice });
});
