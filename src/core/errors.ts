import type { Box } from './geometry.ts';

/** Every error code, with the exit code that it ends a command with. */
const EXIT_CODES = {
  // The app did not do what the scenario says.
  not_found: 1,
  ambiguous: 1,
  covered: 1,
  still_visible: 1,
  blank_screen: 1,
  app_crashed: 1,
  step_failed: 1,
  // The user's files or flags are wrong.
  bad_input: 2,
  unsupported: 2,
  forbidden: 2,
  // The device, this computer or mirroir is at fault. After `device_lost` the device is not used again.
  device_lost: 3,
  device_error: 3,
  timeout: 3,
  setup: 3,
  internal: 3,
  interrupted: 130,
} as const;

export type ErrorCode = keyof typeof EXIT_CODES;
export type ExitCode = 0 | (typeof EXIT_CODES)[ErrorCode];

export interface Evidence {
  /** What the step looked for, as the scenario put it. */
  wanted?: string;
  /** The matches that were refused: equally good, covered, or unexpectedly there. */
  candidates?: { text: string; box: Box }[];
  /** Why each try was refused, repeats folded. */
  log?: string[];
}

export interface ErrorDetails {
  /** The mend, as a sentence or a command. */
  hint?: string;
  cause?: unknown;
  evidence?: Evidence;
}

/** The one error class. Anything else that is thrown is a bug in mirroir and keeps its stack. */
export class MirroirError extends Error {
  override readonly name = 'MirroirError';
  readonly code: ErrorCode;
  readonly hint: string | undefined;
  readonly evidence: Evidence;

  constructor(code: ErrorCode, message: string, { hint, cause, evidence = {} }: ErrorDetails = {}) {
    super(message, { cause });
    this.code = code;
    this.hint = hint;
    this.evidence = evidence;
  }

  get exitCode(): ExitCode {
    return EXIT_CODES[this.code];
  }
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

export function toMirroirError(error: unknown): MirroirError {
  if (error instanceof MirroirError) return error;
  const stack = error instanceof Error ? error.stack : undefined;
  return new MirroirError('internal', stack ?? String(error), {
    cause: error,
    hint: 'This is a bug in mirroir. Please report it.',
  });
}

export const hasCode = <Code extends ErrorCode>(error: unknown, ...codes: Code[]): error is MirroirError & { code: Code } =>
  error instanceof MirroirError && codes.some((code) => code === error.code);
