import type { Diagnosis } from '../core/diagnosis.ts';
import { hasCode, type MirroirError, messageOf, toMirroirError } from '../core/errors.ts';
import { type ScenarioResult, toFailure } from '../core/events.ts';
import { displayPath } from '../core/files.ts';
import { NO_HINTS } from '../core/hints.ts';
import type { Progress } from '../core/progress.ts';
import type { Session } from '../device/session.ts';
import { HintBook } from '../replay/book.ts';
import { compiledPath, readCompiled, writeCompiled } from '../replay/file.ts';
import type { Scenario } from '../scenario/load.ts';
import { Artifacts } from './artifacts.ts';
import { type FaultEvidence, gatherEvidence, type Incident, refuseCrash } from './evidence.ts';
import { Executor, type ExecutorOptions, type Fault } from './executor.ts';
import { StepFrames } from './frames.ts';
import { Trail } from './trail.ts';
import { type StopVideo, startVideo } from './video.ts';

/** What `after` steps, and finishing a video, get once the run is interrupted. */
const CLEANUP_MS = 10_000;
const RESET_MS = 90_000;

export interface ScenarioOptions
  extends Pick<ExecutorOptions, 'timeoutMs' | 'emit' | 'sessionOf' | 'askModel' | 'beforeStep' | 'afterStep'> {
  /** The number that its events carry. */
  id: number;
  /** From 0. */
  attempt: number;
  /** For its screenshots, video and log. */
  folder: string;
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** Whether to use the compiled file, and whether to write it after a pass. */
  compiled: { replay: boolean; record: boolean };
  /** Starts from the device as it stands, where it would otherwise start afresh. */
  resume?: boolean;
  video?: boolean;
  /** Whether to keep a picture of each step. */
  frames?: boolean;
  /** Says why it failed. It must not throw. */
  explain?(progress: Progress, incident: Incident): Promise<Diagnosis>;
}

/** Runs one scenario once. It always gives a result, whatever goes wrong. */
export async function runScenario(
  progress: Progress,
  scenario: Scenario,
  session: Session,
  options: ScenarioOptions,
): Promise<ScenarioResult> {
  const { id, attempt, emit, cwd, folder, compiled } = options;
  const display = (path: string) => displayPath(path, cwd);
  const heading = { name: scenario.name, file: display(scenario.file), device: session.name };
  emit({ type: 'scenario_start', scenario: id, heading, attempt });
  const startedAt = progress.now();
  const warnings: string[] = [];
  const warn = (message: string) => {
    if (warnings.includes(message)) return;
    warnings.push(message);
    emit({ type: 'warning', scenario: id, message });
  };
  const artifacts = new Artifacts({
    folder,
    cwd,
    secrets: session.secrets,
    onSaved: (artifact) => emit({ type: 'artifact', scenario: id, artifact }),
  });

  const trail = new Trail();
  const frames = options.frames ? new StepFrames({ folder, startedAt, display, warn }) : undefined;
  const ocrCallsAtStart = new Map<Session, number>();
  const enter = async (scope: Progress, device: Session) => {
    if (!ocrCallsAtStart.has(device)) {
      trail.follow(device);
      device.locale = scenario.locale;
      ocrCallsAtStart.set(device, device.reader.ocrCalls);
      if (!options.resume) await scope.within(RESET_MS, 'Preparing the device', (inner) => device.reset(inner));
    }
    return device;
  };
  const sessionOf = async (scope: Progress, name: string) => enter(scope, await options.sessionOf(scope, name));
  const executor = new Executor({
    ...options,
    session,
    scenario: id,
    file: scenario.file,
    display,
    save: artifacts.save,
    warn,
    sessionOf,
    async beforeStep(scope, step, device) {
      trail.begin(step);
      await options.beforeStep?.(scope, step, device);
    },
    async afterStep(scope, step, device, result) {
      await frames?.add(scope, device, result, trail.lastOf(step));
      await options.afterStep?.(scope, step, device, result);
    },
  });
  let mode: ScenarioResult['mode'] = 'live';
  let diagnosis: Diagnosis | undefined;
  const explain = async (seen: FaultEvidence, fault?: Fault) => {
    if (hasCode(seen.error, 'interrupted')) return;
    const hints = (fault && executor.book?.forStep(fault.path, () => {})) ?? NO_HINTS;
    const run = { scenario, heading, attempt, compiled: mode === 'compiled', timeoutMs: options.timeoutMs };
    diagnosis = await options.explain?.(progress, { ...seen, ...run, fault, hints, trail, save: artifacts.save, warn });
  };
  let evidence: FaultEvidence | undefined;
  executor.onFault = async (fault) => {
    evidence = await gatherEvidence(progress, fault, artifacts, warn);
    await explain(evidence, fault);
  };

  const skip = (part: 'before' | 'steps' | 'after') => scenario[part].map((step) => executor.skipped(step));
  const parts = { before: skip('before'), steps: skip('steps'), after: skip('after') };
  const runPart = async (scope: Progress, part: keyof typeof parts) => {
    parts[part] = (await executor.runSteps(scope, scenario[part], part === 'steps' ? '' : `${part}.`)).results;
  };
  const cleanUp = (what: string, work: (scope: Progress) => Promise<void>) => progress.detached().within(CLEANUP_MS, what, work);

  let video: { file: string; stop: StopVideo } | undefined;
  let setback: MirroirError | undefined;
  try {
    await enter(progress, session);
    const file = compiled.replay ? readCompiled(scenario) : undefined;
    if (compiled.record || file?.state === 'fresh') await session.screen.look(progress);
    const { geometry } = session;
    const stored = file?.state === 'fresh' ? file.geometries[geometry] : undefined;
    if (file && file.state !== 'none' && !stored) {
      const reason = file.state === 'stale' ? file.reason : `it was not compiled for ${geometry}`;
      warn(
        `${display(compiledPath(scenario.file))} is stale, as ${reason}. Running live${compiled.record ? '' : '; "mirroir compile" renews it'}.`,
      );
    }
    if (stored) mode = 'compiled';
    if (stored || compiled.record) executor.book = new HintBook(stored, compiled.record);
    if (options.video) {
      const path = artifacts.pathFor('video', 'mp4');
      video = { file: path, stop: await startVideo(progress, session, path, options.env) };
    }

    await runPart(progress, 'before');
    if (!executor.fault) await runPart(progress, 'steps');
    if (progress.signal.aborted) await cleanUp('The after steps', (scope) => runPart(scope, 'after'));
    else if (!hasCode(executor.fault?.error, 'device_lost')) await runPart(progress, 'after');
    if (!executor.fault) await refuseCrash(progress, executor.session, artifacts);
    if (!executor.fault && executor.book && compiled.record) await writeCompiled(scenario, geometry, executor.book.hints);
  } catch (cause) {
    setback = toMirroirError(progress.signal.aborted ? progress.signal.reason : cause);
  }
  if (video) {
    const { file, stop } = video;
    await cleanUp('Finishing the video', stop).then(
      () => artifacts.add('video', file),
      (cause: unknown) => warn(`No video: ${messageOf(cause)}`),
    );
  }

  trail.close();
  const durationMs = Math.round(progress.now() - startedAt);
  if (setback && !evidence) await explain({ error: setback });
  if (frames)
    await (progress.signal.aborted
      ? cleanUp('Saving the frames', (scope) => frames.finish(scope)).catch(() => {})
      : frames.finish(progress));

  const error = evidence?.error ?? setback;
  return {
    ...heading,
    status: !error ? 'passed' : error.exitCode === 1 ? 'failed' : 'error',
    mode,
    durationMs,
    ocrCalls: [...ocrCallsAtStart].reduce((sum, [{ reader }, before]) => sum + reader.ocrCalls - before, 0),
    ...(parts.before.length > 0 && { before: parts.before }),
    steps: parts.steps,
    ...(parts.after.length > 0 && { after: parts.after }),
    ...(error && { failure: { ...toFailure(error), step: executor.fault?.heading } }),
    ...(diagnosis && { diagnosis }),
    warnings,
    artifacts: artifacts.list,
  };
}
