import { rename, rm, writeFile } from 'node:fs/promises';
import { basename } from 'node:path';
import type { DriverContext } from '../../core/driver.ts';
import { MirroirError } from '../../core/errors.ts';
import { findProgram, runProgram } from '../../core/programs.ts';
import type { Progress } from '../../core/progress.ts';
import { discard, pullFile, tempFile } from './files.ts';
import { broken } from './link.ts';
import type { Phone } from './phone.ts';
import { sh } from './quote.ts';

const FINISH_MS = 20_000;

/** One run of `screenrecord`, which before Android 14 stops by itself after three minutes. */
async function startPart(progress: Progress, phone: Phone, flags: string) {
  const file = tempFile(phone, '.mp4');
  return phone.link.watch(progress, 'Starting screenrecord', FINISH_MS, async (scope) => {
    const channel = await phone.link.spawn(scope, `echo $$; exec screenrecord ${flags} ${sh`${file}`}`);
    const said = { stdout: '', stderr: '' };
    await scope.race(
      new Promise<void>((resolve, reject) =>
        channel.listen(
          (stream, data) => {
            said[stream] += data;
            if (said.stdout.includes('\n')) resolve();
          },
          () => reject(broken()),
        ),
      ),
    );
    return { file, channel, said, pid: Number.parseInt(said.stdout, 10) };
  });
}

/** Makes one file of the parts, or without ffmpeg leaves the later ones beside it. */
async function join(progress: Progress, parts: string[], file: string, context: DriverContext): Promise<void> {
  const ffmpeg = parts.length > 1 && findProgram(['ffmpeg'], context.env);
  if (ffmpeg) {
    const list = `${file}.parts`;
    await writeFile(list, parts.map((part) => sh`file ${`./${basename(part)}`}\n`).join(''));
    const args = [
      '-v',
      'error',
      '-y',
      '-f',
      'concat',
      '-safe',
      '0',
      '-i',
      `file:${list}`,
      '-c',
      'copy',
      '-f',
      'mp4',
      `file:${file}`,
    ];
    const { exitCode } = await runProgram(progress, ffmpeg, args, { timeoutMs: 120_000 }).finally(() => rm(list));
    if (exitCode === 0) return void (await Promise.all(parts.map((part) => rm(part))));
  }
  await rename(parts[0]!, file);
  if (parts.length > 1) context.notify(`The video goes on in ${parts.slice(1).join(', ')}; ffmpeg would join the parts.`);
}

export async function recordVideo(progress: Progress, phone: Phone, file: string, context: DriverContext) {
  const { link } = phone;
  const help = await link.read(progress, 'screenrecord', 'screenrecord --help 2>&1');
  if (!help.includes('--time-limit'))
    throw new MirroirError('unsupported', 'This phone has no screenrecord', { hint: 'Run without --video.' });
  const flags = `--bit-rate 4000000${/Set to 0/.test(help) ? ' --time-limit 0' : ''}`;
  let part = await startPart(progress, phone, flags);
  const files = [part.file];
  let stopping = false;
  let starting: Promise<unknown> = Promise.resolve();
  const carryOn = async () => {
    while ((await part.channel.ended) === 0 && !stopping) {
      starting = startPart(progress.detached(), phone, flags).then((next) => {
        part = next;
        files.push(next.file);
      });
      await starting;
    }
  };
  // A failure to go on shows when the recording is stopped.
  carryOn().catch(() => {});

  return async (later: Progress): Promise<void> => {
    stopping = true;
    try {
      await later.race(starting);
      // A signal that comes before screenrecord has opened its file would kill it with nothing written.
      const opened = sh`for i in 1 2 3 4 5 6 7 8 9 10; do [ -e ${part.file} ] && break; sleep 0.2; done`;
      if (part.channel.isOpen) await link.run(later, 'Stopping screenrecord', `${opened}; kill -INT ${part.pid}`);
      const exitCode = await link.watch(later, 'screenrecord', FINISH_MS, (scope) => scope.race(part.channel.ended));
      const whole = exitCode === 0 ? files : files.slice(0, -1);
      if (whole.length === 0)
        throw new MirroirError(
          'device_error',
          `The phone recorded no video: ${part.said.stderr.trim() || 'screenrecord was cut off'}`,
          {
            hint: 'Check that `adb shell screenrecord /sdcard/test.mp4` works on it.',
          },
        );
      const pulled = whole.map((_, i) => `${file.replace(/\.mp4$/, '')}.part${i + 1}.mp4`);
      for (const [i, remote] of whole.entries()) await pullFile(later, phone, remote, pulled[i]!);
      await join(later, pulled, file, context);
    } finally {
      part.channel.destroy();
      await discard(later, phone, ...files);
    }
  };
}
