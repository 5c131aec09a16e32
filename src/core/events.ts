import type { Diagnosis } from './diagnosis.ts';
import type { ErrorCode, Evidence, ExitCode } from './errors.ts';
import type { Size } from './geometry.ts';
import type { Gesture } from './gestures.ts';

export const RESULT_VERSION = 1;

export interface Failure {
  code: ErrorCode;
  message: string;
  hint?: string;
  evidence?: Evidence;
}

export interface StepHeading {
  type: string;
  /** The step as one line: `tap "General"`. */
  title: string;
  /** Set when the step comes from another file than the scenario's. */
  file?: string;
  line: number;
}

/** The screen that a step acted on or judged, with secrets blacked out. Its size is the screen's; the file may be smaller. */
export interface StepFrame extends Size {
  path: string;
  gestures?: Gesture[];
  /** Replay fetched only some rows, and the rest is grey. */
  partial?: boolean;
}

export interface StepResult extends StepHeading {
  status: 'passed' | 'failed' | 'skipped';
  durationMs: number;
  /** Its compiled hint did not hold, and it passed by reading the screen. */
  healed: boolean;
  healReason?: string;
  message?: string;
  /** What the step found out, such as a measured time. */
  data?: Record<string, unknown>;
  /** Kept under `--html`. */
  frame?: StepFrame;
  steps?: StepResult[];
}

export interface Artifact {
  kind: 'screenshot' | 'failure' | 'expected' | 'video' | 'log';
  path: string;
}

export interface ScenarioHeading {
  name: string;
  file: string;
  device: string;
}

export type ScenarioStatus = 'passed' | 'failed' | 'flaky' | 'error' | 'skipped';

export interface ScenarioResult extends ScenarioHeading {
  status: ScenarioStatus;
  mode: 'live' | 'compiled';
  durationMs: number;
  ocrCalls: number;
  before?: StepResult[];
  steps: StepResult[];
  after?: StepResult[];
  failure?: Failure & { step?: StepHeading };
  diagnosis?: Diagnosis;
  /** Why a scenario was skipped. */
  message?: string;
  warnings: string[];
  artifacts: Artifact[];
  /** The failed tries before this one, under `--retries`. */
  attempts?: ScenarioResult[];
}

export interface RunResult {
  version: typeof RESULT_VERSION;
  status: 'passed' | 'failed' | 'error' | 'interrupted';
  startedAt: string;
  durationMs: number;
  scenarios: ScenarioResult[];
  /** What ended the run, when no scenario did. */
  failure?: Failure;
}

/** `scenario` numbers one try of one scenario. Every start gets exactly one end. */
export type RunEvent =
  | { type: 'run_start'; devices: string[] }
  | { type: 'run_end'; result: RunResult }
  | { type: 'scenario_start'; scenario: number; heading: ScenarioHeading; attempt: number }
  | { type: 'scenario_end'; scenario: number; result: ScenarioResult }
  | { type: 'step_start'; scenario: number; path: string; depth: number; heading: StepHeading }
  | { type: 'step_end'; scenario: number; path: string; depth: number; result: StepResult }
  | { type: 'log' | 'warning'; scenario?: number; message: string }
  | { type: 'artifact'; scenario: number; artifact: Artifact };

export type Emit = (event: RunEvent) => void;

/** The keys whose strings are mirroir's own words or name a file. Masking them for a short secret would break a report. */
export const STRUCTURAL_KEYS: ReadonlySet<string> = new Set([
  'type',
  'status',
  'mode',
  'code',
  'kind',
  'cause',
  'suspect',
  'confidence',
  'startedAt',
  'path',
  'file',
]);

export interface Reporter {
  onEvent(event: RunEvent): void;
  flush?(): Promise<void>;
}

const RUN_EXIT_CODES = { passed: 0, failed: 1, error: 3, interrupted: 130 } as const;
export const exitCodeOf = ({ status }: RunResult): ExitCode => RUN_EXIT_CODES[status];

export function statusOf(scenarios: ScenarioResult[], failure?: Failure): RunResult['status'] {
  if ([failure, ...scenarios.map((scenario) => scenario.failure)].some((each) => each?.code === 'interrupted'))
    return 'interrupted';
  if (failure || scenarios.some(({ status }) => status === 'error')) return 'error';
  return scenarios.some(({ status }) => status === 'failed') ? 'failed' : 'passed';
}

/** A scenario's steps at every depth, in order. */
export function allSteps({
  before = [],
  steps = [],
  after = [],
}: Partial<Pick<ScenarioResult, 'before' | 'steps' | 'after'>>): StepResult[] {
  return [...before, ...steps, ...after].flatMap((step) => [step, ...allSteps(step)]);
}

export const toFailure = ({ code, message, hint, evidence }: Failure): Failure => ({ code, message, hint, evidence });
