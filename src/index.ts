import { resolve } from 'node:path';
import { Handsets } from './app/handsets.ts';
import { type Phone, phoneOf } from './app/phone.ts';
import { Workspace } from './app/workspace.ts';
import { MirroirError } from './core/errors.ts';
import type { RunEvent } from './core/events.ts';
import { Progress } from './core/progress.ts';

export type { Place } from './app/look.ts';
export type { Element } from './app/sight.ts';
export type { StepData } from './app/step-input.ts';
export type { ErrorCode } from './core/errors.ts';
export type { RunEvent, ScenarioResult, StepResult } from './core/events.ts';
export { MirroirError, type Phone };

export interface ConnectOptions {
  /** What `--device` takes. By default: the default target, else the one connected device. */
  device?: string;
  /** Seconds that a touch or `waitFor` waits for its target. */
  timeout?: number;
  /** Show the browser window of a `web:` device. */
  headed?: boolean;
  /** The project's folder. By default, the current one. */
  cwd?: string;
  /** In place of `process.env`. */
  env?: NodeJS.ProcessEnv;
  /** What `${NAME}` stands for in steps. Those named like a password, token, key, PIN or secret are secrets. */
  variables?: Record<string, string>;
  /** Ignore the `allow` list of `permissions.json`. `deny` and `blockedApps` still hold. */
  skipPermissions?: boolean;
  /** Cancels what runs and what waits. The device still needs closing. */
  signal?: AbortSignal;
  /** Told of each step's start and end, with secrets masked. */
  onEvent?(event: RunEvent): void;
}

/** Connects to a device. Close it when done, or declare it with `await using`. */
export async function connect(device?: string | ConnectOptions, more: ConnectOptions = {}): Promise<Phone & AsyncDisposable> {
  const options = { ...(typeof device === 'string' ? { device } : device), ...more };
  const { cwd = '.', env = process.env, timeout, headed, variables, signal, onEvent } = options;
  const workspace = new Workspace({
    cwd: resolve(cwd),
    env,
    flags: { timeout, headed },
    notify: (message) => console.warn(message),
  });
  const handsets = new Handsets(workspace, {
    access: options.skipPermissions ? 'skip' : 'open',
    device: options.device,
    variables,
  });
  const abort = new AbortController();
  const progress = new Progress({ signal: abort.signal });
  const cancel = () => abort.abort(new MirroirError('interrupted', 'Cancelled'));
  if (signal?.aborted) cancel();
  signal?.addEventListener('abort', cancel);

  let closing: Promise<void> | undefined;
  const close = () => {
    signal?.removeEventListener('abort', cancel);
    abort.abort(new MirroirError('interrupted', 'The device was closed'));
    closing ??= handsets.close(progress).finally(() => workspace.close());
    return closing;
  };
  try {
    progress.signal.throwIfAborted();
    const handset = await handsets.open(progress);
    if (onEvent) handset.onEvent.add(onEvent);
    return { ...phoneOf(progress, handset, close), [Symbol.asyncDispose]: close };
  } catch (error) {
    await close();
    throw error;
  }
}
