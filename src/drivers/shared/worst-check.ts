import type { CheckResult } from '../../core/checks.ts';

/** One result for several devices: all that is said at the worst status among them. */
export function worstOf(results: CheckResult[]): CheckResult | undefined {
  for (const status of ['fail', 'warn', 'pass', 'skip']) {
    const found = results.filter((result) => result.status === status);
    if (found[0]) return { ...found[0], message: [...new Set(found.map(({ message }) => message))].join('; ') };
  }
  return undefined;
}
