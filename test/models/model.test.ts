import { existsSync } from 'node:fs';
import fc from 'fast-check';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { Progress } from '../../src/core/progress.ts';
import { Model, openModel } from '../../src/models/model.ts';
import { objectIn } from '../../src/models/reply.ts';
import { modelServer, PROVIDERS } from '../rigs/model-server.ts';
import { modelContext } from './context.ts';

const KEY = 'sk-test-0123456789';
const picture = { width: 1080, height: 2400, channels: 3, data: new Uint8Array(1080 * 2400 * 3) };
const ask = (model, request = {}, progress = new Progress()) =>
  model.ask(progress, { system: 'Be brief', messages: [{ role: 'user', text: 'Why?' }], ...request });
const withPicture = { messages: [{ role: 'user', text: 'Why?', pictures: [picture] }] };

async function serve(provider, ...replies) {
  const server = await modelServer(provider, ...replies);
  const context = modelContext({ TEST_KEY: KEY });
  const model = new Model({ name: 'mine', provider, base_url: server.url, api_key_env: 'TEST_KEY' }, context);
  return { ...server, model, context };
}

describe.each(PROVIDERS)('%s', (provider) => {
  test('gets the prompt, the turns, a shrunk picture and the key, and no secret', async () => {
    const { model, requests, context } = await serve(provider, 'Because');
    context.secrets.add('hunter2');
    const messages = [...withPicture.messages, { role: 'assistant', text: 'What?' }, { role: 'user', text: 'Typed hunter2' }];
    expect(await ask(model, { messages })).toBe('Because');
    const [{ body, headers }] = requests;
    const sent = JSON.stringify(body);
    expect(sent).toMatch(/Be brief.*Why\?.*What\?.*Typed •••/);
    expect(headers['x-api-key'] ?? headers.authorization).toContain(KEY);
    const jpeg = Buffer.from(/\/9j\/[^"]+/.exec(sent)[0], 'base64');
    expect(await sharp(jpeg).metadata()).toMatchObject({ format: 'jpeg', width: 703 });
  });

  test.each([
    [400, 1],
    [401, 1],
    [429, 2],
    [529, 2],
  ])('HTTP %i is explained without the key, after %i tries', async (status, tries) => {
    const { model, requests } = await serve(provider, { status, message: `No good: ${KEY}` });
    await expect(ask(model)).rejects.toMatchObject({ code: 'setup', message: `mine: HTTP ${status}: No good: •••` });
    expect(requests).toHaveLength(tries);
  });

  test('a busy server is asked again, unless it wants a long wait', async () => {
    expect(await ask((await serve(provider, { status: 429, message: 'Slow down' }, 'Because')).model)).toBe('Because');
    const { model } = await serve(provider, { status: 429, message: 'Slow down', headers: { 'retry-after': '3600' } }, 'Because');
    await expect(ask(model)).rejects.toThrow('HTTP 429');
  });

  test('a server that never answers is given up on', async () => {
    const { model } = await serve(provider, { hang: true });
    await expect(ask(model, { timeoutMs: 100 })).rejects.toThrow('mine: no answer within 0.1 s');
  });

  test.each(['<html>', '{}', 'null'])('the malformed reply %s is refused', async (raw) => {
    await expect(ask((await serve(provider, { raw })).model)).rejects.toThrow("its reply is not in the provider's format");
  });

  test('a model without vision is asked again with text alone', async () => {
    const { model, requests } = await serve(provider, { status: 400, message: 'This model does not support images' }, 'Because');
    expect(await ask(model, withPicture)).toBe('Because');
    expect(JSON.stringify(requests[1].body)).not.toContain('/9j/');
  });

  test('a redirect is not followed', async () => {
    const other = await modelServer(provider, 'Because');
    const { model } = await serve(provider, { status: 307, headers: { location: other.url } });
    await expect(ask(model)).rejects.toThrow('redirect');
    expect(other.requests).toEqual([]);
  });
});

test("the token limit's other name is tried when the server asks for it", async () => {
  const { model, requests } = await serve('openai', { status: 400, message: "Use 'max_completion_tokens' instead" }, 'Because');
  await ask(model);
  expect(requests.map(({ body }) => [body.max_tokens, body.max_completion_tokens])).toEqual([
    [1024, undefined],
    [undefined, 1024],
  ]);
});

test.each([
  ['claude-sonnet-4-6', 'anthropic', (url) => ({ ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: KEY })],
  ['claude-haiku-4-5', 'anthropic', (url) => ({ ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: KEY })],
  ['gpt-4o', 'openai', (url) => ({ OPENAI_BASE_URL: `${url}/v1`, OPENAI_API_KEY: KEY })],
  ['ollama:llava:7b', 'ollama', (url) => ({ OLLAMA_HOST: new URL(url).host })],
])('the built-in %s asks for its model', async (name, provider, envFor) => {
  const { url, requests } = await modelServer(provider, 'Because');
  await ask(openModel(name, modelContext(envFor(url))));
  expect(requests[0].body.model).toBe(name.replace('ollama:', ''));
});

test("a profile's own server gets no key that the profile does not name", async () => {
  const { url, requests } = await modelServer('openai', 'Because');
  await ask(new Model({ name: 'local', provider: 'openai', base_url: url }, modelContext({ OPENAI_API_KEY: KEY })));
  expect(requests[0].headers.authorization).toBeUndefined();
});

describe('a command', () => {
  const ECHO = 'console.log(JSON.stringify({ args: process.argv.slice(1), stdin: fs.readFileSync(0, "utf8") }))';
  const program = (script, ...args) =>
    new Model({ name: 'cli', mode: 'command', command: process.execPath, args: ['-e', script, ...args] }, modelContext());
  const data = { label: '$& $(echo x) `echo x` ${PICTURE}' };

  test('gets the payload as one untouched argument, and pictures as files that are then removed', async () => {
    const { args, stdin } = JSON.parse(await ask(program(ECHO, '${PAYLOAD}', 'file=${PICTURE}'), { ...withPicture, data }));
    const payload = JSON.parse(args[0]);
    expect(payload).toMatchObject({ instructions: 'Be brief', ...data });
    expect([args[1], stdin]).toEqual([`file=${payload.screenshots[0]}`, '']);
    expect(existsSync(payload.screenshots[0])).toBe(false);
  });

  test('gets it on stdin otherwise', async () => {
    const { args, stdin } = JSON.parse(await ask(program(ECHO, 'file=${PICTURE}')));
    expect([args, JSON.parse(stdin).messages]).toEqual([[], [{ role: 'user', text: 'Why?' }]]);
  });

  test.each([
    ['console.error("not signed in"); process.exit(4)', {}, 'exited with 4: not signed in'],
    ['', {}, 'its answer is empty'],
    ['setInterval(() => {}, 1000)', { timeoutMs: 100 }, 'no answer within'],
    [ECHO, { data: { text: 'x'.repeat(140_000) } }, 'too long for an argument'],
  ])('that fails is explained (%#)', async (script, request, message) => {
    await expect(ask(program(`${script};`, '${PAYLOAD}'), request)).rejects.toThrow(message);
  });
});

test('the object in an answer is found whatever wraps it', () => {
  const prose = fc.constantFrom('', 'Sure:\n```json\n', 'I filled {name} in. ', '<think>{"a": 1}</think>');
  const object = fc.dictionary(fc.string(), fc.jsonValue());
  const finds = (before, data, after) =>
    void expect(objectIn(before + JSON.stringify(data) + after)).toEqual(JSON.parse(JSON.stringify(data)));
  fc.assert(fc.property(prose, object, fc.string(), finds), { seed: 1 });
  const noise = fc.string({ unit: fc.constantFrom(...'{}":\\a1 ') });
  fc.assert(
    fc.property(noise, (text) => ['object', 'undefined'].includes(typeof objectIn(text))),
    { seed: 1, numRuns: 1000 },
  );
  expect(objectIn('{"analysis": "cut", "fixes": [{"field": "x"}, {"fi')).toBeUndefined();
});
