/**
 * The host process. Native calls can block or end their process, so they run here, where the driver can
 * put a deadline on them. It also outlives a killed mirroir for long enough to let go of the mouse button.
 */
import os from 'node:os';
import { MirroirError, messageOf, toMirroirError } from '../../../core/errors.ts';
import type { HostMessage, HostRequest } from '../host-process.ts';
import { createService, type Service } from './service.ts';

const send = (message: HostMessage) => process.connected && process.send?.(message, undefined, undefined, () => {});

async function open(): Promise<Service> {
  const desktop = os.platform() === 'darwin' ? (await import('./mac.ts')).openMac() : (await import('./x11.ts')).openX11();
  return createService(desktop, (input) => send({ input }));
}

/** Anything thrown without a code while loading is a missing or broken native package. */
function explain(error: unknown): MirroirError {
  if (error instanceof MirroirError || !/cannot find|native|\.node\b|shared object/i.test(messageOf(error)))
    return toMirroirError(error);
  return new MirroirError('setup', `A native package does not load: ${messageOf(error).split('\n')[0]}`, {
    hint: 'Install mirroir with its optional packages (npm install --include=optional) and the libraries in docs/window.md.',
  });
}

let service: Promise<Service> | undefined;

process.on('message', async ({ id, method, args }: HostRequest) => {
  try {
    service ??= open();
    send({ id, value: await Reflect.apply((await service)[method], undefined, args) });
  } catch (error) {
    const { code, message, hint } = explain(error);
    send({ id, error: { code, message, hint } });
  }
});

for (const event of ['disconnect', 'SIGTERM', 'SIGHUP', 'SIGINT']) {
  process.once(event, async () => {
    try {
      (await service)?.close();
    } finally {
      process.exit();
    }
  });
}
