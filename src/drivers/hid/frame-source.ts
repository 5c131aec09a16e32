import { randomInt } from 'node:crypto';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { DriverContext } from '../../core/driver.ts';
import { MirroirError } from '../../core/errors.ts';
import { findProgram, runProgram } from '../../core/programs.ts';
import type { Progress } from '../../core/progress.ts';
import { type HidTarget, portOf, receiverNameOf } from './options.ts';

/** A program that writes JPEG frames. */
export interface FrameSource {
  name: string;
  program: string;
  args: string[];
  /** The descriptor that the frames come from. */
  fd: 1 | 3;
  /** A line of its log that means that the phone has stopped sending. */
  endOfMirror?: RegExp;
  /** What a person must do to get a picture. */
  instruction: string;
  /** The mend for a program that exits before its first frame. */
  mend(log: string): string;
}

export const INSTALL_UXPLAY =
  'Debian: apt-get install uxplay avahi-daemon gstreamer1.0-plugins-good gstreamer1.0-plugins-bad gstreamer1.0-libav. macOS: build it as github.com/FDH2/UxPlay describes.';
export const START_AVAHI = 'Start the Avahi daemon, through which phones find the receiver: systemctl enable --now avahi-daemon.';

/**
 * Must start with an element (1.70) and end with a sink (1.62). The colorimetry is JPEG's own, since jpegenc converts
 * none; from RGB it would make noise of the last columns, anew in each run. Standard output carries UxPlay's log.
 */
const SINK = 'videoconvert ! video/x-raw,format=I420,colorimetry=1:4:0:0 ! jpegenc quality=90 ! fdsink fd=3';

/** Which of these UxPlay logs depends on its version. One that is logged for another reason costs only a nudge of the pointer. */
const END_OF_MIRROR = /tcp socket (is|was) closed|mirror->running is no longer true|lost connection with client|may be offline/;

/** Versions count in hundredths: 162 is 1.62. */
const OLDEST_VERSION = 162;
export const PIN_VERSION = 167;

export async function findUxplay(progress: Progress, { env }: DriverContext): Promise<{ program: string; version: number }> {
  const program = findProgram(['uxplay'], env);
  if (!program) throw new MirroirError('setup', 'UxPlay is not installed', { hint: INSTALL_UXPLAY });
  const { stdout } = await runProgram(progress, program, ['-v'], { timeoutMs: 10_000, env });
  const [, major = '0', minor = '0'] = /version (\d+)\.(\d+)/.exec(stdout) ?? [];
  const version = Number(major) * 100 + Number(minor);
  if (version >= OLDEST_VERSION) return { program, version };
  throw new MirroirError('setup', `${program} is not UxPlay 1.62 or later`, { hint: INSTALL_UXPLAY });
}

async function uxplaySource(progress: Progress, target: HidTarget, context: DriverContext): Promise<FrameSource> {
  const { program, version } = await findUxplay(progress, context);
  const name = receiverNameOf(target);
  const pin = version >= PIN_VERSION ? String(randomInt(1000, 10_000)) : undefined;
  const args = ['-n', name, '-nh', '-a', '-reset', '0', '-vs', SINK];
  if (version >= 164) args.push('-vsync', 'no');
  if (pin) args.push('-pin', pin);
  if (version > PIN_VERSION) {
    // Without a register, UxPlay believes any device that claims to have entered the PIN before.
    const folder = join(context.homeDir, 'hid');
    await mkdir(folder, { recursive: true });
    args.push('-reg', join(folder, `uxplay-${portOf(target)}.register`));
  }
  // Into a pipe, UxPlay's log would otherwise come only when a buffer fills.
  const stdbuf = findProgram(['stdbuf'], context.env);
  return {
    name: 'UxPlay',
    program: stdbuf ?? program,
    args: stdbuf ? ['-oL', program, ...args] : args,
    fd: 3,
    endOfMirror: END_OF_MIRROR,
    instruction: `On the iPhone, open Control Center > Screen Mirroring and choose "${name}".${pin ? ` The PIN is ${pin}.` : ''}`,
    mend: (log) => (/dns-?sd/i.test(log) ? START_AVAHI : INSTALL_UXPLAY),
  };
}

export function commandSource([name = '', ...args]: string[], { env }: DriverContext): FrameSource {
  const program = findProgram([name], env);
  const mend = 'Check the "frames" command in targets.json: it must keep writing JPEG files to standard output.';
  if (!program) throw new MirroirError('setup', `Cannot find the program "${name}"`, { hint: mend });
  return { name, program, args, fd: 1, instruction: `Check that the phone's picture reaches ${name}.`, mend: () => mend };
}

export const frameSourceOf = async (progress: Progress, target: HidTarget, context: DriverContext): Promise<FrameSource> =>
  target.options.frames ? commandSource(target.options.frames, context) : uxplaySource(progress, target, context);
