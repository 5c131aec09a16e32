import { chmodSync, readFileSync, statSync } from 'node:fs';
import { request } from 'node:http';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { serveHttp } from '../../src/mcp/http.ts';
import { startAgent } from '../rigs/agent.ts';

const HELLO = {
  jsonrpc: '2.0',
  id: 1,
  method: 'initialize',
  params: { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'test', version: '1' } },
};

let agent;
let server;
const tokenOf = ({ tokenFile }) => readFileSync(tokenFile, 'utf8').trim();

beforeAll(async () => {
  agent = await startAgent();
  server = await serveHttp(agent.workspace, agent.makeServer, 0);
});
afterAll(() => Promise.all([server.close(), agent.close()]));

function post(headers = {}, body = JSON.stringify(HELLO)) {
  const all = {
    authorization: `Bearer ${tokenOf(server)}`,
    'content-type': 'application/json',
    accept: 'application/json, text/event-stream',
    ...headers,
  };
  return new Promise((resolve, reject) => {
    request(server.url, { method: 'POST', headers: all }, (response) => resolve(response.resume()))
      .on('error', reject)
      .end(body);
  });
}

it.each([
  ['the token', () => ({}), 200],
  ['localhost', (port) => ({ host: `localhost:${port}`, origin: `http://localhost:${port}` }), 200],
  ['no token', () => ({ authorization: '' }), 401],
  ['another token', () => ({ authorization: `Bearer ${'a'.repeat(43)}` }), 401],
  ['another Host', (port) => ({ host: `other.example:${port}` }), 403],
  ['another Origin', () => ({ origin: 'https://other.example' }), 403],
  ['a page on another local port', () => ({ origin: 'http://localhost:1' }), 403],
  ['a page with no origin', () => ({ origin: 'null' }), 403],
  ['a session that has ended', () => ({ 'mcp-session-id': 'gone' }), 404],
])('answers %s', async (_, headers, status) => {
  expect((await post(headers(new URL(server.url).port))).statusCode).toBe(status);
});

it('refuses a body that is not JSON, and goes on', async () => {
  expect([(await post({}, '{')).statusCode, (await post()).statusCode]).toEqual([400, 200]);
});

it('drops the quietest of too many sessions', async () => {
  const open = async () => (await post()).headers['mcp-session-id'];
  const ping = async (id) => (await post({ 'mcp-session-id': id }, '{"jsonrpc":"2.0","id":2,"method":"ping"}')).statusCode;
  const [busy, quiet] = [await open(), await open()];
  for (let i = 0; i < 31; i++) await Promise.all([open(), ping(busy)]);
  expect([await ping(busy), await ping(quiet)]).toEqual([200, 404]);
});

it('says when its port is taken', async () => {
  const port = Number(new URL(server.url).port);
  await expect(serveHttp(agent.workspace, agent.makeServer, port)).rejects.toThrow(`Cannot listen on port ${port}`);
});

it('keeps its token from one start to the next, unless others could read it', async () => {
  const restart = async () => {
    const next = await serveHttp(agent.workspace, agent.makeServer, 0);
    onTestFinished(next.close);
    return tokenOf(next);
  };
  const first = tokenOf(server);
  expect(await restart()).toBe(first);
  chmodSync(server.tokenFile, 0o644);
  expect(await restart()).not.toBe(first);
  expect(statSync(server.tokenFile).mode & 0o777).toBe(0o600);
});
