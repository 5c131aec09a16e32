import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { text as bodyOf } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { stringify } from 'yaml';

/** Each provider's path, the requests that it refuses, and its bodies for an answer and for an error. */
const WIRES = {
  anthropic: {
    path: '/v1/messages',
    accepts: (body, headers) => body.max_tokens > 0 && headers['anthropic-version'] && body.temperature === undefined,
    answer: (text) => ({
      id: 'msg_1',
      type: 'message',
      role: 'assistant',
      content: [
        { type: 'thinking', thinking: 'Hmm {', signature: 's' },
        { type: 'text', text },
      ],
      stop_reason: 'end_turn',
      usage: { input_tokens: 1, output_tokens: 1 },
    }),
    error: (message) => ({ type: 'error', error: { type: 'invalid_request_error', message }, request_id: 'req_1' }),
  },
  openai: {
    path: '/v1/chat/completions',
    accepts: (body) => body.messages[0].role === 'system',
    answer: (content) => ({ choices: [{ index: 0, message: { role: 'assistant', content }, finish_reason: 'stop' }] }),
    error: (message) => ({ error: { message, type: 'invalid_request_error', param: null, code: null } }),
  },
  ollama: {
    path: '/api/chat',
    accepts: (body) => body.stream === false,
    answer: (content) => ({ message: { role: 'assistant', content }, done: true, done_reason: 'stop' }),
    error: (error) => ({ error }),
  },
};

export const PROVIDERS = Object.keys(WIRES);

/**
 * A provider on loopback, until the test ends. Each request takes the next of `replies`, and the last is repeated:
 * the answer's text, `{ status, message, headers }`, `{ raw }`, or `{ hang: true }`.
 */
export async function modelServer(provider, ...replies) {
  const wire = WIRES[provider];
  const requests = [];
  const server = createServer(async (request, response) => {
    const body = JSON.parse(await bodyOf(request));
    const valid = request.url === wire.path && body.model && wire.accepts(body, request.headers);
    const reply = valid ? (replies[requests.length] ?? replies.at(-1)) : { status: 404, message: 'not a valid request' };
    requests.push({ headers: request.headers, body });
    if (reply.hang) return;
    response.writeHead(reply.status ?? 200, { 'content-type': 'application/json', 'retry-after': '0', ...reply.headers });
    response.end(reply.raw ?? JSON.stringify(reply.status ? wire.error(reply.message) : wire.answer(reply)));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, requests };
}

/** `folder` is a `.mirroir-mcp`. */
export function writeProfile(folder, name, profile) {
  mkdirSync(join(folder, 'agents'), { recursive: true });
  writeFileSync(join(folder, 'agents', `${name}.yaml`), typeof profile === 'string' ? profile : stringify(profile));
}
