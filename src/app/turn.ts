import { resolve } from 'node:path';
import { MirroirError } from '../core/errors.ts';
import { type Emit, type ScenarioResult, STRUCTURAL_KEYS, toFailure } from '../core/events.ts';
import { displayPath, fileNameOf } from '../core/files.ts';
import type { Size } from '../core/geometry.ts';
import { NO_HINTS } from '../core/hints.ts';
import type { Progress } from '../core/progress.ts';
import { MASK, soundsSecret } from '../core/secrets.ts';
import { Device } from '../device/device.ts';
import type { Scope, Session } from '../device/session.ts';
import type { Target } from '../device/target.ts';
import { HintBook } from '../replay/book.ts';
import { Executor } from '../runner/executor.ts';
import { runScenario } from '../runner/scenario.ts';
import { findScenarios } from '../scenario/find.ts';
import { loadScenario, type Scenario } from '../scenario/load.ts';
import { refuseProblems } from '../scenario/problems.ts';
import type { Step } from '../steps/definition.ts';
import { planOf, targetsOf } from '../steps/inspect.ts';
import { guardedRun, type StepsOutcome } from './guarded-run.ts';
import type { Handset } from './handset.ts';
import { movePath } from './history.ts';
import type { Place } from './look.ts';
import { explainer } from './model-options.ts';
import type { Sight } from './sight.ts';
import { loadSteps, refuseSteps, type StepInput } from './step-input.ts';

export type { StepsOutcome };

export interface RunOptions {
  /** Goes on after a step that the app failed. */
  keepGoing?: boolean;
  /** Told of this run's events alone, with secrets masked. */
  onEvent?: Emit;
}

export interface ScenarioRun extends Pick<RunOptions, 'onEvent'> {
  /** A name or a path, as `mirroir test` takes. With `text`, the path that it would have. */
  scenario: string;
  /** Its YAML, when that is not to be read from the file. */
  text?: string;
  /** As `-e`. */
  env?: Record<string, string>;
  /** Narrows it to some of its steps, which then run live on the device as it stands. */
  part?(scenario: Scenario): Scenario;
}

/** One caller's exclusive use of a handset. */
export class Turn {
  readonly handset: Handset;
  readonly progress: Progress;
  readonly #nextRun: () => number;

  constructor(handset: Handset, progress: Progress, nextRun: () => number) {
    this.handset = handset;
    this.progress = progress;
    this.#nextRun = nextRun;
  }

  /** The device for what no step does, once the permission is there. It is refused while a blocked app is in front. */
  async device(permission: string): Promise<Device> {
    this.handset.owner.guard.permissions.demand(permission);
    return new Device(await this.#seeing());
  }

  async look(options?: { ocr?: boolean }): Promise<Sight> {
    return this.#unblocked(await this.handset.eyes.look(await this.#seeing(), options));
  }

  /** Every match of each target, best first. */
  async find(targets: Target[]): Promise<Size & { matches: Place[][] }> {
    return this.#unblocked(await this.handset.eyes.find(await this.#seeing(), targets));
  }

  /** The target for an element of the last look. Throws once the screen has changed. */
  async targetOf(id: string): Promise<Target> {
    return this.handset.eyes.targetOf(await this.#seeing(), id);
  }

  async run(input: StepInput, { keepGoing = false, onEvent }: RunOptions = {}): Promise<StepsOutcome> {
    const { owner, session, history, artifacts } = this.handset;
    const { workspace, options, guard } = owner;
    const scenario = loadSteps(workspace, input, options.variables ?? {});
    guard.confinement?.refuseFiles(scenario);
    refuseSteps(scenario, input, scenario.problems, workspace.cwd);

    return guardedRun(this.progress, this.handset, scenario, this.#emitter(onEvent), async (progress, hooks) => {
      const id = this.#nextRun();
      let index = 0;
      const executor = new Executor({
        ...hooks,
        beforeStep: async (scope, step, device) => {
          await hooks.beforeStep?.(scope, step, device);
          await this.#refusePrying(step, device);
        },
        emit: (event) => hooks.emit('path' in event ? { ...event, path: movePath(event.path, index) } : event),
        session,
        scenario: id,
        file: scenario.file,
        display: (path) => displayPath(path, workspace.cwd),
        save: artifacts.save,
        warn: (message) => hooks.emit({ type: 'warning', scenario: id, message }),
      });
      const outcome: StepsOutcome = { results: [], error: undefined };
      let halted = false;
      for (const step of [...scenario.before, ...scenario.steps, ...scenario.after]) {
        index = outcome.results.length;
        if (halted && !scenario.after.includes(step)) {
          outcome.results.push(executor.skipped(step));
          continue;
        }
        this.#noteSecret(step);
        executor.book = new HintBook(undefined, true);
        const { results, error } = await executor.runSteps(progress, [step]);
        outcome.results.push(...results);
        outcome.error ??= error;
        halted ||= error !== undefined && !(keepGoing && error.exitCode === 1);
        if (!error) history.add({ type: step.type, args: step.args, hints: executor.book.hints, geometry: session.geometry });
      }
      // The next call starts on this device again, and so must the next step of a saved scenario.
      if (executor.session !== session)
        history.add({ type: 'target', args: { device: session.name }, hints: [], geometry: session.geometry });
      return outcome;
    });
  }

  async runScenario({ scenario: name, text, env = {}, onEvent, part }: ScenarioRun): Promise<ScenarioResult> {
    const { owner, session, history } = this.handset;
    const { workspace, options, guard } = owner;
    const { cwd, secrets, settings } = workspace;
    guard.permissions.demand('run_scenario');
    const file = text === undefined ? oneScenario(workspace, name) : resolve(cwd, name);
    guard.confinement?.readable(file);
    const variables = { ...workspace.env, ...options.variables, ...env };
    const whole = loadScenario(file, { env: variables, secrets, text, hasModel: options.askModel !== undefined });
    guard.confinement?.refuseFiles(whole);
    const scenario = part?.(whole) ?? whole;
    refuseProblems(scenario.problems, cwd);

    const id = this.#nextRun();
    let ran: ScenarioResult | undefined;
    const { results, error } = await guardedRun(
      this.progress,
      this.handset,
      scenario,
      this.#emitter(onEvent),
      async (progress, hooks) => {
        const folder = resolve(cwd, settings.screenshotDir, fileNameOf(secrets.mask(scenario.name)));
        const compiled = { replay: !part, record: false };
        ran = await runScenario(progress, scenario, session, {
          ...hooks,
          id,
          attempt: 0,
          folder,
          cwd,
          env: workspace.env,
          compiled,
          resume: part !== undefined,
          explain: explainer(workspace),
        });
        const { failure, steps } = ran;
        return { results: steps, error: failure && new MirroirError(failure.code, failure.message, failure) };
      },
    );
    const result: ScenarioResult = { ...secrets.maskAll(ran!, STRUCTURAL_KEYS), steps: results };
    if (error) {
      // It quotes the screen, which may be a blocked app's.
      if (error.code === 'forbidden') result.diagnosis = undefined;
      result.status = error.exitCode === 1 ? 'failed' : 'error';
      result.failure = { ...toFailure(error), step: result.failure?.step };
    } else if (text === undefined) {
      const args = { file, ...(Object.keys(env).length > 0 && { env }) };
      history.add({ type: 'run', args, hints: undefined, geometry: session.geometry });
    }
    this.#emitter(onEvent)({ type: 'scenario_end', scenario: id, result });
    return result;
  }

  /** A field that was touched by its place has no label, so the text that was last seen by it says what it is. */
  #noteSecret(step: Step): void {
    const { session, eyes } = this.handset;
    const { types } = planOf(step);
    if (!types || step.templates.length || session.field?.label !== '') return;
    if (eyes.labelsBy(session.field.box).some(soundsSecret)) session.secrets.add(types);
  }

  /** A pattern could pick a secret off the screen a letter at a time, too little to be masked. */
  async #refusePrying(step: Step, session: Session): Promise<void> {
    const pries = planOf(step).fills || targetsOf(step).some(({ regex }) => regex !== undefined);
    if (!pries || !session.secrets.size || !this.handset.owner.guard.confinement) return;
    const device = new Device({ ...(await this.#seeing()), session });
    if ((await device.read(await device.rest())).some(({ text }) => text === MASK))
      throw new MirroirError('forbidden', 'A pattern cannot be used while the screen shows a secret', {
        hint: 'Use a plain label.',
      });
  }

  #emitter(onEvent: Emit | undefined): Emit {
    return (event) => {
      this.handset.emit(event);
      onEvent?.(this.handset.session.secrets.maskAll(event, STRUCTURAL_KEYS));
    };
  }

  async #seeing(): Promise<Scope> {
    const { session, owner } = this.handset;
    await owner.guard.apps.refuseFront(this.progress, session);
    return { session, progress: this.progress, hints: NO_HINTS, timeoutMs: owner.workspace.settings.timeout * 1000 };
  }

  /** A blocked app may have come up while the screen was coming to rest. */
  async #unblocked<T>(seen: T): Promise<T> {
    await this.#seeing();
    return seen;
  }
}

/** The file of the one scenario that a name or a path means. */
export function oneScenario({ scenarioDirs, cwd }: Handset['owner']['workspace'], name: string): string {
  const [file, ...more] = findScenarios([name], scenarioDirs, cwd);
  if (file && !more.length) return file;
  throw new MirroirError('bad_input', `"${name}" names several scenarios`, { hint: 'Name one.' });
}
