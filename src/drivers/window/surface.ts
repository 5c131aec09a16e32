import os from 'node:os';
import type { DriverContext, Frame } from '../../core/driver.ts';
import { MirroirError } from '../../core/errors.ts';
import type { Progress } from '../../core/progress.ts';
import type { WindowInfo } from './desktop.ts';
import type { Refusal } from './host/service.ts';
import { HostProcess, withHost } from './host-process.ts';
import { requirePermissions } from './permissions.ts';

const FOCUS_TIMEOUT_MS = 2500;
const POLL_MS = 25;
/** A window manager needs a moment before it is worth asking again. */
const ACTIVATE_EVERY_MS = 300;

const REFUSALS: Record<Refusal, [problem: string, hint: string]> = {
  unfocused: ['cannot get the focus', 'Close the dialog or window that holds it, and leave the desktop alone during a run.'],
  covered: ['is covered, or off the screen, at that place', 'Move it clear of the screen edges and of windows that stay on top.'],
  busy: ['must wait for a mouse button or modifier key that is held down', 'Leave the mouse and keyboard alone during a run.'],
};

/** One window of the desktop, and the only way by which input reaches it. */
export class Surface {
  readonly host: HostProcess;
  readonly id: number;
  readonly #title: string;

  private constructor(host: HostProcess, { id, title }: WindowInfo) {
    this.host = host;
    this.id = id;
    this.#title = title;
  }

  /** Brings the chosen window to the front. */
  static async open(progress: Progress, { env }: DriverContext, choose: (windows: WindowInfo[]) => WindowInfo): Promise<Surface> {
    const host = new HostProcess(env);
    try {
      await requirePermissions(progress, host);
      const surface = new Surface(host, choose(await host.call(progress, 'windows')));
      await host.call(progress, 'keepPainted', surface.id);
      await host.call(progress, 'activate', surface.id);
      return surface;
    } catch (error) {
      await host.close(progress);
      throw error;
    }
  }

  /** Offers an input until the host sends it, asking for the focus meanwhile. It is sent at most once. */
  async deliver(progress: Progress, offer: () => Promise<Refusal | undefined>): Promise<void> {
    let firstRefused: number | undefined;
    let asked = Number.NEGATIVE_INFINITY;
    for (let refusal = await offer(); refusal; refusal = await offer()) {
      const [problem, hint] = REFUSALS[refusal];
      firstRefused ??= progress.now();
      if (progress.now() - firstRefused > FOCUS_TIMEOUT_MS)
        throw new MirroirError(
          'device_error',
          `The window ${JSON.stringify(this.#title)} ${problem}, so the input was not sent`,
          { hint },
        );
      if (refusal !== 'busy' && progress.now() - asked > ACTIVATE_EVERY_MS) {
        progress.log(`the window is ${refusal}; bringing it to the front`);
        asked = progress.now();
        await this.host.call(progress, 'activate', this.id);
      }
      await progress.sleep(POLL_MS);
    }
  }

  async capture(progress: Progress): Promise<Frame> {
    const { host, id } = this;
    if (!(await host.call(progress, 'placement', id)).shown)
      await this.deliver(progress, () => host.call(progress, 'checkFocus', id));
    const at = progress.now();
    return { ...(await host.call(progress, 'capture', id)), at };
  }
}

/** Names the chosen window without touching it. */
export const identifyWindow = (
  progress: Progress,
  { env }: DriverContext,
  choose: (windows: WindowInfo[]) => WindowInfo,
): Promise<string> =>
  withHost(progress, env, async (host) => {
    await requirePermissions(progress, host);
    const display = os.platform() === 'darwin' ? 'mac' : env.DISPLAY?.replace(/\.\d+$/, '');
    return `window ${choose(await host.call(progress, 'windows')).id} of ${display}`;
  });
