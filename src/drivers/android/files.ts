import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createWriteStream } from 'node:fs';
import { mkdir, rename, rm, stat } from 'node:fs/promises';
import { basename, dirname, extname, posix } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type syncModule from '@devicefarmer/adbkit/dist/src/adb/sync.js';
import { MirroirError, messageOf } from '../../core/errors.ts';
import type { Progress } from '../../core/progress.ts';
import { broken } from './link.ts';
import { order, type Phone } from './phone.ts';
import { sh } from './quote.ts';
import { classOf } from './server.ts';

const TRANSFER_MS = 600_000;

type Sync = InstanceType<typeof syncModule.default>;

function transfer(progress: Progress, { link }: Phone, what: string, work: (sync: Sync) => Promise<unknown>): Promise<void> {
  return link.watch(progress, `The transfer to ${what}`, TRANSFER_MS, async (scope) => {
    const { default: module } = await import('@devicefarmer/adbkit/dist/src/adb/sync.js');
    const connection = await link.open(scope, 'sync:');
    try {
      await scope.race(work(new (classOf(module))(connection)));
    } catch (cause) {
      scope.signal.throwIfAborted();
      if (/Premature end|EPIPE|ECONNRESET/.test(messageOf(cause))) throw broken(cause);
      const hint = 'Check both paths. On the phone, adb may use /sdcard and /data/local/tmp.';
      throw new MirroirError('step_failed', `Cannot ${what}: ${messageOf(cause)}`, { cause, hint });
    } finally {
      connection.socket.destroy();
    }
  });
}

/** A name for a file of mirroir's own on the phone. */
export const tempFile = ({ tmp }: Phone, extension: string): string => `${tmp}/mirroir-${randomUUID()}${extension}`;

/** Deletes files of mirroir's own, even after an abort, and lets the error that matters through. */
export async function discard(progress: Progress, { link }: Phone, ...files: string[]): Promise<void> {
  const script = files.map((file) => sh`rm -f ${file}`).join('; ') || ':';
  await link.run(progress.detached(), 'Tidying up', script, 5000).catch((error) => progress.log(messageOf(error)));
}

export async function pushFile(progress: Progress, phone: Phone, local: string, remote: string): Promise<void> {
  if (!(await stat(local).catch(() => undefined))?.isFile())
    throw new MirroirError('bad_input', `There is no file ${local}`, { hint: 'Give the path of one file on this computer.' });
  const path = remote.endsWith('/') ? posix.join(remote, basename(local)) : remote;
  await transfer(progress, phone, `push ${local}`, (sync) =>
    // A failed transfer may report more than one error.
    once(
      sync.pushFile(local, path).on('error', () => {}),
      'end',
    ),
  );
}

export async function pullFile(progress: Progress, phone: Phone, remote: string, local: string): Promise<void> {
  const partial = `${local}.${randomUUID()}.part`;
  try {
    await transfer(progress, phone, `pull ${remote}`, async (sync) => {
      await mkdir(dirname(local), { recursive: true });
      // adbkit ends the stream before it reports a failure, so look first.
      const { size, mode } = await sync.stat(remote);
      if ((mode & 0o170000) === 0o040000) throw new Error('it is a folder');
      const source = sync.pull(remote).on('error', () => {});
      await pipeline(source, createWriteStream(partial));
      if ((mode & 0o170000) === 0o100000 && source.stats.bytesTransferred < size)
        throw new Error('the phone would not send all of it');
      await rename(partial, local);
    });
  } finally {
    await rm(partial, { force: true }).catch(() => {});
  }
}

export async function installApp(progress: Progress, phone: Phone, file: string): Promise<void> {
  if (extname(file).toLowerCase() !== '.apk')
    throw new MirroirError('bad_input', `${file} is not an APK`, {
      hint: 'Give one .apk file. `bundletool build-apks --mode=universal` makes one from an app bundle.',
    });
  const remote = tempFile(phone, '.apk');
  try {
    await pushFile(progress, phone, file, remote);
    await order(progress, phone, {
      what: `install ${basename(file)}`,
      script: sh`pm install -r -t ${remote}`,
      hint: 'If it is older than the installed app or signed with another key, uninstall that first. Some phones ask on their screen.',
      timeoutMs: TRANSFER_MS,
    });
  } finally {
    await discard(progress, phone, remote);
  }
}

export async function uiDump(progress: Progress, phone: Phone): Promise<string> {
  const file = tempFile(phone, '.xml');
  const script = sh`uiautomator dump ${file} >&2; cat ${file} 2>/dev/null; rm -f ${file}`;
  const { stdout, stderr } = await phone.link.run(progress, 'uiautomator', script);
  if (stdout.includes('<hierarchy')) return stdout.toString();
  throw new MirroirError(
    'device_error',
    `The phone gave no accessibility tree: ${stderr.trim().slice(0, 200) || 'uiautomator said nothing'}`,
    {
      hint: 'It needs a screen that holds still, and no Appium or other UI Automator session on the phone.',
    },
  );
}
