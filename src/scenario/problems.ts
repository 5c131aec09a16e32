import { MirroirError } from '../core/errors.ts';
import { displayPath } from '../core/files.ts';
import { counted } from '../core/text.ts';
import type { Location } from '../steps/definition.ts';

export interface Problem extends Location {
  message: string;
  hint?: string;
  /** It depends on how the scenario is run, so `--dry-run` only warns of it. */
  atRunTime?: boolean;
}

const SHOWN = 100;

export const formatProblem = ({ file, line, column, message, hint }: Problem, cwd: string): string =>
  `${displayPath(file, cwd)}:${line}:${column}: ${message}${hint ? `\n  ${hint}` : ''}`;

/** Throws one error that lists them all, if there are any. */
export function refuseProblems(problems: Problem[], cwd: string): void {
  const lines = [...new Set(problems.map((problem) => formatProblem(problem, cwd)))];
  if (!lines.length) return;
  const more = lines.length > SHOWN ? [`and ${lines.length - SHOWN} more`] : [];
  throw new MirroirError(
    'bad_input',
    [`Found ${counted(lines.length, 'problem')}; nothing was run.`, ...lines.slice(0, SHOWN), ...more].join('\n'),
  );
}
