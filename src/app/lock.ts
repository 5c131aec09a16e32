import { createHash } from 'node:crypto';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { MirroirError, messageOf } from '../core/errors.ts';
import type { Progress } from '../core/progress.ts';
import type { Workspace } from './workspace.ts';

/** The lock of a killed process goes stale after this long, so waiting a little longer outlasts it. */
const STALE_MS = 10_000;
const WAIT_MS = STALE_MS + 2000;

/** Keeps other mirroir processes on this computer off one phone, until the returned function is called. */
export async function lockDevice(
  progress: Progress,
  workspace: Workspace,
  id: string,
  name: string,
): Promise<() => Promise<void>> {
  const { lock } = await import('proper-lockfile');
  const path = join(tmpdir(), `mirroir-device-${createHash('sha256').update(id).digest('hex').slice(0, 16)}`);
  const onCompromised = () => workspace.notify(`warning: lost the lock on ${name}, so another mirroir could drive it now`);
  const deadline = progress.now() + WAIT_MS;
  for (let tries = 0; ; tries++) {
    try {
      return await lock(path, { realpath: false, stale: STALE_MS, onCompromised });
    } catch (cause) {
      if (Reflect.get(Object(cause), 'code') !== 'ELOCKED')
        throw new MirroirError('setup', `Cannot lock ${name}: ${messageOf(cause)}`, { cause });
      if (progress.now() >= deadline) {
        throw new MirroirError('setup', `${name} is in use by another mirroir`, {
          hint: 'Wait for it to finish, or stop it. An MCP server or the studio counts too.',
        });
      }
      if (!tries) workspace.notify(`Waiting for ${name}, which another mirroir is using`);
      await progress.sleep(200);
    }
  }
}
