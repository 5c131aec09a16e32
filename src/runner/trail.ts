import type { Reaction } from '../device/reaction.ts';
import type { Session } from '../device/session.ts';
import type { Step } from '../steps/definition.ts';

/** Each holds a whole frame. */
const KEPT_INPUTS = 10;
const KEPT_STEPS = 40;
/** After these, the scenario itself may have left the app that it launched. */
const LEAVING = ['home', 'back', 'app_switcher', 'spotlight', 'open_url', 'reset_app', 'clear_state', 'press_key', 'swipe'];

export interface SentInput {
  step: Step;
  session: Session;
  reaction: Reaction;
  /** The label that it touched. */
  label: string | undefined;
}

/** A scenario's latest inputs, for its diagnosis and its frames. */
export class Trail {
  readonly inputs: SentInput[] = [];
  /** The input that opened the app which should still be in front. */
  launch: SentInput | undefined;
  /** The latest steps, ending with the one that is running. */
  readonly steps: Step[] = [];
  readonly #stops: (() => void)[] = [];

  follow(session: Session): void {
    const listener = (reaction: Reaction) => {
      const step = this.steps.at(-1);
      if (!step) return;
      const last = this.lastOf(step);
      // A capability that works through the screen sends inputs of its own, which say more than it does.
      if (last && !last.reaction.input.gesture) this.inputs.pop();
      const input = { step, session, reaction, label: reaction.input.pressed && session.field?.label };
      if (this.inputs.push(input) > KEPT_INPUTS) this.inputs.shift();
      if (step.definition.name === 'launch') this.launch = input;
      else if (LEAVING.includes(step.definition.name)) this.launch = undefined;
    };
    session.onInput.add(listener);
    this.#stops.push(() => session.onInput.delete(listener));
  }

  begin(step: Step): void {
    if (this.steps.push(step) > KEPT_STEPS) this.steps.shift();
  }

  /** The last input, if that step sent it. */
  lastOf(step: Step): SentInput | undefined {
    const last = this.inputs.at(-1);
    return last?.step === step ? last : undefined;
  }

  close(): void {
    for (const stop of this.#stops) stop();
  }
}
