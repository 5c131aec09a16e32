import { createHash, randomBytes } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { checked } from '../app/config-files.ts';
import type { Handsets } from '../app/handsets.ts';
import type { MarkedFrame } from '../app/inspector.ts';
import { isLocalRequest, isToken, listenOnLoopback } from '../app/loopback.ts';
import { jpegOf } from '../app/viewfinder.ts';
import { hasCode, MirroirError, toMirroirError } from '../core/errors.ts';
import { packageFile } from '../core/package-files.ts';
import { Progress } from '../core/progress.ts';
import { callsOf } from './calls.ts';
import { type CallName, REQUESTS, type Refusal } from './protocol.ts';
import { Studio, type StudioOptions } from './studio.ts';

const MOST_BODY_BYTES = 4 << 20;
const HEADERS = new Map([
  ['cache-control', 'no-store'],
  ['referrer-policy', 'same-origin'],
  ['x-content-type-options', 'nosniff'],
  ['cross-origin-resource-policy', 'same-origin'],
]);

export interface StudioServer {
  /** With the token. */
  url: string;
  marked(): MarkedFrame | undefined;
  close(): Promise<void>;
}

/** The page in one piece, and the policy that lets nothing else run in it or frame it. */
async function loadPage(): Promise<{ html: string; policy: string }> {
  const built = (name: string) => readFile(packageFile(`dist/studio/page/${name}`), 'utf8');
  const [script, style] = await Promise.all([built('main.js'), built('main.css')]);
  const hash = (text: string) => `'sha256-${createHash('sha256').update(text).digest('base64')}'`;
  const head =
    '<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1"><link rel="icon" href="data:,">';
  return {
    html: `<!doctype html><html lang="en">${head}<title>mirroir studio</title><style>${style}</style><body><script>${script}</script></html>`,
    policy: `default-src 'none'; connect-src 'self'; img-src 'self' data:; style-src ${hash(style)}; script-src ${hash(script)}; frame-ancestors 'none'; base-uri 'none'; form-action 'none'`,
  };
}

async function bodyOf(request: IncomingMessage): Promise<unknown> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of request) {
    size += chunk.length;
    if (size <= MOST_BODY_BYTES) chunks.push(chunk);
  }
  if (size > MOST_BODY_BYTES) throw new MirroirError('bad_input', 'The request is over the limit of 4 MiB');
  try {
    return JSON.parse(Buffer.concat(chunks).toString());
  } catch {
    // The parser's own words would quote the text.
    throw new MirroirError('bad_input', 'The request is not JSON');
  }
}

function answer(response: ServerResponse, status: number, type: string, body: string | Buffer, headers = {}): void {
  response.writeHead(status, { 'content-type': type, 'content-length': Buffer.byteLength(body), ...headers }).end(body);
}

const refuse = (response: ServerResponse, status: number, why: string) => answer(response, status, 'text/plain', `${why}\n`);

/** Serves the studio's page on loopback, to whoever has the address that it gives. Port 0 takes a free one. */
export async function serveStudio(
  outer: Progress,
  handsets: Handsets,
  options: StudioOptions & { port: number },
): Promise<StudioServer> {
  const closing = new AbortController();
  const { clock } = outer;
  const studio = new Studio(new Progress({ clock, signal: closing.signal }), handsets, options);
  const calls = callsOf(studio);
  const token = randomBytes(24).toString('base64url');
  const { html, policy } = await loadPage();

  async function handle(request: IncomingMessage, response: ServerResponse, progress: Progress): Promise<void> {
    response.setHeaders(HEADERS);
    if (!isLocalRequest(request)) return refuse(response, 403, 'The Host or Origin is not this server.');
    const url = URL.parse(request.url ?? '', 'http://127.0.0.1');
    const query = (name: string) => url?.searchParams.get(name) ?? '';
    if (!url || !isToken(query('token'), token)) return refuse(response, 401, 'Open the whole address that mirroir printed.');
    const name = url.pathname.slice(1);

    if (request.method === 'POST' && Object.hasOwn(REQUESTS, name)) {
      const call = calls[name as CallName] as (request: unknown, progress: Progress) => unknown;
      const result = await call(checked(REQUESTS[name as CallName], await bodyOf(request), name), progress);
      return answer(response, 200, 'application/json', JSON.stringify(result ?? null));
    }
    if (request.method !== 'GET') return refuse(response, 404, 'There is no such call.');
    if (name === '') return answer(response, 200, 'text/html; charset=utf-8', html, { 'content-security-policy': policy });
    if (name === 'news') return studio.join(response);
    if (name === 'frame') {
      const { viewfinder } = await studio.desk(progress, query('device') || undefined);
      const shot = await viewfinder.next(progress, query('seen'));
      if (!shot) return void response.writeHead(204).end();
      const { id, frame } = shot;
      return answer(response, 200, 'image/jpeg', await jpegOf(shot, Number(query('width'))), {
        'x-frame': `${id} ${frame.width} ${frame.height}`,
      });
    }
    const { frozen, pictures } = studio;
    const jpeg = name === 'picture' && (frozen?.shown.picture === query('id') ? frozen.jpeg : await pictures.get(query('id')));
    return jpeg ? answer(response, 200, 'image/jpeg', jpeg) : refuse(response, 404, 'There is no such page or picture.');
  }

  const server = createServer((request, response) => {
    const gone = new AbortController();
    response.once('close', () => response.writableEnded || gone.abort(new MirroirError('interrupted', 'The page has gone')));
    handle(request, response, new Progress({ clock, signal: gone.signal })).catch((cause: unknown) => {
      if (response.headersSent || gone.signal.aborted) return void response.destroy();
      const error = toMirroirError(cause);
      const { secrets, notify } = handsets.workspace;
      if (hasCode(error, 'internal')) notify(`warning: a request failed: ${error.message}`);
      const refusal: Refusal = { code: error.code, ...secrets.maskAll({ message: error.message, hint: error.hint }) };
      answer(response, error.exitCode === 2 ? 400 : 503, 'application/json', JSON.stringify(refusal));
    });
  });
  return {
    url: `${await listenOnLoopback(server, options.port)}/?token=${token}`,
    marked: () => studio.frozen?.frame,
    async close() {
      server.close();
      server.closeAllConnections();
      await studio.close();
      closing.abort(new MirroirError('interrupted', 'The studio was closed'));
    },
  };
}
