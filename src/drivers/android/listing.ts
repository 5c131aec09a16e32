import type { DeviceListing, DriverContext, Target } from '../../core/driver.ts';
import { MirroirError, messageOf } from '../../core/errors.ts';
import type { Progress } from '../../core/progress.ts';
import { didYouMean } from '../../core/suggest.ts';
import { Link } from './link.ts';
import type { Options } from './options.ts';
import { AdbServer, Refusal } from './server.ts';
import { isAsleep, WAKEFULNESS } from './windows.ts';

type Problem = NonNullable<DeviceListing['problem']>;

/** A line of `adb devices -l`. */
export interface Attached {
  serial: string;
  state: string;
  model: string | undefined;
}

const STATES =
  'device|offline|unauthorized|authorizing|connecting|no permissions|bootloader|recovery|rescue|sideload|host|unknown|detached';

export function parseDevices(text: string): Attached[] {
  // A serial found by mDNS may hold spaces.
  const line = new RegExp(`^(\\S.*?)\\s+(${STATES})(?=\\s|$)(.*)`);
  return text.split('\n').flatMap((entry) => {
    const [, serial, state, rest = ''] = line.exec(entry) ?? [];
    return serial && state ? [{ serial, state, model: /\bmodel:(\S+)/.exec(rest)?.[1]?.replaceAll('_', ' ') }] : [];
  });
}

const attachedTo = async (progress: Progress, server: AdbServer): Promise<Attached[]> =>
  parseDevices(await server.ask(progress, 'host:devices-l'));

const ACCEPT =
  'Unlock it and accept "Allow USB debugging?". If nothing asks, revoke USB debugging authorisations in Developer options and plug it in again.';
const HINTS: Record<string, string> = {
  unauthorized: ACCEPT,
  authorizing: ACCEPT,
  offline: 'Plug it in again or run `adb reconnect offline`; over Wi-Fi, run `mirroir devices connect` with its address.',
  connecting: 'Wait a moment; if it stays so, check that it is on the same network.',
  'no permissions':
    'Add a udev rule for it (Debian: apt-get install android-sdk-platform-tools-common), join the plugdev group, and plug it in again.',
  starting: 'Wait until Android has finished starting.',
  asleep: 'Wake it with its power button or `adb shell input keyevent WAKEUP`. "Stay awake" in Developer options keeps it on.',
  locked: 'Unlock it. For unattended runs, set its screen lock to None.',
  'too old': 'Use Android 7 or later.',
};
const problem = (state: string): Problem => ({ state, hint: HINTS[state] ?? 'Restart it into Android: `adb reboot`.' });

const CONDITION = [
  'echo booted=$(getprop sys.boot_completed)',
  WAKEFULNESS,
  "dumpsys window | grep -E 'KeyguardShowing=|mShowingLockscreen=|mDreamingLockscreen='",
].join('; ');

export function parseCondition(text: string): Problem | undefined {
  if (!/^booted=1/m.test(text)) return problem('starting');
  if (isAsleep(text)) return problem('asleep');
  // The last of these is a guess that some phones leave set, so it counts only where the others are missing.
  const flag =
    /KeyguardShowing=(\w+)/.exec(text) ?? /mShowingLockscreen=(\w+)/.exec(text) ?? /mDreamingLockscreen=(\w+)/.exec(text);
  return flag?.[1] === 'true' ? problem('locked') : undefined;
}

/** Why no command can be run on the phone. */
export async function accessProblem(progress: Progress, server: AdbServer, serial: string, state: string) {
  if (state !== 'device') return problem(state);
  const features = await server.ask(progress, `host-serial:${serial}:features`).catch((error) => {
    if (error instanceof Refusal) return undefined;
    throw error;
  });
  if (features === undefined) return problem('offline');
  return features.split(',').includes('shell_v2') ? undefined : problem('too old');
}

/** Why the phone cannot be used as it is. Sends no input. */
export const problemOf = async (progress: Progress, server: AdbServer, link: Link, state: string): Promise<Problem | undefined> =>
  (await accessProblem(progress, server, link.serial, state)) ??
  parseCondition(await link.read(progress, "Reading the phone's state", CONDITION));

export const deviceName = (serial: string): string => `android:${serial}`;

/** Every phone of the server, with what is wrong with it. One that does not answer in `timeoutMs` holds up no other. */
export async function listPhones(progress: Progress, server: AdbServer, timeoutMs: number) {
  const describe = async ({ serial, state, model }: Attached) => {
    const link = new Link(server, serial);
    const found = await progress
      .within(timeoutMs, "Reading the phone's state", (scope) => problemOf(scope, server, link, state))
      .catch((error) => {
        progress.signal.throwIfAborted();
        progress.log(`${serial}: ${messageOf(error)}`);
        return { state: 'not answering', hint: 'Plug it in again, or restart it.' };
      })
      .finally(() => link.close());
    const listing: DeviceListing = {
      device: deviceName(serial),
      description: model ?? 'Android device',
      ...(found && { problem: found }),
    };
    return { serial, listing };
  };
  return Promise.all((await attachedTo(progress, server)).map(describe));
}

export const unusable = (serial: string, { state, hint }: Problem): MirroirError =>
  new MirroirError('device_error', `The phone ${serial} ${state === 'no permissions' ? 'has' : 'is'} ${state}`, { hint });

export const PLUG_IN =
  'Plug in a phone with USB debugging on (Settings > Developer options), start an emulator, or run `mirroir devices connect HOST:PORT`.';

/** The phone that the address names, else `ANDROID_SERIAL`, else the only one. */
export function choose<T extends { serial: string }>(phones: T[], wanted: string | undefined): T {
  const serials = phones.map(({ serial }) => serial);
  const choices = `Use one of: ${serials.map((serial) => `--device ${deviceName(serial)}`).join(', ')}.`;
  // Never the one that happens to be ready: the phone that was meant may be the one that is offline.
  const [phone, other] = wanted ? phones.filter(({ serial }) => serial === wanted) : phones;
  if (phone && !other) return phone;
  if (phone) throw new MirroirError('bad_input', 'Several Android devices are connected', { hint: choices });
  throw new MirroirError('device_error', `No Android device ${wanted ? `"${wanted}" ` : ''}is connected`, {
    hint: wanted && serials.length > 0 ? (didYouMean(wanted, serials) ?? choices) : PLUG_IN,
  });
}

export const serialOf = ({ address }: Target<Options>, { env }: DriverContext): string | undefined =>
  address || env.ANDROID_SERIAL || undefined;

/** A link to the target's phone, whatever its state. The caller closes it. */
export async function reach(progress: Progress, target: Target<Options>, context: DriverContext) {
  const server = new AdbServer(context.env, target.options);
  await server.start(progress);
  const { serial, state } = choose(await attachedTo(progress, server), serialOf(target, context));
  return { server, state, link: new Link(server, serial) };
}
