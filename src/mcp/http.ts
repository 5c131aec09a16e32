import { randomBytes, randomUUID } from 'node:crypto';
import { readFileSync, statSync } from 'node:fs';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { join } from 'node:path';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { isLocalRequest, isToken, listenOnLoopback } from '../app/loopback.ts';
import type { Workspace } from '../app/workspace.ts';
import { messageOf } from '../core/errors.ts';
import { writeWhole } from '../core/files.ts';
import type { MakeServer } from './server.ts';

/** Clients seldom say that they have gone, so past this the one that was quiet longest is dropped. */
const MOST_SESSIONS = 32;

/** The token lasts, so that a client's set-up does too. One that others could have read is replaced. */
async function tokenIn(file: string, { notify }: Workspace): Promise<string> {
  const stats = statSync(file, { throwIfNoEntry: false });
  const kept = stats?.isFile() ? readFileSync(file, 'utf8').trim() : '';
  const isPrivate = process.platform === 'win32' || ((stats?.mode ?? 0) & 0o077) === 0;
  if (isPrivate && /^[\w-]{32,}$/.test(kept)) return kept;
  if (stats) notify(`warning: ${file} ${isPrivate ? 'held no usable token' : 'was open to other users'}, so it has a new token`);
  const token = randomBytes(32).toString('base64url');
  await writeWhole(file, `${token}\n`, { mode: 0o600 });
  return token;
}

function refuse(response: ServerResponse, status: number, message: string): void {
  response.writeHead(status, { 'content-type': 'application/json', ...(status === 401 && { 'www-authenticate': 'Bearer' }) });
  response.end(JSON.stringify({ jsonrpc: '2.0', id: null, error: { code: -32000, message } }));
}

export interface HttpServer {
  url: string;
  tokenFile: string;
  close(): Promise<void>;
}

/** Serves any number of clients on loopback. They share the devices. */
export async function serveHttp(workspace: Workspace, makeServer: MakeServer, port: number): Promise<HttpServer> {
  const tokenFile = join(workspace.homeDir, 'mcp-token');
  const token = await tokenIn(tokenFile, workspace);
  const sessions = new Map<string, StreamableHTTPServerTransport>();

  async function startSession(): Promise<StreamableHTTPServerTransport> {
    const transport = new StreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      async onsessioninitialized(id) {
        sessions.set(id, transport);
        if (sessions.size > MOST_SESSIONS) await sessions.values().next().value?.close();
      },
    });
    transport.onclose = () => sessions.delete(transport.sessionId ?? '');
    await makeServer().connect(transport);
    return transport;
  }

  async function handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (!isLocalRequest(request)) return refuse(response, 403, 'The Host or Origin is not this server');
    const [, given = ''] = /^Bearer +(\S+)$/i.exec(request.headers.authorization ?? '') ?? [];
    if (!isToken(given, token))
      return refuse(response, 401, 'Send "Authorization: Bearer" and the token in ~/.mirroir-mcp/mcp-token');
    if (request.url?.split('?')[0] !== '/mcp') return refuse(response, 404, 'The server is at /mcp');
    const id = request.headers['mcp-session-id']?.toString();
    const transport = id === undefined ? await startSession() : sessions.get(id);
    if (!transport) return refuse(response, 404, 'The session has ended');
    if (id !== undefined && sessions.delete(id)) sessions.set(id, transport);
    await transport.handleRequest(request, response);
  }

  const server = createServer((request, response) => {
    handle(request, response).catch((error: unknown) => {
      workspace.notify(`warning: a request failed: ${messageOf(error)}`);
      response.destroy();
    });
  });
  return {
    url: `${await listenOnLoopback(server, port)}/mcp`,
    tokenFile,
    async close() {
      server.close();
      await Promise.all([...sessions.values()].map((transport) => transport.close()));
      server.closeAllConnections();
    },
  };
}
