import { createHash, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import type { IncomingMessage, Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { MirroirError, messageOf } from '../core/errors.ts';

/** Listens on 127.0.0.1 alone, and gives the origin. Port 0 takes a free one. */
export async function listenOnLoopback(server: Server, port: number): Promise<string> {
  try {
    await once(server.listen(port, '127.0.0.1'), 'listening');
  } catch (cause) {
    throw new MirroirError('setup', `Cannot listen on port ${port}: ${messageOf(cause)}`, {
      cause,
      hint: 'Choose another port.',
    });
  }
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** False for a request that another site's page made, or that came by a DNS name pointed at this computer. */
export function isLocalRequest({ headers: { host = '', origin }, socket }: IncomingMessage): boolean {
  const hosts = ['127.0.0.1', 'localhost'].map((name) => `${name}:${socket.localPort}`);
  return hosts.includes(host.toLowerCase()) && (origin === undefined || hosts.some((each) => origin === `http://${each}`));
}

/** Compares in a time that says nothing of the token. */
export function isToken(given: string, token: string): boolean {
  const digest = (text: string) => createHash('sha256').update(text).digest();
  return timingSafeEqual(digest(given), digest(token));
}
