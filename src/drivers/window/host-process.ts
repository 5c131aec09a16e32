import { type ChildProcess, fork } from 'node:child_process';
import os from 'node:os';
import type { DriverContext, ObservedInput } from '../../core/driver.ts';
import { type ErrorCode, MirroirError } from '../../core/errors.ts';
import { packageFile } from '../../core/package-files.ts';
import type { Progress } from '../../core/progress.ts';
import type { Service } from './host/service.ts';

export interface HostRequest {
  id: number;
  method: keyof Service;
  args: unknown[];
}

export type HostMessage =
  | { id: number; value: unknown }
  | { id: number; error: { code: ErrorCode; message: string; hint: string | undefined } }
  | { input: ObservedInput };

type Env = DriverContext['env'];

const CALL_TIMEOUT_MS = 10_000;
const EXIT_TIMEOUT_MS = 2000;

/** Why this computer's windows cannot be driven, if they cannot. */
export function desktopProblem(env: Env): MirroirError | undefined {
  if (os.platform() === 'darwin') return undefined;
  const unsupported = (what: string, hint: string) =>
    new MirroirError('setup', `Driving a window is not supported on ${what}, only on macOS and X11`, { hint });
  if (os.platform() === 'win32') return unsupported('Windows', 'Use android, ios, appium, hid or web as the device.');
  // XWayland gives a DISPLAY too, but cannot tell whether a Wayland app has the keyboard.
  if (env.WAYLAND_DISPLAY)
    return unsupported('Wayland', 'Log in to an X11 session, or run the app and mirroir under Xvfb with WAYLAND_DISPLAY unset.');
  if (env.DISPLAY) return undefined;
  return new MirroirError('setup', 'There is no X display: DISPLAY is not set', {
    hint: 'Without a screen, start Xvfb and a window manager such as openbox, and set DISPLAY.',
  });
}

/** The driver's end of the host process, which makes the native calls. */
export class HostProcess {
  /** Resolves, with the error that calls then throw, once the process is gone. */
  readonly ended: Promise<MirroirError>;
  onInput: (input: ObservedInput) => void = () => {};
  readonly #child: ChildProcess;
  readonly #waiting = new Map<number, { resolve(value: unknown): void; reject(error: MirroirError): void }>();
  #failure: MirroirError | undefined;
  #lastId = 0;

  constructor(env: Env) {
    const problem = desktopProblem(env);
    if (problem) throw problem;
    this.#child = fork(packageFile('dist/drivers/window/host/main.js'), {
      env,
      execArgv: [],
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
      // Ctrl-C is for mirroir, which still needs the host to tidy up.
      detached: true,
    });
    this.#child.on('message', (message: HostMessage) => this.#receive(message));
    this.ended = new Promise((resolve) => {
      const end = () => {
        this.#failure ??= new MirroirError('device_lost', 'The connection to the desktop has ended', {
          hint: 'Check that the display is still running.',
        });
        for (const { reject } of this.#waiting.values()) reject(this.#failure);
        resolve(this.#failure);
      };
      this.#child.once('exit', end).on('error', end);
    });
  }

  call<Method extends keyof Service>(
    progress: Progress,
    method: Method,
    ...args: Parameters<Service[Method]>
  ): Promise<Awaited<ReturnType<Service[Method]>>> {
    const id = ++this.#lastId;
    const late = () => {
      this.#failure = new MirroirError('device_lost', `The desktop did not answer within ${CALL_TIMEOUT_MS / 1000} s`, {
        hint: 'Check that the display is not frozen.',
      });
      return this.#failure;
    };
    const answer = () =>
      new Promise<unknown>((resolve, reject) => {
        if (this.#failure) throw this.#failure;
        this.#waiting.set(id, { resolve, reject });
        this.#child.send({ id, method, args } satisfies HostRequest, () => {});
      });
    return progress.within(CALL_TIMEOUT_MS, late, answer).finally(() => this.#waiting.delete(id)) as Promise<
      Awaited<ReturnType<Service[Method]>>
    >;
  }

  /** The host lets go of everything as it exits. */
  async close(progress: Progress): Promise<void> {
    if (this.#child.connected) this.#child.disconnect();
    await progress.detached().sleep(EXIT_TIMEOUT_MS, this.ended);
    this.#child.kill('SIGKILL');
  }

  #receive(message: HostMessage): void {
    if ('input' in message) this.onInput(message.input);
    else if ('value' in message) this.#waiting.get(message.id)?.resolve(message.value);
    else this.#waiting.get(message.id)?.reject(new MirroirError(message.error.code, message.error.message, message.error));
  }
}

/** Runs `work` with a host that lasts no longer than it. */
export async function withHost<T>(progress: Progress, env: Env, work: (host: HostProcess) => Promise<T>): Promise<T> {
  const host = new HostProcess(env);
  try {
    return await work(host);
  } finally {
    await host.close(progress);
  }
}
