/** A monotonic clock in milliseconds. Tests inject their own to run waits without waiting. */
export interface Clock {
  now(): number;
  /** Calls `callback` once, after `ms`. The returned function cancels it. */
  after(ms: number, callback: () => void): () => void;
}

/** Node fires a longer timer at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

export const systemClock: Clock = {
  now: () => performance.now(),
  after(ms, callback) {
    const timer = setTimeout(callback, Math.min(ms, LONGEST_TIMER_MS));
    return () => clearTimeout(timer);
  },
};
