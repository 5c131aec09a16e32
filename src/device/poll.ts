import { MirroirError } from '../core/errors.ts';
import type { Scope } from './session.ts';

/** A try that was refused, and may succeed later. */
export class NotYet {
  readonly reason: string;
  /** What to throw if the time is up. Without it, the wait goes on: the try has yet to reach a verdict. */
  readonly error: (() => MirroirError | Promise<MirroirError>) | undefined;
  readonly retryMs: number | undefined;

  constructor(reason: string, { error, retryMs }: Partial<Pick<NotYet, 'error' | 'retryMs'>> = {}) {
    this.reason = reason;
    this.error = error;
    this.retryMs = retryMs;
  }
}

/** Tries with no verdict go on this long past the deadline. A stream that stays older than the input ends so. */
const OVERTIME_MS = 20_000;

/** The one polling loop. One whole try always begins after the deadline, so that slow OCR never costs a verdict. */
export async function poll<T>(
  { session, progress }: Scope,
  timeoutMs: number,
  attempt: (last: boolean) => Promise<T | NotYet>,
): Promise<T> {
  const deadline = progress.now() + timeoutMs;
  const log: { reason: string; times: number }[] = [];
  for (;;) {
    const overtime = progress.now() - deadline;
    const outcome = await attempt(overtime >= 0);
    if (!(outcome instanceof NotYet)) return outcome;
    const previous = log.at(-1);
    if (previous?.reason === outcome.reason) previous.times++;
    else {
      if (log.push({ reason: outcome.reason, times: 1 }) > 12) log.shift();
      progress.log(outcome.reason);
    }
    if (overtime >= 0 && outcome.error) {
      const error = await outcome.error();
      error.evidence.log = log.map(({ reason, times }) => (times > 1 ? `${reason} (${times} times)` : reason));
      throw error;
    }
    if (overtime > OVERTIME_MS) throw new MirroirError('device_error', `The device sends no usable frames: ${outcome.reason}`);
    await session.screen.pause(progress, outcome.retryMs);
  }
}
