import { once } from 'node:events';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { quote } from '../../../src/drivers/android/quote.ts';
import { SHELL } from './services.ts';

/** Sends its name and arguments to the rig, and runs the shell text that comes back. */
const shim = (port) => `#!/bin/bash
exec 9<>/dev/tcp/127.0.0.1/${port}
printf '%s\\0' "$#" "\${0##*/}" "$@" >&9
IFS= read -r -d '' answer <&9 || exit 1
eval "$answer"
`;

/** A tool's answer that is more than text on stdout. */
export const fails = (text, code = 1) => ({ script: `printf '%s\\n' ${quote(text)} >&2; exit ${code}` });

/**
 * Puts a program in `bin` for each of `tools`, so that the real shell does all the parsing and quoting.
 * A tool takes the arguments and returns its output, or `{ script }` to run in its place; `onSocket` then gets what fd 9 reads.
 */
export async function installShims(bin, tools, calls) {
  const sockets = new Set();
  const server = createServer({ noDelay: true }, (socket) => {
    let text = '';
    sockets.add(socket);
    socket
      .setEncoding('utf8')
      .on('error', () => {})
      .on('close', () => sockets.delete(socket));
    socket.on('data', async (chunk) => {
      text += chunk;
      const [count, name, ...args] = text.split('\0').slice(0, -1);
      if (name === undefined || args.length < Number(count)) return;
      calls.push([name, ...args]);
      const answer = await (async () => tools[name](args))().catch((error) => fails(`The rig failed: ${error.stack}`));
      socket.write(`${answer?.script ?? (answer ? `printf '%s\\n' ${quote(answer)}` : ':')}\0`);
      answer?.onSocket?.(socket);
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  mkdirSync(bin, { recursive: true });
  writeFileSync(join(bin, 'shim'), shim(server.address().port), { mode: 0o755 });
  for (const name of Object.keys(tools)) symlinkSync('shim', join(bin, name));
  symlinkSync(SHELL, join(bin, 'sh'));
  return () => {
    for (const socket of sockets) socket.destroy();
    server.close();
  };
}
