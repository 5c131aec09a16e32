import { MirroirError } from '../../core/errors.ts';
import type { Progress } from '../../core/progress.ts';
import { type Link, saidBy } from './link.ts';

/** A connected phone, and what does not change about it. */
export interface Phone {
  link: Link;
  /** The API level: 31 is Android 12. */
  sdk: number;
  /** A folder that the shell may write in. */
  tmp: string;
  emulator: boolean;
  /** The maker's serial number, which is the same over USB and Wi-Fi. */
  serialNumber: string;
}

export async function meet(progress: Progress, link: Link): Promise<Phone> {
  const props = ['ro.build.version.sdk', 'ro.serialno', 'ro.kernel.qemu', 'ro.boot.qemu'].map((name) => `getprop ${name}`);
  const script = ['echo "${TMPDIR:-/data/local/tmp}"', ...props].join('; ');
  const [tmp = '', sdk, serialNumber = '', ...qemu] = (await link.read(progress, 'Reading properties', script)).split('\n');
  return { link, sdk: Number(sdk), tmp, emulator: qemu.includes('1'), serialNumber };
}

/** Android's tools often print a complaint and still exit with 0. */
const COMPLAINT = /^(?:Error\b|Failure\b|Failed\b|Exception\b|Security ?[Ee]xception|java\.\S+|Unknown command|Usage:).*/m;

const gistOf = (said: string) =>
  said
    .split('\n')
    .filter((line) => line.trim() && !/^\s+at |^Starting: /.test(line))
    .slice(0, 3)
    .join(' ')
    .slice(0, 400);

export interface Order {
  /** Completes "Cannot …". */
  what: string;
  script: string;
  hint?: string;
  timeoutMs?: number;
}

/** Runs a command that changes something, and fails the step with the phone's own words if it refuses. */
export async function order(progress: Progress, { link }: Phone, { what, script, hint, timeoutMs }: Order): Promise<void> {
  const result = await link.run(progress, `The command to ${what}`, script, timeoutMs);
  const said = saidBy(result);
  if (result.exitCode !== 0 || COMPLAINT.test(said))
    throw new MirroirError('step_failed', `Cannot ${what}: ${gistOf(said) || `exit code ${result.exitCode}`}`, { hint });
}

/** Runs `input` commands. The phone's answer may echo typed text, so it is never quoted. */
export async function inject(progress: Progress, { link }: Phone, script: string, timeoutMs?: number): Promise<void> {
  const result = await link.run(progress, 'Input to the phone', script, timeoutMs);
  const said = saidBy(result);
  if (said.includes('INJECT_EVENTS'))
    throw new MirroirError('device_error', 'The phone does not allow input over adb', {
      hint: 'In Developer options, turn on "USB debugging (Security settings)" (Xiaomi) or "Disable permission monitoring" (Oppo, Realme).',
    });
  if (result.exitCode === 0 && !COMPLAINT.test(said)) return;
  const kind = /\bjava\.[\w.]+(?:Exception|Error)\b|Unknown command/.exec(said)?.[0] ?? `exit code ${result.exitCode}`;
  throw new MirroirError('device_error', `The phone refused the input (${kind})`, {
    hint: 'See whether `adb shell input tap 1 1` works on it; if not, restart the phone.',
  });
}

export function requireSdk({ sdk }: Phone, needed: number, what: string, version: number): void {
  if (sdk < needed)
    throw new MirroirError('unsupported', `${what} needs Android ${version} or later`, {
      hint: 'Use a newer phone or emulator.',
    });
}

/** Asks until `holds` does, and says whether it did within `ms`. */
export async function comesTrue(progress: Progress, ms: number, holds: () => Promise<boolean>): Promise<boolean> {
  const end = progress.now() + ms;
  while (!(await holds())) {
    if (progress.now() >= end) return false;
    await progress.sleep(50);
  }
  return true;
}
