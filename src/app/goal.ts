import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { hasCode, MirroirError } from '../core/errors.ts';
import type { Progress } from '../core/progress.ts';
import { duration } from '../core/text.ts';
import { openModel } from '../models/model.ts';
import { readPrompt } from '../models/profiles.ts';
import type { Cockpit } from '../pilot/cockpit.ts';
import { type Mission, Pilot } from '../pilot/pilot.ts';
import { Trace } from '../pilot/trace.ts';
import { stepDefinitions } from '../steps/registry.ts';
import { standsAlone } from './aiming.ts';
import type { Handset } from './handset.ts';
import type { Saved } from './history.ts';
import { loadSteps, refuseSteps } from './step-input.ts';
import type { Turn } from './turn.ts';
import type { Workspace } from './workspace.ts';

/** Steps that are no way towards a goal, or that take a file. */
const NOT_OFFERED = ['screenshot', 'measure', 'remember', 'install_app'];

export interface GoalOptions {
  goal: string;
  model: string;
  /** The model that plans, when it is not the same. */
  planner?: string;
  maxSteps?: number;
  maxSeconds?: number;
  /** Where to save the path that succeeded, as a compiled scenario. */
  output?: string;
  overwrite?: boolean;
  /** A folder for each request, frame and reply. */
  trace?: string;
  /** Asked before a destructive step. The question has no secret in it. */
  confirm(question: string): Promise<boolean>;
  /** Told of each plan and step, with secrets masked. */
  say(message: string): void;
}

export interface GoalReached {
  /** The label that shows it. */
  label: string;
  /** How many steps the path has, without its dead ends. */
  steps: number;
  /** Their numbers in the device's history. */
  path: number[];
  saved?: Saved;
}

/** Throws for what is wrong with the options, before any device is needed. */
export function checkGoal(
  workspace: Workspace,
  { goal, model, planner = model, output, overwrite }: GoalOptions,
): Mission['roles'] {
  if (!goal.trim()) throw new MirroirError('bad_input', 'The goal is empty');
  if (output !== undefined && !overwrite && existsSync(resolve(workspace.cwd, output))) {
    throw new MirroirError('bad_input', `${output} exists`, { hint: 'Choose another name, or pass --force.' });
  }
  const role = (name: string, prompt: string) => {
    const opened = openModel(name, workspace);
    if (opened.obstacle) throw opened.obstacle;
    return { model: opened, prompt: readPrompt(prompt, workspace) };
  };
  return { planner: role(planner, 'planner'), actor: role(model, 'actor') };
}

function cockpitOf(turn: Turn, { confirm, say }: GoalOptions): Cockpit {
  const { owner, session, history } = turn.handset;
  const { workspace, guard, options } = owner;
  const { secrets } = workspace;
  const fraction = (pixels: number, side: number) => Number((pixels / side).toFixed(3));
  return {
    offered: stepDefinitions.filter(
      (step) =>
        standsAlone(step) &&
        !NOT_OFFERED.includes(step.name) &&
        guard.permissions.allows(step.name) &&
        (step.needs ?? []).every((need) => session.driver[need]),
    ),
    async look() {
      const { picture, elements, changed, width, height } = await turn.look();
      return {
        picture,
        changed,
        lines: elements.map(({ text, x, y }) => ({ text, x: fraction(x, width), y: fraction(y, height) })),
      };
    },
    load(step) {
      const scenario = loadSteps(workspace, [step], options.variables ?? {});
      refuseSteps(scenario, [step], scenario.problems, workspace.cwd);
      return scenario.steps[0]!;
    },
    async run(step) {
      const { error } = await turn.run([step]).catch((cause: unknown) => {
        if (hasCode(cause, 'forbidden', 'unsupported', 'bad_input')) return { error: cause };
        throw cause;
      });
      if (error && error.exitCode > 2) throw error;
      return error ?? history.last;
    },
    field: () => session.field?.label ?? '',
    holdsSecret: (text) => secrets.mask(text) !== text,
    confirm: (question) => turn.progress.race(confirm(secrets.mask(question))),
    say: (message) => say(secrets.mask(message)),
  };
}

/** Has models reach a goal on the device, under its permissions. It throws unless the goal's proof was seen on the screen. */
export async function runGoal(outer: Progress, handset: Handset, options: GoalOptions): Promise<GoalReached> {
  const {
    workspace,
    options: { variables = {} },
  } = handset.owner;
  const { cwd, secrets } = workspace;
  const { maxSteps = 40, maxSeconds = 600, output } = options;
  const roles = checkGoal(workspace, options);
  const hidden = Object.entries(variables).filter(([, value]) => secrets.mask(value) !== value);
  const goal = hidden.reduce((text, [name, value]) => text.replaceAll(value, () => `\${${name}}`), options.goal);
  const shown = { ...variables, ...Object.fromEntries(hidden.map(([name]) => [name, null])) };
  const trace = options.trace === undefined ? undefined : new Trace(resolve(cwd, options.trace), secrets);

  const late = () =>
    new MirroirError('step_failed', `The goal was not reached in ${duration(maxSeconds * 1000)}`, {
      hint: 'Raise --max-time, or split the goal.',
    });
  const { label, path } = await outer.within(maxSeconds * 1000, late, (progress) =>
    handset.take(progress, async (turn) => {
      const pilot = new Pilot(turn.progress, cockpitOf(turn, options), { goal, variables: shown, roles, maxSteps, trace });
      return { label: await pilot.fly(), path: pilot.route.path };
    }),
  );
  const saved =
    output === undefined ? undefined : await handset.history.save(resolve(cwd, output), { description: goal }, { only: path });
  return { label, steps: path.length, path, saved };
}
