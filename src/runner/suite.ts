import { join } from 'node:path';
import type { ScenarioResult } from '../core/events.ts';
import { displayPath } from '../core/files.ts';
import type { Progress } from '../core/progress.ts';
import type { Session } from '../device/session.ts';
import { type Scenario, stepsOf } from '../scenario/load.ts';
import { planOf } from '../steps/inspect.ts';
import { skippedResult } from './headings.ts';
import { runScenario, type ScenarioOptions } from './scenario.ts';

/** One scenario to run. `folder` is its own among the results. */
export interface Job {
  scenario: Scenario;
  folder: string;
}

export interface SuiteOptions extends Omit<ScenarioOptions, 'id' | 'attempt' | 'folder'> {
  retries: number;
  /** Start nothing new after a failure. */
  bail: boolean;
}

/** The result of a scenario that never started. */
export function notRun(scenario: Scenario, cwd: string, message: string): ScenarioResult {
  const steps = scenario.steps.map(skippedResult);
  const heading = { name: scenario.name, file: displayPath(scenario.file, cwd), device: '' };
  return { ...heading, status: 'skipped', mode: 'live', durationMs: 0, ocrCalls: 0, steps, message, warnings: [], artifacts: [] };
}

/** Each device takes the next scenario. The results come in the order of the jobs. */
export async function runSuite(
  progress: Progress,
  jobs: Job[],
  sessions: Session[],
  options: SuiteOptions,
): Promise<ScenarioResult[]> {
  const tries = new Map<Job, ScenarioResult[]>(jobs.map((job) => [job, []]));
  const alive = new Set(sessions);
  let bailed = false;
  let ids = 0;

  /** A scenario's last try, with the earlier ones inside it. */
  const verdict = (job: Job): ScenarioResult | undefined => {
    const attempts = tries.get(job)?.slice(0, -1) ?? [];
    const last = tries.get(job)?.at(-1);
    return last && attempts.length ? { ...last, status: last.status === 'passed' ? 'flaky' : last.status, attempts } : last;
  };

  async function work(session: Session, queue: Job[]): Promise<void> {
    while (alive.has(session) && !bailed && !progress.signal.aborted) {
      const job = queue.shift();
      const done = job && tries.get(job);
      if (!job || !done) return;
      const id = ids++;
      const attempt = done.length;
      const folder = attempt ? join(job.folder, `retry-${attempt}`) : job.folder;
      const result = await runScenario(progress, job.scenario, session, { ...options, id, attempt, folder });
      done.push(result);
      const retrying = result.status !== 'passed' && attempt < options.retries && !progress.signal.aborted;
      options.emit({ type: 'scenario_end', scenario: id, result: verdict(job) ?? result });
      if (result.failure?.code === 'device_lost' && !borrows(job)) alive.delete(session);
      if (retrying) queue.unshift(job);
      else if (result.status !== 'passed') bailed ||= options.bail;
    }
  }

  // A scenario that switches device may need one of the pool's, so those run last, one at a time.
  const borrows = ({ scenario }: Job) => stepsOf(scenario).some((step) => planOf(step).device);
  const together = sessions.length > 1 ? jobs.filter((job) => !borrows(job)) : [...jobs];
  const alone = sessions.length > 1 ? jobs.filter(borrows) : [];
  await Promise.all(sessions.map((session) => work(session, together)));
  // A device lost late leaves a retry in the queue after the others have gone idle.
  for (const session of sessions) await work(session, together);
  for (const session of sessions) await work(session, alone);

  const reason = progress.signal.aborted ? 'the run was interrupted' : bailed ? '--bail stopped the run' : 'no device was left';
  return jobs.map((job) => verdict(job) ?? notRun(job.scenario, options.cwd, reason));
}
