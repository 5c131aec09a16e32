import { setMaxListeners } from 'node:events';
import { type Clock, systemClock } from './clock.ts';
import { MirroirError } from './errors.ts';

export interface ProgressOptions {
  clock?: Clock;
  /** Abort it with a `MirroirError` as the reason. */
  signal?: AbortSignal;
  log?: (message: string) => void;
}

/** Carries the clock, the abort signal and the log through an operation. A child can only end sooner than its parent. */
export class Progress {
  readonly clock: Clock;
  /** Hand this to sockets and child processes: racing a promise does not stop its work. */
  readonly signal: AbortSignal;
  /** Notes a detail for `--verbose` and for the evidence of a failure. */
  readonly log: (message: string) => void;

  constructor({ clock = systemClock, signal = new AbortController().signal, log = () => {} }: ProgressOptions = {}) {
    setMaxListeners(0, signal);
    this.clock = clock;
    this.signal = signal;
    this.log = log;
  }

  now(): number {
    return this.clock.now();
  }

  /** The same scope with another log. */
  logging(log: (message: string) => void): Progress {
    return new Progress({ clock: this.clock, signal: this.signal, log });
  }

  /** A scope that an abort does not reach, for cleanup. Bound its work with `within`. */
  detached(): Progress {
    return new Progress({ clock: this.clock, log: this.log });
  }

  /**
   * Runs `work` in a child scope that is aborted after `ms`.
   * `late` names the work ("adb screencap"), or makes the error to throw.
   */
  async within<T>(ms: number, late: string | (() => MirroirError), work: (progress: Progress) => Promise<T>): Promise<T> {
    this.signal.throwIfAborted();
    const controller = new AbortController();
    const forward = () => controller.abort(this.signal.reason);
    this.signal.addEventListener('abort', forward);
    const cancel = this.clock.after(ms, () =>
      controller.abort(
        typeof late === 'string' ? new MirroirError('timeout', `${late} did not finish within ${ms / 1000} s`) : late(),
      ),
    );
    const child = new Progress({ clock: this.clock, signal: controller.signal, log: this.log });
    try {
      return await child.race(work(child));
    } finally {
      cancel();
      this.signal.removeEventListener('abort', forward);
    }
  }

  /** Settles as `promise` does, or rejects with the abort reason. */
  race<T>(promise: Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      const abort = () => reject(this.signal.reason);
      if (this.signal.aborted) abort();
      else this.signal.addEventListener('abort', abort);
      promise.then(resolve, reject).finally(() => this.signal.removeEventListener('abort', abort));
    });
  }

  /** Waits `ms`, or until `wake` settles. */
  async sleep(ms: number, wake?: Promise<unknown>): Promise<void> {
    let cancel = () => {};
    const slept = new Promise<void>((resolve) => {
      const done = () => resolve();
      cancel = this.clock.after(Math.max(0, ms), done);
      wake?.then(done, done);
    });
    await this.race(slept).finally(cancel);
  }
}
