import type { Check, CheckResult } from '../../core/checks.ts';
import type { DriverContext } from '../../core/driver.ts';
import { MirroirError } from '../../core/errors.ts';
import { findProgram, runProgram } from '../../core/programs.ts';
import type { Progress } from '../../core/progress.ts';
import { commandSource, findUxplay, INSTALL_UXPLAY, PIN_VERSION, START_AVAHI } from './frame-source.ts';
import { BoardListener } from './listener.ts';
import type { HidTarget } from './options.ts';

type Context = DriverContext & { targets: HidTarget[] };
type Look = (progress: Progress, target: HidTarget, context: Context) => Promise<CheckResult>;

const WORST_FIRST = ['fail', 'warn', 'pass', 'skip'];
const ELEMENTS = ['h264parse', 'avdec_h264', 'videoconvert', 'jpegenc', 'fdsink'];
const BOARD_SECONDS = 5;
const NO_UXPLAY: CheckResult = { status: 'skip', message: 'UxPlay is not used' };

function failureOf(error: unknown): CheckResult {
  if (!(error instanceof MirroirError) || error.code === 'interrupted') throw error;
  return { status: 'fail', message: error.message, hint: error.hint ?? 'See docs/hid.md.' };
}

/** Looks at each hid target, and reports the worst. */
const check = (id: string, look: Look): Check<Context> => ({
  id,
  async run(progress, context) {
    const results: CheckResult[] = [];
    for (const target of context.targets) results.push(await look(progress, target, context).catch(failureOf));
    results.sort((a, b) => WORST_FIRST.indexOf(a.status) - WORST_FIRST.indexOf(b.status));
    return results[0] ?? { status: 'skip', message: 'No hid device is named in targets.json or by --device' };
  },
});

const board: Look = async (progress, target, context) => {
  const listener = await BoardListener.open(
    progress,
    { ...target, options: { waitSeconds: BOARD_SECONDS, ...target.options } },
    context,
  );
  try {
    const { link, resetReason } = await listener.board(progress);
    const message = `The board at ${link.address} answers`;
    if (!['brownout', 'watchdog', 'crash'].includes(resetReason)) return { status: 'pass', message };
    const hint = resetReason === 'brownout' ? 'Give it a powered hub.' : 'Flash it again with firmware/flash.sh.';
    return { status: 'warn', message: `${message}, but last restarted after a ${resetReason}`, hint };
  } finally {
    await listener.close();
  }
};

const frames: Look = async (progress, { options }, context) => {
  if (options.frames) return { status: 'pass', message: `Frames come from ${commandSource(options.frames, context).program}` };
  const { version } = await findUxplay(progress, context);
  const message = `UxPlay ${(version / 100).toFixed(2)}`;
  if (version >= PIN_VERSION) return { status: 'pass', message };
  return {
    status: 'warn',
    message: `${message} has no PIN, so any device on the network can mirror to it`,
    hint: 'Install UxPlay 1.68 or later, or keep to a network that you trust.',
  };
};

const gstreamer: Look = async (progress, { options }, { env }) => {
  if (options.frames) return NO_UXPLAY;
  const inspect = findProgram(['gst-inspect-1.0'], env);
  if (!inspect) return { status: 'skip', message: 'gst-inspect-1.0 is not installed, so the plugins were not checked' };
  const missing: string[] = [];
  for (const element of ELEMENTS)
    if ((await runProgram(progress, inspect, ['--exists', element], { timeoutMs: 30_000, env })).exitCode) missing.push(element);
  if (missing.length) return { status: 'fail', message: `GStreamer lacks ${missing.join(', ')}`, hint: INSTALL_UXPLAY };
  return { status: 'pass', message: 'GStreamer can decode H.264 and write JPEG' };
};

const avahi: Look = async (progress, { options }, { env }) => {
  if (options.frames) return NO_UXPLAY;
  if (process.platform !== 'linux') return { status: 'skip', message: 'Only Linux needs Avahi' };
  const daemon = findProgram(['avahi-daemon', '/usr/sbin/avahi-daemon'], env);
  if (!daemon) return { status: 'fail', message: 'Avahi is not installed, so no phone can find UxPlay', hint: INSTALL_UXPLAY };
  const { exitCode } = await runProgram(progress, daemon, ['--check'], { timeoutMs: 5000, env });
  if (exitCode) return { status: 'fail', message: 'Avahi is not running, so no phone can find UxPlay', hint: START_AVAHI };
  return { status: 'pass', message: 'Avahi is running' };
};

export const checks = [
  check('hid-board', board),
  check('hid-frames', frames),
  check('hid-gstreamer', gstreamer),
  check('hid-avahi', avahi),
];
