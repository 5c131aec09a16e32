import type { Progress } from '../core/progress.ts';

/** Nobody reacts sooner than this to what they see, and a device has taken its picture by then. */
const REACTION_MS = 150;
/** An input may be reported this long after it happened. */
const KEPT_MS = 10_000;
const MOST_KEPT = 16;

export interface Reading<T> {
  value: T;
  /** The value is no older than this. */
  at: number;
  /** What the reading before this one gave. */
  previous: T | undefined;
}

interface Entry<T> extends Reading<T> {
  answeredAt: number;
}

/** Asks a device the same thing over and over, so as to tell afterwards how it stood when an input began. */
export class Timeline<T> {
  readonly #entries: Entry<T>[] = [];
  readonly #waiting = new Set<() => void>();
  #ended = false;
  /** The least time that an answer has taken: mostly that of encoding and carrying it, once the picture is made. */
  #fastestMs = Number.POSITIVE_INFINITY;

  /** Takes one reading. `read` says when its value dates from, if that is before it was asked for. */
  async take(progress: Progress, read: (last: T | undefined) => Promise<{ value: T; at?: number }>): Promise<T> {
    const entries = this.#entries;
    const asked = progress.now();
    const previous = entries.at(-1)?.value;
    const { value, at = asked } = await read(previous);
    entries.push({ value, at, previous, answeredAt: progress.now() });
    this.#fastestMs = Math.min(this.#fastestMs, progress.now() - asked);
    const distinct = () => new Set(entries.map((entry) => entry.value)).size;
    while (entries.length > 2 && (entries[1]!.at < at - KEPT_MS || distinct() > MOST_KEPT)) entries.shift();
    for (const wake of this.#waiting) wake();
    return value;
  }

  /** No more readings will come. */
  end(): void {
    this.#ended = true;
    for (const wake of this.#waiting) wake();
  }

  /** The newest reading that cannot show the effect of an input at that time. */
  before(at: number): Promise<Reading<T>> {
    // An answer that was held up may have been made late too, whenever it was asked for.
    const isEarlier = ({ answeredAt }: Entry<T>) => answeredAt <= at || answeredAt - this.#fastestMs <= at - REACTION_MS;
    // The best one may still be on its way.
    return this.#once(
      (last) => last.answeredAt > at,
      () => this.#entries.findLast(isEarlier) ?? this.#entries[0]!,
    );
  }

  /** The first reading asked for from that time on, or else the last of all. */
  after(at: number): Promise<Reading<T>> {
    return this.#once(
      (last) => last.at >= at,
      () => this.#entries.find((entry) => entry.at >= at) ?? this.#entries.at(-1)!,
    );
  }

  #once(isReady: (last: Entry<T>) => boolean, choose: () => Reading<T>): Promise<Reading<T>> {
    return new Promise((resolve) => {
      const wake = () => {
        if (!this.#ended && !isReady(this.#entries.at(-1)!)) return;
        this.#waiting.delete(wake);
        resolve(choose());
      };
      this.#waiting.add(wake);
      wake();
    });
  }
}
