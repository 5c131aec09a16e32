import { MirroirError } from '../core/errors.ts';
import { Progress } from '../core/progress.ts';

const MOST_WAITING = 1000;

/** Lets work at one device take turns, in the order asked. */
export class Queue {
  readonly #turns = new Set<AbortController>();
  #last: Promise<unknown> = Promise.resolve();

  /** Running and waiting. */
  get size(): number {
    return this.#turns.size;
  }

  /** Work that is cancelled while it waits never starts. Once started, it keeps its turn until it has cleaned up. */
  async run<T>(progress: Progress, work: (progress: Progress) => Promise<T>, patienceMs?: number): Promise<T> {
    progress.signal.throwIfAborted();
    if (this.size >= MOST_WAITING)
      throw new MirroirError('bad_input', `Over the limit of ${MOST_WAITING} calls wait for the device`);
    const turn = new AbortController();
    const forward = () => turn.abort(progress.signal.reason);
    progress.signal.addEventListener('abort', forward);
    this.#turns.add(turn);
    const scope = new Progress({ clock: progress.clock, signal: turn.signal, log: progress.log });
    const earlier = this.#last;
    const waited =
      patienceMs === undefined ? scope.race(earlier) : scope.within(patienceMs, 'Waiting for a device', () => earlier);
    const result = waited.then(() => work(scope));
    this.#last = Promise.allSettled([earlier, result]).then(() => {});
    try {
      return await result;
    } finally {
      this.#turns.delete(turn);
      progress.signal.removeEventListener('abort', forward);
    }
  }

  /** Cancels what runs and what waits, and resolves once all of it has ended. */
  async stop(reason: MirroirError): Promise<void> {
    for (const turn of this.#turns) turn.abort(reason);
    await this.#last;
  }
}
