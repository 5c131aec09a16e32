import { Console } from 'node:console';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import type { Progress } from '../core/progress.ts';
import type { MakeServer } from './server.ts';

/** Serves one client until it closes stdin, or `progress` is aborted. */
export async function serveStdio(progress: Progress, makeServer: MakeServer): Promise<void> {
  // A library's stray line would break the protocol.
  globalThis.console = new Console(process.stderr);
  const server = makeServer();
  const ended = new Promise<void>((resolve) => {
    server.onclose = resolve;
    process.stdin.once('end', resolve).once('close', resolve);
    process.stdout.once('error', () => resolve());
  });
  await server.connect(new StdioServerTransport());
  await progress.race(ended).finally(() => server.close());
}
