import type { MirroirError } from '../core/errors.ts';
import type { Picture } from '../core/picture.ts';
import type { Step, StepDefinition } from '../steps/definition.ts';
import type { Written } from './actions.ts';

/** One look at the screen, with no secret in it. Places are screen fractions. */
export interface View {
  picture: Picture;
  lines: { text: string; x: number; y: number }[];
  /** Whether it differs from the look before. */
  changed: boolean;
}

/** The device and the person, as the pilot has them. */
export interface Cockpit {
  /** The steps that the device can do and the permissions allow. */
  offered: StepDefinition[];
  look(): Promise<View>;
  /** Checks a step and fills its variables in. Throws `bad_input`. */
  load(step: Written): Step;
  /** Gives the step's number in the device's history, or why it failed. A fault of the device throws. */
  run(step: Written): Promise<number | MirroirError>;
  /** The label of what was last touched. */
  field(): string;
  holdsSecret(text: string): boolean;
  confirm(question: string): Promise<boolean>;
  say(message: string): void;
}
