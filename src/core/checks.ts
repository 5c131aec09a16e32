import type { Progress } from './progress.ts';

export type CheckResult =
  { status: 'pass' | 'skip'; message: string } | { status: 'warn' | 'fail'; message: string; hint: string };

/** One thing that `mirroir doctor` looks at. It sends no input, and skips what does not apply to this computer. */
export interface Check<Context> {
  id: string;
  run(progress: Progress, context: Context): Promise<CheckResult>;
}
