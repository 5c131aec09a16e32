import { hasCode, MirroirError } from '../core/errors.ts';
import type { Progress } from '../core/progress.ts';
import { counted, quoted } from '../core/text.ts';
import type { Model } from '../models/model.ts';
import type { Step } from '../steps/definition.ts';
import { assertVisible } from '../steps/index.ts';
import { titleOf } from '../steps/inspect.ts';
import { type Decision, describeActions, readDecision, readPlan } from './actions.ts';
import type { Cockpit, View } from './cockpit.ts';
import { riskOf } from './risk.ts';
import { Route, situationOf } from './route.ts';
import type { Trace } from './trace.ts';

/** Unusable answers in a row, and new plans in all. */
const BAD_ANSWERS = 3;
const NEW_PLANS = 3;

export interface Role {
  model: Model;
  prompt: string;
}

export interface Mission {
  /** With each secret as its `${NAME}`. */
  goal: string;
  /** Null stands for a secret's value. */
  variables: Record<string, string | null>;
  roles: Record<'planner' | 'actor', Role>;
  maxSteps: number;
  trace?: Trace;
}

const givenUp = (message: string, hint?: string) => new MirroirError('step_failed', message, { hint });

/** Pursues a goal: a planner writes a route, and an actor picks each step from the screen. */
export class Pilot {
  readonly route = new Route();
  readonly #progress: Progress;
  readonly #cockpit: Cockpit;
  readonly #mission: Mission;

  constructor(progress: Progress, cockpit: Cockpit, mission: Mission) {
    this.#progress = progress;
    this.#cockpit = cockpit;
    this.#mission = mission;
  }

  /** Gives the label that shows the goal is reached, once it has been seen on the screen. Throws otherwise. */
  async fly(): Promise<string> {
    const cockpit = this.#cockpit;
    const { maxSteps } = this.#mission;
    let view = await cockpit.look();
    let plan = await this.#plan(view);
    let plans = 0;
    let lookedAgain = false;
    for (let turns = 0; turns < maxSteps; turns++) {
      const decision = await this.#ask('actor', view, { plan }, (answer) => this.#checked(readDecision(answer, cockpit.offered)));
      if (decision.kind === 'impossible') throw givenUp(`The model gave up: ${decision.reason}`);

      // A slow app may answer while the model thinks, and its choice is then for a screen that has gone.
      const now = await cockpit.look();
      const last = this.route.moves.at(-1);
      if (last) last.screenChanged ||= now.changed;
      lookedAgain = now.changed && !lookedAgain;
      view = now;
      if (lookedAgain) continue;

      const step = decision.kind === 'done' ? { [assertVisible.name]: decision.label } : decision.step;
      const situation = situationOf(view, step);
      if (this.route.closesLoop(situation)) {
        if (++plans > NEW_PLANS) throw givenUp(`The model still goes in circles after ${counted(NEW_PLANS, 'new plan')}`);
        plan = await this.#plan(view, `${JSON.stringify(step)} has been tried twice on this screen, and led nowhere.`);
        continue;
      }

      const loaded = cockpit.load(step);
      if (decision.kind === 'step') await this.#clear(decision, loaded, view);
      const outcome = await cockpit.run(step);
      view = await cockpit.look();
      const passed = typeof outcome === 'number';
      const result = passed ? 'passed' : [outcome.message, outcome.hint].filter(Boolean).join('. ');
      this.route.moves.push({
        step,
        definition: loaded.definition,
        situation,
        number: passed ? outcome : undefined,
        result,
        screenChanged: view.changed,
      });
      const unchanged = passed && !view.changed && loaded.definition.effect !== 'read';
      cockpit.say(
        `${passed ? '✓' : '✗'} ${titleOf(loaded)}${passed ? '' : `: ${outcome.message}`}${unchanged ? ' (the screen did not change)' : ''}`,
      );
      if (passed && decision.kind === 'done') return decision.label;
    }
    throw givenUp(`The goal was not reached in ${counted(maxSteps, 'step')}`, 'Raise --max-steps, or split the goal.');
  }

  /** A step that does not fit its definition is an unusable answer like any other. */
  #checked(decision: Decision): Decision {
    if (decision.kind === 'step') this.#cockpit.load(decision.step);
    return decision;
  }

  async #clear(decision: Extract<Decision, { kind: 'step' }>, step: Step, view: View): Promise<void> {
    const { field, holdsSecret, confirm } = this.#cockpit;
    const risk =
      riskOf(step, { goal: this.#mission.goal, view, field: field(), holdsSecret }) ??
      (decision.destructive && 'the model calls it destructive');
    if (
      !risk ||
      (await confirm(`Allow ${titleOf(step)}? It needs your word, as ${risk}. The model says: ${quoted(decision.why)}`))
    )
      return;
    throw givenUp(`Stopped before ${titleOf(step)}, as ${risk}`, 'Allow it when asked, or pass --yes.');
  }

  async #plan(view: View, problem?: string): Promise<string[]> {
    const plan = await this.#ask('planner', view, { problem }, readPlan);
    this.#cockpit.say([problem ? 'New plan:' : 'Plan:', ...plan.map((stage, i) => `  ${i + 1}. ${stage}`)].join('\n'));
    return plan;
  }

  /** Asks until `read` takes the answer, telling the model each time what was wrong with it. */
  async #ask<T>(role: 'planner' | 'actor', { picture, lines }: View, more: object, read: (answer: string) => T): Promise<T> {
    const { goal, variables, roles, trace } = this.#mission;
    const { model, prompt } = roles[role];
    const system = role === 'actor' ? `${prompt}\n\n${describeActions(this.#cockpit.offered)}` : prompt;
    let complaint = {};
    for (let answers = 1; ; answers++) {
      const data = { goal, variables, screenText: lines, history: this.route.recent, ...more, ...complaint };
      const keepReply = await trace?.request(role, { model: model.profile.name, system, ...data }, picture);
      const answer = await model.ask(this.#progress, {
        system,
        data,
        messages: [{ role: 'user', text: JSON.stringify(data), pictures: [picture] }],
      });
      await keepReply?.(answer);
      try {
        return read(answer);
      } catch (error) {
        if (!hasCode(error, 'bad_input')) throw error;
        if (answers === BAD_ANSWERS) {
          throw new MirroirError(
            'setup',
            `${model.profile.name} gave ${BAD_ANSWERS} unusable answers in a row: ${error.message}`,
            { hint: 'Try a stronger model.' },
          );
        }
        complaint = { problem: `Your last answer could not be used. ${error.message}` };
      }
    }
  }
}
