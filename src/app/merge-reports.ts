import { dirname, resolve } from 'node:path';
import { Type } from '@sinclair/typebox';
import { MirroirError } from '../core/errors.ts';
import { RESULT_VERSION, type RunResult, statusOf } from '../core/events.ts';
import { checked, readJson } from './config-files.ts';
import { Reporting, type ReportOptions } from './reporting.ts';
import type { Workspace } from './workspace.ts';

const Steps = Type.Array(Type.Object({ title: Type.String(), line: Type.Number(), status: Type.String() }));

/** As much of a `--json` report as the reporters rely on. */
const ReportSchema = Type.Object({
  version: Type.Literal(RESULT_VERSION),
  startedAt: Type.String(),
  durationMs: Type.Number(),
  scenarios: Type.Array(
    Type.Object({
      name: Type.String(),
      file: Type.String(),
      device: Type.String(),
      status: Type.Unsafe<string>({ enum: ['passed', 'failed', 'flaky', 'error', 'skipped'] }),
      durationMs: Type.Number(),
      steps: Steps,
      warnings: Type.Array(Type.String()),
      artifacts: Type.Array(Type.Object({ kind: Type.String(), path: Type.String() })),
    }),
  ),
});

/** Joins the `--json` reports of several shards, and writes the whole as one run's reports. */
export async function mergeReports({ cwd, secrets }: Workspace, files: string[], report: ReportOptions): Promise<RunResult> {
  const runs = [...new Set(files.map((file) => resolve(cwd, file)))].map((file) => {
    const data = readJson(file);
    if (data === undefined)
      throw new MirroirError('bad_input', `There is no report in ${file}`, { hint: 'Each shard writes one with --json.' });
    checked(ReportSchema, data, `${file} is not a report of this version of mirroir`);
    return data as RunResult;
  });
  const scenarios = runs.flatMap((run) => run.scenarios);
  const failure = runs.find((run) => run.failure)?.failure;
  const result: RunResult = {
    version: RESULT_VERSION,
    status: statusOf(scenarios, failure),
    startedAt: runs.map((run) => run.startedAt).sort()[0] ?? '',
    // Shards run side by side.
    durationMs: Math.max(...runs.map((run) => run.durationMs)),
    scenarios,
    failure,
  };
  const reporting = new Reporting({ ...report, folders: [cwd, ...files.map((file) => dirname(resolve(cwd, file)))] }, secrets);
  reporting.emit({ type: 'run_start', devices: [...new Set(scenarios.map(({ device }) => device))] });
  for (const [scenario, each] of scenarios.entries()) reporting.emit({ type: 'scenario_end', scenario, result: each });
  reporting.emit({ type: 'run_end', result });
  await reporting.flush();
  return result;
}
