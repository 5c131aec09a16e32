import { hasCode, MirroirError } from '../core/errors.ts';
import { type Emit, STRUCTURAL_KEYS, type StepResult, toFailure } from '../core/events.ts';
import type { Progress } from '../core/progress.ts';
import type { ExecutorOptions } from '../runner/executor.ts';
import { type Scenario, stepsOf } from '../scenario/load.ts';
import { needsOf, planOf } from '../steps/inspect.ts';
import { isWayOut } from './blocked-apps.ts';
import type { Handset } from './handset.ts';

/** Two runs that each switch to the other's device would wait for ever. */
const BORROW_MS = 60_000;

export interface StepsOutcome {
  /** One for each step, with secrets masked. */
  results: StepResult[];
  /** The first failure, with secrets masked. */
  error: MirroirError | undefined;
}

type Hooks = Pick<ExecutorOptions, 'timeoutMs' | 'emit' | 'askModel' | 'sessionOf' | 'beforeStep'>;

/** Refuses whatever can be refused before the first gesture, and gives the devices that `target` steps name. */
async function admit(progress: Progress, handset: Handset, scenario: Scenario): Promise<Map<string, Handset>> {
  const { owner } = handset;
  const others = new Map<string, Handset>();
  let device = handset;
  for (const step of stepsOf(scenario)) {
    await owner.guard.admit(progress, step, device.session);
    const name = planOf(step).device;
    if (name !== undefined) {
      device = await owner.open(progress, name);
      others.set(name, device);
    }
    const { driver } = device.session;
    if (needsOf(step).some((need) => !driver[need]))
      throw new MirroirError('unsupported', `${device.name} cannot do ${step.type}`);
  }
  return others;
}

/** Runs `work` with the turns of other devices too. Stopping any of them stops it. */
const holding = <T>(progress: Progress, [first, ...rest]: Handset[], work: (progress: Progress) => Promise<T>): Promise<T> =>
  first ? first.queue.run(progress, (scope) => holding(scope, rest, work), BORROW_MS) : work(progress);

/** What steps say of the screen may come from the blocked app. */
function withheld({ results }: StepsOutcome, refusal: MirroirError): StepsOutcome {
  const bare = results.map(({ message: _, data: __, steps: ___, ...result }) => result);
  const last = bare.findLast(({ status }) => status !== 'skipped');
  if (last) Object.assign(last, { status: 'failed', message: refusal.message });
  return { results: bare, error: refusal };
}

/** Admits every step, then has `run` run them with the hooks that hold each to the rules. The caller has the handset's turn. */
export async function guardedRun(
  outer: Progress,
  handset: Handset,
  scenario: Scenario,
  emit: Emit,
  run: (progress: Progress, hooks: Hooks) => Promise<StepsOutcome>,
): Promise<StepsOutcome> {
  const { guard, options, workspace } = handset.owner;
  const others = await admit(outer, handset, scenario);
  const used = [...new Set([handset, ...others.values()])];
  const { results, error } = await holding(outer, used.slice(1), async (progress) => {
    const inputs = used.map(({ session }) => session.reaction);
    let current = handset;
    let untouched = true;
    const outcome = await run(progress, {
      timeoutMs: workspace.settings.timeout * 1000,
      emit,
      askModel: options.askModel,
      async sessionOf(_, name) {
        if (!others.has(name)) throw new MirroirError('bad_input', 'The device of a target step cannot come from remember');
        current = others.get(name)!;
        return current.session;
      },
      async beforeStep(scope, step, session) {
        if (handset.halting) progress.signal.throwIfAborted();
        await guard.beforeStep(scope, step, session, untouched);
        untouched &&= isWayOut(step);
      },
    });
    current.lost ||= hasCode(outcome.error, 'device_lost');
    let refusal: MirroirError | undefined;
    for (const [i, { session, lost }] of used.entries()) {
      if (!lost) refusal = (await guard.afterSteps(progress, session, session.reaction !== inputs[i])) ?? refusal;
    }
    return refusal ? withheld(outcome, refusal) : outcome;
  });
  const { secrets } = workspace;
  const failure = error && secrets.maskAll(toFailure(error), STRUCTURAL_KEYS);
  return {
    results: secrets.maskAll(results, STRUCTURAL_KEYS),
    error: failure && new MirroirError(failure.code, failure.message, failure),
  };
}
