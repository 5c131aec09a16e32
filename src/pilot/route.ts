import type { StepDefinition } from '../steps/definition.ts';
import type { Written } from './actions.ts';
import type { View } from './cockpit.ts';

/** The same step on the same screen is allowed this often. Once more is a loop. */
const REPEATS = 2;
/** How many moves the models are shown. */
const RECALLED = 15;

export interface Move {
  step: Written;
  definition: StepDefinition;
  /** The screen that it was taken on, and the step. */
  situation: string;
  /** Its number in the device's history, when it passed. */
  number?: number;
  result: string;
  screenChanged: boolean;
  /** It was part of a loop that came back to where it began. */
  circled?: boolean;
}

/** The status bar's clock would make every screen new. */
export const situationOf = ({ lines }: View, step: Written): string =>
  JSON.stringify([lines.filter(({ y }) => y > 0.055).map(({ text }) => text), step]);

const touches = ({ definition }: Move): boolean => 'point' in definition.args.properties;

/** The moves made so far, and which of them led anywhere. */
export class Route {
  readonly moves: Move[] = [];

  /** Whether taking this step would go round once more. If so, the rounds made are left off the path. */
  closesLoop(situation: string): boolean {
    const rounds = this.moves.filter((move) => move.situation === situation);
    if (rounds.length < REPEATS) return false;
    const start = this.moves.findIndex((move) => move.situation === situation && !move.circled);
    for (const move of start < 0 ? [] : this.moves.slice(start)) move.circled = true;
    return true;
  }

  get recent() {
    return this.moves.slice(-RECALLED).map(({ step, result, screenChanged }) => ({ step, result, screenChanged }));
  }

  /** The history numbers of the steps worth saving: no loops, and no touch that did nothing, unless it gave a field the focus. */
  get path(): number[] {
    const passed = this.moves.filter(({ number, circled }) => number !== undefined && !circled);
    return passed
      .filter((move, i) => move.screenChanged || !touches(move) || passed[i + 1]?.definition.keys)
      .map(({ number }) => number!);
  }
}
