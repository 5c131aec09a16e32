import { MirroirError, messageOf } from '../core/errors.ts';
import { type Reporter, type RunEvent, STRUCTURAL_KEYS } from '../core/events.ts';
import type { Secrets } from '../core/secrets.ts';
import * as reporters from '../reporters/index.ts';
import type { ReportOptions } from '../reporters/options.ts';

export type { ReportOptions };

/** Hands each event to every reporter. Secrets are masked here, once. */
export class Reporting {
  readonly #reporters: Set<Reporter>;
  readonly #secrets: Secrets;
  readonly #faults: unknown[] = [];

  constructor(options: ReportOptions, secrets: Secrets, others: Reporter[] = []) {
    this.#reporters = new Set([...Object.values(reporters).flatMap((create) => create(options) ?? []), ...others]);
    this.#secrets = secrets;
  }

  emit = (event: RunEvent): void => {
    const masked = this.#secrets.maskAll(event, STRUCTURAL_KEYS);
    for (const reporter of this.#reporters) {
      try {
        reporter.onEvent(masked);
      } catch (error) {
        this.#faults.push(error);
        this.#reporters.delete(reporter);
      }
    }
  };

  /** Lets every reporter finish, then throws if any of them broke. */
  async flush(): Promise<void> {
    for (const outcome of await Promise.allSettled([...this.#reporters].map(async (reporter) => reporter.flush?.()))) {
      if (outcome.status === 'rejected') this.#faults.push(outcome.reason);
    }
    const [cause] = this.#faults;
    if (!this.#faults.length) return;
    throw new MirroirError('setup', this.#faults.map(messageOf).join('\n'), {
      cause,
      hint: cause instanceof MirroirError ? cause.hint : undefined,
    });
  }
}
