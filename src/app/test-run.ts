import { hasCode, messageOf, toMirroirError } from '../core/errors.ts';
import { RESULT_VERSION, type Reporter, type RunResult, statusOf, toFailure } from '../core/events.ts';
import type { Progress } from '../core/progress.ts';
import type { Session } from '../device/session.ts';
import { readCompiled } from '../replay/file.ts';
import { notRun, runSuite } from '../runner/suite.ts';
import { findFfmpeg } from '../runner/video.ts';
import type { Scenario } from '../scenario/load.ts';
import { formatProblem, refuseProblems } from '../scenario/problems.ts';
import { Devices } from './devices.ts';
import { type ModelOptions, modelHooks } from './model-options.ts';
import { type Able, labelsIn, switchedDevices, unsupportedSteps } from './preflight.ts';
import { Reporting, type ReportOptions } from './reporting.ts';
import { loadScenarios, noteFailures, planJobs, type Selection } from './selection.ts';
import { chooseTargets, type ResolvedTarget, resolveTarget } from './targets.ts';
import type { Workspace } from './workspace.ts';

export interface TestOptions extends Selection, ModelOptions {
  /** `--device`, for each in the pool. */
  devices: string[];
  /** Whether to use compiled files, and whether to write them after a pass. */
  compiled: { replay: boolean; record: boolean };
  retries?: number;
  bail?: boolean;
  video?: boolean;
  report: ReportOptions;
  listeners?: Reporter[];
}

const byDriver = ({ name, definition }: ResolvedTarget): Able => ({
  name,
  can: (capability) => definition.capabilities.includes(capability),
});
const byConnection = ({ name, driver }: Session): Able => ({ name, can: (capability) => driver[capability] !== undefined });

async function mapByName<T>(names: string[], make: (name: string) => Promise<T>): Promise<Map<string, T>> {
  return new Map(await Promise.all(names.map(async (name) => [name, await make(name)] as const)));
}

/** Checks the selected scenarios without a device, and gives those that would run. */
export async function dryRun(workspace: Workspace, options: Selection & Pick<TestOptions, 'devices'>): Promise<Scenario[]> {
  const loaded = loadScenarios(workspace, options);
  const problems = loaded.flatMap((scenario) => scenario.problems);
  for (const problem of problems.filter(({ atRunTime }) => atRunTime))
    workspace.notify(`warning: ${formatProblem(problem, workspace.cwd)}`);
  const able = async (name: string) => byDriver(await resolveTarget(workspace, name));
  const unsupported = options.devices.length
    ? unsupportedSteps(loaded, await Promise.all(options.devices.map(able)), await mapByName(switchedDevices(loaded), able))
    : [];
  refuseProblems([...problems.filter(({ atRunTime }) => !atRunTime), ...unsupported], workspace.cwd);
  return [...new Set(planJobs(workspace, loaded, options).map(({ scenario }) => scenario))];
}

/** Connects the pool. A device that cannot be reached is left out, so long as another can. */
async function connectPool(
  progress: Progress,
  devices: Devices,
  targets: ResolvedTarget[],
  jobs: number,
  warn: (message: string) => void,
) {
  const connections = targets.flatMap((target) => {
    // A grid bills for a session whether or not there is a scenario for it.
    const count = Math.min(target.sessions, jobs);
    return Array.from({ length: count }, (_, i) =>
      devices.connect(progress, target, count > 1 ? `${target.name} #${i + 1}` : target.name),
    );
  });
  const outcomes = await Promise.allSettled(connections);
  const sessions = outcomes.flatMap((outcome) => (outcome.status === 'fulfilled' ? [outcome.value] : []));
  const faults = outcomes.flatMap((outcome): unknown[] => (outcome.status === 'rejected' ? [outcome.reason] : []));
  const fatal = faults.find((fault) => hasCode(fault, 'bad_input', 'interrupted')) ?? (sessions.length ? undefined : faults[0]);
  if (fatal) throw fatal;
  for (const fault of faults) warn(`Going on without one device: ${messageOf(fault)}`);
  return sessions;
}

/** Runs the selected scenarios and writes the reports. Bad input throws, before any gesture; all else is in the result. */
export async function runTests(progress: Progress, workspace: Workspace, options: TestOptions): Promise<RunResult> {
  const { cwd, env, secrets, settings, reader } = workspace;
  const startedAt = new Date().toISOString();
  const began = progress.now();
  const loaded = loadScenarios(workspace, options);
  const problems = loaded.flatMap((scenario) => scenario.problems);
  // With no device named there is nothing more to find out cheaply, and looking for one may fail.
  if (!options.devices.length) refuseProblems(problems, cwd);
  const jobs = planJobs(workspace, loaded, options);
  const scenarios = [...new Set(jobs.map(({ scenario }) => scenario))];

  const devices = new Devices(workspace);
  const reporting = new Reporting({ ...options.report, folders: [cwd] }, secrets, options.listeners);
  const { emit } = reporting;
  const outcome: Pick<RunResult, 'scenarios' | 'failure'> = { scenarios: [] };
  try {
    const targets = await chooseTargets(progress, workspace, options.devices);
    const others = switchedDevices(scenarios);
    const declared = await mapByName(others, async (name) => byDriver(await resolveTarget(workspace, name)));
    refuseProblems([...problems, ...unsupportedSteps(scenarios, targets.map(byDriver), declared)], cwd);
    if (options.video) findFfmpeg(env);
    const hooks = await modelHooks(workspace, scenarios, options);
    emit({ type: 'run_start', devices: targets.flatMap(({ name, sessions }) => Array.from({ length: sessions }, () => name)) });

    const live = scenarios.filter((scenario) => !options.compiled.replay || readCompiled(scenario).state !== 'fresh');
    const [sessions] = await Promise.all([
      connectPool(progress, devices, targets, jobs.length, (message) => emit({ type: 'warning', message })),
      live.length > 0 && reader.warmUp(progress, labelsIn(live)),
    ]);
    const sessionOf = (scope: Progress, name: string) => devices.open(scope, name);
    const connected = await mapByName(others, async (name) => byConnection(await sessionOf(progress, name)));
    refuseProblems(unsupportedSteps(scenarios, sessions.map(byConnection), connected), cwd);

    const { compiled, retries = 0, bail = false, video } = options;
    outcome.scenarios = await runSuite(progress, jobs, sessions, {
      timeoutMs: settings.timeout * 1000,
      emit,
      sessionOf,
      cwd,
      env,
      compiled,
      retries,
      bail,
      video,
      frames: options.report.html !== undefined,
      ...hooks,
    });
    progress.signal.throwIfAborted();
  } catch (cause) {
    const error = toMirroirError(progress.signal.aborted ? progress.signal.reason : cause);
    if (error.exitCode === 2) {
      await Promise.all([reporting.flush(), devices.closeAll(progress)]);
      throw error;
    }
    outcome.failure = toFailure(error);
    if (!outcome.scenarios.length) outcome.scenarios = jobs.map(({ scenario }) => notRun(scenario, cwd, 'the run did not start'));
  }

  const status = statusOf(outcome.scenarios, outcome.failure);
  const result: RunResult = {
    version: RESULT_VERSION,
    status,
    startedAt,
    durationMs: Math.round(progress.now() - began),
    ...outcome,
  };
  emit({ type: 'run_end', result });
  const noted = noteFailures(workspace, result.scenarios).catch((error: unknown) =>
    workspace.notify(`warning: ${messageOf(error)}`),
  );
  const flushed = reporting.flush();
  await Promise.allSettled([flushed, noted, devices.closeAll(progress)]);
  await flushed;
  return result;
}
