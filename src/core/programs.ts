import { execFile } from 'node:child_process';
import which from 'which';
import { MirroirError, messageOf } from './errors.ts';
import type { Progress } from './progress.ts';

type Env = Record<string, string | undefined>;

/** The first of these names or paths that can be run. */
export function findProgram(candidates: string[], env: Env): string | undefined {
  for (const candidate of candidates) {
    const path = which.sync(candidate, { nothrow: true, path: env.PATH });
    if (path) return path;
  }
  return undefined;
}

export interface ProgramResult {
  stdout: string;
  stderr: string;
  exitCode: number;
}

/** Runs a program to its end, with no shell, and kills it at the deadline. A nonzero exit is a result, not an error. */
export function runProgram(
  progress: Progress,
  program: string,
  args: string[],
  { timeoutMs, env, input = '' }: { timeoutMs: number; env?: Env; input?: string | Uint8Array },
): Promise<ProgramResult> {
  return progress.within(timeoutMs, program, ({ signal }) =>
    new Promise<ProgramResult>((resolve, reject) => {
      const child = execFile(
        program,
        args,
        { signal, env, killSignal: 'SIGKILL', maxBuffer: 64 << 20 },
        (error, stdout, stderr) => {
          if (error && typeof error.code !== 'number') reject(error);
          else resolve({ stdout, stderr, exitCode: Number(error?.code ?? 0) });
        },
      );
      // A program that exits without reading its input is not a fault.
      child.stdin?.on('error', () => {}).end(input);
    }).catch((cause: unknown) => {
      throw new MirroirError('setup', `Cannot run ${program}: ${messageOf(cause)}`, {
        cause,
        hint: 'Check that it is installed and on the PATH.',
      });
    }),
  );
}
