import { createHmac, randomBytes, timingSafeEqual } from 'node:crypto';
import { MirroirError } from '../../core/errors.ts';
import type { Progress } from '../../core/progress.ts';
import type { Link } from './link.ts';
import { type HidTarget, TOKEN_VARIABLE } from './options.ts';

/** A board that may be sent input. */
export interface Board {
  link: Link;
  /** The chip's serial number, or the address of a board that has no token. */
  id: string;
  /** Why it last started, such as `power-on` or `brownout`. */
  resetReason: string;
}

const refused = (message: string, hint: string) => new MirroirError('setup', message, { hint });

function trustingLine({ name, address, options }: HidTarget, trustAddress: string): string {
  const entry = { type: 'hid', address, ...options, token: undefined, trustAddress };
  return `${JSON.stringify(/^hid(:|$)/.test(name) ? 'iphone' : name)}: ${JSON.stringify(entry)}`;
}

/** Each side proves the token without sending it, the board first. Returns nothing for a caller that is no board. */
export async function admit(
  progress: Progress,
  link: Link,
  target: HidTarget,
  token: string | undefined,
): Promise<Board | undefined> {
  const [, resetReason] = /^hello ([\w-]{1,20})/.exec(await progress.race(link.greeting)) ?? [];
  if (!resetReason) return undefined;
  const where = `The board at ${link.address}`;
  const challenge = randomBytes(16).toString('hex');
  const reply = await link.ask(progress, `prove ${challenge}`);

  if (reply.startsWith('err unknown command')) {
    await link.send(progress, 'ping');
    if (link.address === target.options.trustAddress) return { link, id: link.address, resetReason };
    throw refused(
      `${where} answers, but its firmware has no token, so nothing was sent to the phone`,
      `Flash it with firmware/flash.sh or, if that address is your board's, trust it in targets.json: ${trustingLine(target, link.address)}`,
    );
  }

  const [, id, nonce, proof] = /^ok ([\da-f]{12}) ([\da-f]{32}) ([\da-f]{64})$/.exec(reply) ?? [];
  if (!id || !proof) return undefined;
  const hint = `Set ${TOKEN_VARIABLE} to the TOKEN in the board's secrets.h.`;
  if (!token) throw refused(`${where} has a token, and mirroir was given none`, hint);
  const proofOf = (side: string) => createHmac('sha256', token).update(`${side} ${challenge} ${id} ${nonce}`).digest();
  if (!timingSafeEqual(Buffer.from(proof, 'hex'), proofOf('board'))) throw refused(`${where} has another token`, hint);
  await link.send(progress, `auth ${proofOf('computer').toString('hex')}`);
  return { link, id, resetReason };
}
