import type { Diagnosis } from '../core/diagnosis.ts';
import type { App, Frame } from '../core/driver.ts';
import type { Failure } from '../core/events.ts';
import type { Box } from '../core/geometry.ts';
import type { Gesture } from '../core/gestures.ts';
import type { Hint } from '../core/hints.ts';
import type { TextLine } from '../vision/text.ts';

/** An input that was sent before the failure. */
export interface PastInput {
  /** The step that sent it, as a report names it: `tap "General" (line 4)`. */
  step: string;
  kind: 'touch' | 'text' | 'other';
  gesture?: Gesture;
  /** The label that it touched, and where. */
  label?: string;
  pressed?: Box;
  /** The screen that it was sent to. In replay it may hold only some rows. */
  before?: Frame;
}

export type TargetKeys = Record<string, string | number>;

/** All that is known of a failed step with a screen to look at. Nothing here can send input, and all text is masked. */
export interface Scene {
  error: Failure;
  /** What the step looked for, as reports put it. */
  wanted: string;
  /** Set when that was a text. */
  label?: string;
  /** The step's own name and arguments. */
  step: { type: string; args: Record<string, unknown>; touches: boolean };
  timeoutMs: number;
  /** The target as it was when compiled. */
  hint?: Hint;

  frame: Frame;
  lines: TextLine[];
  /** Looks taken after `frame`, a moment apart. */
  later: Frame[];
  /** Looks taken between the last input and `frame`. */
  samples: Frame[];
  keyboardTop?: number;

  /** The latest last. */
  inputs: PastInput[];
  /** The app that the scenario opened and has not left by itself, and the screen that it was opened from. */
  launch?: { app: string; from?: Frame; inFront?: boolean };
  frontApp?: App;
  deviceLog?: string;

  /** The lines of another frame. One with only some rows has none. */
  read(frame: Frame | undefined): Promise<TextLine[]>;
  /** Where the step would find its target in a frame, with these keys changed. */
  find(frame: Frame, keys?: TargetKeys): Promise<Box | undefined>;
}

export type Edit =
  | { relabel: string }
  /** Keys for the step's target. */
  | { set: TargetKeys }
  /** A step to put before it. With `sameTarget`, it looks for what the failing step does. */
  | { insert: string; keys?: TargetKeys; sameTarget?: boolean };

export interface Finding extends Pick<Diagnosis, 'cause' | 'suspect' | 'explanation' | 'suggestion'> {
  evidence?: string[];
  /** The places on the screen that it speaks of. */
  boxes?: Box[];
  edit?: Edit;
}

/** Says what went wrong, or nothing when its cause does not fit. */
export type Rule = (scene: Scene) => Finding | undefined | Promise<Finding | undefined>;
