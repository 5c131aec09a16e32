import { MirroirError, toMirroirError } from '../core/errors.ts';
import type { Artifact, Emit, StepHeading, StepResult } from '../core/events.ts';
import { NO_HINTS } from '../core/hints.ts';
import type { Progress } from '../core/progress.ts';
import { soundsSecret } from '../core/secrets.ts';
import { Device } from '../device/device.ts';
import type { Session } from '../device/session.ts';
import type { Target } from '../device/target.ts';
import type { HintBook } from '../replay/book.ts';
import { joinParts } from '../scenario/variables.ts';
import type { ScreenReader, Step, StepContext } from '../steps/definition.ts';
import { listsOf, planOf } from '../steps/inspect.ts';
import { headingAhead, headingOf, skippedResult } from './headings.ts';

export interface ExecutorOptions {
  session: Session;
  timeoutMs: number;
  emit: Emit;
  /** The number that events carry. */
  scenario: number;
  /** Steps from any other file name theirs. */
  file: string;
  /** How a path is shown. */
  display(path: string): string;
  save(kind: Artifact['kind'], name: string, extension: string, data: Buffer): Promise<string>;
  warn(message: string): void;
  /** The session of another device, for the `target` step. */
  sessionOf(progress: Progress, device: string): Promise<Session>;
  askModel?: ScreenReader;
  /** Called before each step at any depth. It may throw to refuse it. */
  beforeStep?(progress: Progress, step: Step, session: Session): Promise<void>;
  /** Called after each step that ran. It may add to the result. */
  afterStep?(progress: Progress, step: Step, session: Session, result: StepResult): Promise<void>;
}

/** The step at which a run first failed. */
export interface Fault {
  error: MirroirError;
  step: Step;
  path: string;
  heading: StepHeading;
  session: Session;
}

/** The step with its `{names}` filled in. */
function filled(step: Step, remembered: Map<string, string>): Step {
  const fill = (name: string) => {
    const value = remembered.get(name);
    if (value !== undefined) return value;
    throw new MirroirError('step_failed', `{${name}} has no value`, {
      hint: 'The remember step that fills it did not run, or found nothing.',
    });
  };
  const put = (data: unknown, [key, ...rest]: string[], value: string): unknown =>
    key === undefined ? value : { ...(data as object), [key]: put(Reflect.get(data as object, key), rest, value) };
  const args = step.templates.reduce<unknown>((data, { path, parts }) => put(data, path, joinParts(parts, fill)), step.args);
  return { ...step, args: args as Step['args'] };
}

/** The only executor: scenarios, agents and scripts all run their steps here, live or compiled. */
export class Executor {
  readonly remembered = new Map<string, string>();
  session: Session;
  book: HintBook | undefined;
  fault: Fault | undefined;
  /** Called at the first failure, while the screen still shows it. */
  onFault: ((fault: Fault) => Promise<void>) | undefined;
  readonly #options: ExecutorOptions;

  constructor(options: ExecutorOptions) {
    this.#options = options;
    this.session = options.session;
  }

  /** Runs steps until one fails, and gives every step a result. `prefix` starts their paths. */
  async runSteps(progress: Progress, steps: Step[], prefix = '', depth = 0, repeating: Target[] = []) {
    const results: StepResult[] = [];
    let error: MirroirError | undefined;
    for (const [index, step] of steps.entries()) {
      if (error) results.push(this.skipped(step));
      else {
        const outcome = await this.#runStep(progress, step, prefix + index, depth, repeating);
        results.push(outcome.result);
        error = outcome.error;
      }
    }
    return { results, error };
  }

  skipped(step: Step): StepResult {
    return { ...skippedResult(step), ...this.#fileOf(step) };
  }

  #fileOf({ location: { file } }: Step): Pick<StepHeading, 'file'> {
    return file === this.#options.file ? {} : { file: this.#options.display(file) };
  }

  async #runStep(outer: Progress, written: Step, path: string, depth: number, repeating: Target[]) {
    const { emit, scenario, timeoutMs, beforeStep, afterStep } = this.#options;
    const { session } = this;
    const progress = outer.logging((message) => emit({ type: 'log', scenario, message }));
    const startedAt = progress.now();
    let step = written;
    let error: MirroirError | undefined;
    try {
      step = filled(written, this.remembered);
    } catch (cause) {
      error = toMirroirError(cause);
    }
    const { types } = planOf(step);
    if (types && session.field && soundsSecret(session.field.label)) session.secrets.add(types);
    const heading = { ...headingOf(step), ...this.#fileOf(step) };
    emit({ type: 'step_start', scenario, path, depth, heading: { ...heading, ...headingAhead(step) } });

    const result: StepResult = { ...heading, status: 'passed', durationMs: 0, healed: false };
    let miss: string | undefined;
    const hints =
      this.book?.forStep(path, (reason) => {
        miss ??= reason;
      }) ?? NO_HINTS;
    const context: StepContext = {
      ...this.#options,
      device: new Device({ session, progress, hints, timeoutMs, repeating }),
      progress,
      step,
      remembered: this.remembered,
      askModel: this.#options.askModel,
      runSteps: async (field, options) => {
        const [, list = []] = listsOf(step).find(([key]) => key === field) ?? [];
        const loops = options?.repeating ? [...repeating, options.repeating] : repeating;
        const inner = await this.runSteps(progress, list, `${path}.${field}.`, depth + 1, loops);
        result.steps ??= [];
        result.steps.push(...inner.results);
        if (inner.error) throw inner.error;
      },
      switchTo: async (device) => {
        this.session = await this.#options.sessionOf(progress, device);
      },
    };

    try {
      if (error) throw error;
      progress.signal.throwIfAborted();
      await beforeStep?.(progress, step, session);
      const { skipped, ...outcome } = (await step.definition.run(context, step.args)) ?? {};
      Object.assign(result, outcome, skipped && { status: 'skipped' }, miss && !skipped && { healed: true, healReason: miss });
    } catch (cause) {
      error = toMirroirError(progress.signal.aborted ? progress.signal.reason : cause);
      Object.assign(result, { status: 'failed', message: error.message });
    }
    result.durationMs = Math.round(progress.now() - startedAt);
    if (error && !this.fault) {
      this.fault = { error, step, path, heading, session };
      await this.onFault?.(this.fault);
    }
    await afterStep?.(progress, step, session, result);
    emit({ type: 'step_end', scenario, path, depth, result });
    return { result, error };
  }
}
