import type { Check, CheckResult } from '../core/checks.ts';
import { MirroirError, toMirroirError } from '../core/errors.ts';
import type { Progress } from '../core/progress.ts';
import { duration } from '../core/text.ts';

export interface Finding {
  id: string;
  status: CheckResult['status'];
  message: string;
  /** The mend, for a warning or a failure. */
  hint?: string;
}

export interface Patience {
  limitMs: number;
  /** What it means when a check runs out of time. */
  late: { status: 'warn' | 'fail'; hint: string };
}

/** Runs the checks side by side. One that throws or hangs gives a finding like any other, and holds up none. */
export function runChecks<Context>(
  progress: Progress,
  checks: Check<Context>[],
  context: Context,
  { limitMs, late }: Patience,
): Promise<Finding[]> {
  const overdue = new MirroirError('timeout', `No answer within ${duration(limitMs)}`);
  return Promise.all(
    checks.map(async (check): Promise<Finding> => {
      const { id } = check;
      try {
        const result = await progress.within(
          limitMs,
          () => overdue,
          (scope) => check.run(scope, context),
        );
        return { id, ...result };
      } catch (error) {
        progress.signal.throwIfAborted();
        if (error === overdue) return { id, message: overdue.message, ...late };
        const { message, hint = 'Mend that, and run mirroir doctor again.' } = toMirroirError(error);
        return { id, status: 'fail', message, hint };
      }
    }),
  );
}
