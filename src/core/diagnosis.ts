import type { Box, Size } from './geometry.ts';

export type Cause =
  | 'label_changed'
  | 'covered'
  | 'input_had_no_effect'
  | 'ambiguous'
  | 'off_screen'
  | 'wrong_screen'
  | 'still_loading'
  | 'unexpectedly_visible'
  | 'app_crashed'
  | 'blank_screen'
  | 'device_lost'
  | 'unknown';

/** What a model made of a failure. */
export interface Advice {
  model: string;
  analysis: string;
  fixes: { field: string; was: string; shouldBe: string }[];
  /** Whether compiling again will help, if it said. */
  recompile?: boolean;
  confidence: 'high' | 'medium' | 'low';
}

/** Why a scenario failed. Boxes are in the screen's pixels. */
export interface Diagnosis {
  cause: Cause;
  /** Where to look first. */
  suspect?: 'app' | 'scenario' | 'device';
  /** One line each. */
  explanation: string;
  suggestion: string;
  evidence: string[];
  /** The failing step's YAML, as written. */
  source?: string;
  /** The suggested edit, as a unified diff with no context. */
  diff?: string;
  /** What the step looked for and, in a compiled run, where it stood. */
  expected?: { text: string; box?: Box };
  /** The screen at the failure: its lines, and the places that the explanation speaks of. */
  actual?: Size & { lines: string[]; boxes: Box[] };
  advice?: Advice;
}
