import { resolve } from 'node:path';
import { hasCode, MirroirError } from '../core/errors.ts';
import { type Emit, type ScenarioResult, STRUCTURAL_KEYS, type StepResult, toFailure } from '../core/events.ts';
import { displayPath, fileNameOf } from '../core/files.ts';
import type { Size } from '../core/geometry.ts';
import { NO_HINTS } from '../core/hints.ts';
import type { Progress } from '../core/progress.ts';
import { Device } from '../device/device.ts';
import type { Scope, Session } from '../device/session.ts';
import type { Target } from '../device/target.ts';
import { HintBook } from '../replay/book.ts';
import { Executor, type ExecutorOptions } from '../runner/executor.ts';
import { runScenario } from '../runner/scenario.ts';
import { findScenarios } from '../scenario/find.ts';
import { loadScenario, type Scenario, stepsOf } from '../scenario/load.ts';
import { refuseProblems } from '../scenario/problems.ts';
import { needsOf, planOf } from '../steps/inspect.ts';
import type { Handset } from './handset.ts';
import { movePath } from './history.ts';
import type { Place } from './look.ts';
import type { Sight } from './sight.ts';
import { loadSteps, refuseSteps, type StepInput } from './step-input.ts';

/** Two runs that each switch to the other's device would wait for ever. */
const BORROW_MS = 60_000;

export interface RunOptions {
  /** Goes on after a step that the app failed. */
  keepGoing?: boolean;
  /** Told of this run's events alone, with secrets masked. */
  onEvent?: Emit;
}

export interface StepsOutcome {
  /** One for each step, with secrets masked. */
  results: StepResult[];
  /** The first failure, with secrets masked. */
  error: MirroirError | undefined;
}

export interface ScenarioRun extends Pick<RunOptions, 'onEvent'> {
  /** A name or a path, as `mirroir test` takes. With `text`, the path that it would have. */
  scenario: string;
  /** Its YAML, when that is not to be read from the file. */
  text?: string;
  /** As `-e`. */
  env?: Record<string, string>;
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

    return this.#guarded(scenario, onEvent, async (hooks) => {
      const id = this.#nextRun();
      let index = 0;
      const executor = new Executor({
        ...hooks,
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
        executor.book = new HintBook(undefined, true);
        const { results, error } = await executor.runSteps(this.progress, [step]);
        outcome.results.push(...results);
        outcome.error ??= error;
        halted ||= error !== undefined && !(keepGoing && error.exitCode === 1);
        if (!error) history.add({ type: step.type, args: step.args, hints: executor.book.hints, geometry: geometryOf(session) });
      }
      // The next call starts on this device again, and so must the next step of a saved scenario.
      if (executor.session !== session)
        history.add({ type: 'target', args: { device: session.name }, hints: [], geometry: geometryOf(session) });
      return outcome;
    });
  }

  async runScenario({ scenario: name, text, env = {}, onEvent }: ScenarioRun): Promise<ScenarioResult> {
    const { owner, session, history } = this.handset;
    const { workspace, options, guard } = owner;
    const { cwd, secrets, settings } = workspace;
    guard.permissions.demand('run_scenario');
    const file = text === undefined ? oneScenario(workspace, name) : resolve(cwd, name);
    guard.confinement?.readable(file);
    const variables = { ...workspace.env, ...options.variables, ...env };
    const scenario = loadScenario(file, { env: variables, secrets, text, hasModel: options.askModel !== undefined });
    guard.confinement?.refuseFiles(scenario);
    refuseProblems(scenario.problems, cwd);

    const id = this.#nextRun();
    let ran: ScenarioResult | undefined;
    const { results, error } = await this.#guarded(scenario, onEvent, async (hooks) => {
      const folder = resolve(cwd, settings.screenshotDir, fileNameOf(secrets.mask(scenario.name)));
      const compiled = { replay: true, record: false };
      ran = await runScenario(this.progress, scenario, session, {
        ...hooks,
        id,
        attempt: 0,
        folder,
        cwd,
        env: workspace.env,
        compiled,
      });
      const { failure, steps } = ran;
      return { results: steps, error: failure && new MirroirError(failure.code, failure.message, failure) };
    });
    const result: ScenarioResult = { ...secrets.maskAll(ran!, STRUCTURAL_KEYS), steps: results };
    if (error) {
      result.status = error.exitCode === 1 ? 'failed' : 'error';
      result.failure = { ...toFailure(error), step: result.failure?.step };
    } else if (text === undefined) {
      const args = { file, ...(Object.keys(env).length > 0 && { env }) };
      history.add({ type: 'run', args, hints: undefined, geometry: geometryOf(session) });
    }
    this.#emitter(onEvent)({ type: 'scenario_end', scenario: id, result });
    return result;
  }

  /** Admits every step, then runs them with the hooks that hold each to the rules. */
  async #guarded(
    scenario: Scenario,
    onEvent: Emit | undefined,
    run: (hooks: Hooks) => Promise<StepsOutcome>,
  ): Promise<StepsOutcome> {
    const { handset, progress } = this;
    const { guard, options, workspace } = handset.owner;
    let device = handset;
    const others = new Map<string, Handset>();
    for (const step of stepsOf(scenario)) {
      await guard.admit(progress, step, device.session);
      const name = planOf(step).device;
      if (name !== undefined) {
        device = await handset.owner.open(progress, name);
        others.set(name, device);
      }
      if (needsOf(step).some((need) => !device.session.driver[need]))
        throw new MirroirError('unsupported', `${device.name} cannot do ${step.type}`);
    }

    const used = [...new Set([handset, ...others.values()])];
    const { results, error } = await holding(progress, used.slice(1), async () => {
      const inputs = used.map(({ session }) => session.reaction);
      const outcome = await run({
        timeoutMs: workspace.settings.timeout * 1000,
        emit: this.#emitter(onEvent),
        askModel: options.askModel,
        sessionOf: async (_, name) => {
          const other = others.get(name);
          if (other) return other.session;
          throw new MirroirError('bad_input', 'The device of a target step cannot come from remember');
        },
        beforeStep: (scope, step, session) => guard.beforeStep(scope, step, session),
      });
      handset.lost ||= hasCode(outcome.error, 'device_lost') && used.length === 1;
      for (const [i, { session }] of handset.lost ? [] : used.entries()) {
        const refusal = await guard.afterSteps(progress, session, session.reaction !== inputs[i]);
        if (refusal) return withheld(outcome, refusal);
      }
      return outcome;
    });
    const { secrets } = workspace;
    const failure = error && secrets.maskAll(toFailure(error), STRUCTURAL_KEYS);
    return {
      results: secrets.maskAll(results, STRUCTURAL_KEYS),
      error: failure && new MirroirError(failure.code, failure.message, failure),
    };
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

type Hooks = Pick<ExecutorOptions, 'timeoutMs' | 'emit' | 'askModel' | 'sessionOf' | 'beforeStep'>;

const geometryOf = ({ driver, screen: { last } }: Session): string =>
  last ? `${driver.platform} ${last.width}x${last.height}` : '';

/** The file of the one scenario that a name or a path means. */
export function oneScenario({ scenarioDirs, cwd }: Handset['owner']['workspace'], name: string): string {
  const [file, ...more] = findScenarios([name], scenarioDirs, cwd);
  if (file && !more.length) return file;
  throw new MirroirError('bad_input', `"${name}" names several scenarios`, { hint: 'Name one.' });
}

/** Runs `work` with the turns of other devices too. */
function holding<T>(progress: Progress, [first, ...rest]: Handset[], work: () => Promise<T>): Promise<T> {
  if (!first) return work();
  return new Promise<T>((done, fail) => {
    const waiting = (scope: Progress) =>
      new Promise<void>((started) => {
        const held = first.queue.run(scope, () => {
          started();
          return holding(progress, rest, work);
        });
        held.then(done, fail);
      });
    progress.within(BORROW_MS, `Waiting for ${first.name}`, waiting).catch(fail);
  });
}

/** What steps say of the screen may come from the blocked app. */
function withheld({ results }: StepsOutcome, refusal: MirroirError): StepsOutcome {
  const bare = results.map(({ message: _, data: __, steps: ___, ...result }) => result);
  const last = bare.findLast(({ status }) => status !== 'skipped');
  if (last) Object.assign(last, { status: 'failed', message: refusal.message });
  return { results: bare, error: refusal };
}
