import os from 'node:os';
import { MirroirError } from '../../core/errors.ts';
import { areaOf } from '../../core/geometry.ts';
import type { Progress } from '../../core/progress.ts';
import type { Selector } from '../window/choose.ts';
import type { WindowInfo } from '../window/desktop.ts';
import type { HostProcess } from '../window/host-process.ts';

const BUNDLE_ID = 'com.apple.ScreenContinuity';
/** The kernel of macOS 15. */
const FIRST_DARWIN = 24;
const RESUME_TIMEOUT_MS = 10_000;
const POLL_MS = 100;

/** Why this computer cannot mirror an iPhone, if it cannot. */
export function systemProblem(): MirroirError | undefined {
  if (os.platform() === 'darwin' && Number.parseInt(os.release(), 10) >= FIRST_DARWIN) return undefined;
  return new MirroirError('setup', 'iPhone Mirroring needs a Mac with macOS 15 or later', {
    hint: `${os.platform() === 'darwin' ? 'Update macOS, or reach' : 'Reach'} the iPhone with --device ios or --device hid.`,
  });
}

/** The app's name is translated, so only its bundle id finds it. The phone's window bears that name; Settings does not. */
export function findPhone(
  windows: WindowInfo[],
  { bundle_id, window_title_contains = '' }: Selector = {},
): WindowInfo | undefined {
  const own = windows.filter(
    ({ bundleId, title }) => bundleId === (bundle_id || BUNDLE_ID) && title.includes(window_title_contains),
  );
  const named = own.filter(({ title, programs }) => title === programs[0]);
  return (named.length > 0 ? named : own).sort((a, b) => areaOf(b.bounds) - areaOf(a.bounds))[0];
}

export function choosePhone(windows: WindowInfo[], selector?: Selector): WindowInfo {
  const window = findPhone(windows, selector);
  if (window) return window;
  throw new MirroirError('setup', 'iPhone Mirroring is not open', { hint: `Run: open -b ${BUNDLE_ID}` });
}

export const BLOCKED = {
  paused: 'Lock the iPhone, keep it near the Mac, and press the button in the iPhone Mirroring window.',
  locked: 'Unlock iPhone Mirroring yourself: mirroir never types into that prompt.',
  'not connected': 'Lock the iPhone, keep it near the Mac, and turn on Wi-Fi and Bluetooth on both.',
  'not answering': 'Quit iPhone Mirroring and open it again.',
};
export type State = 'live' | keyof typeof BLOCKED;

/** The phone is a bare picture. Any native control belongs to a screen that stands in its place, in whatever language. */
export async function stateOf(progress: Progress, host: HostProcess, id: number): Promise<State> {
  const controls = await host.call(progress, 'controls', id);
  if (!controls) {
    // Throws if the reason is that the window has closed.
    await host.call(progress, 'placement', id);
    return 'not answering';
  }
  if (controls.includes('field')) return 'locked';
  if (controls.includes('button')) return 'paused';
  return controls.length > 0 ? 'not connected' : 'live';
}

export function requireLive(state: State): void {
  if (state !== 'live') throw new MirroirError('device_error', `iPhone Mirroring is ${state}`, { hint: BLOCKED[state] });
}

/** Waits for the phone, pressing a paused session's button once. */
export async function resume(progress: Progress, host: HostProcess, id: number): Promise<void> {
  const deadline = progress.now() + RESUME_TIMEOUT_MS;
  let pressed = false;
  for (;;) {
    const state = await stateOf(progress, host, id);
    if (state === 'live' || state === 'locked' || progress.now() > deadline) return requireLive(state);
    if (state === 'paused' && !pressed) {
      progress.log('iPhone Mirroring is paused; resuming');
      await host.call(progress, 'pressFirstButton', id);
      pressed = true;
    }
    await progress.sleep(POLL_MS);
  }
}
