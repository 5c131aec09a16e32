import { spawn } from 'node:child_process';
import { MirroirError } from '../../core/errors.ts';
import { runProgram } from '../../core/programs.ts';
import type { Progress } from '../../core/progress.ts';

export type Env = Record<string, string | undefined>;

const STOP_MS = 10_000;

const lastLine = (output: string): string => output.trim().split('\n').at(-1)?.slice(0, 300) ?? '';

/** Runs one of Apple's or the community's device tools and gives its output. */
export async function runTool(
  progress: Progress,
  [program, ...args]: [string, ...string[]],
  { env, timeoutMs = 30_000, input, hint }: { env: Env; timeoutMs?: number; input?: string; hint?: string },
): Promise<string> {
  const { stdout, stderr, exitCode } = await runProgram(progress, program, args, { timeoutMs, env, input });
  if (exitCode === 0) return stdout;
  const command = [program, ...args.slice(0, 2)].join(' ');
  throw new MirroirError('device_error', `${command} failed: ${lastLine(stderr || stdout) || `exit code ${exitCode}`}`, { hint });
}

export function parseToolJson(output: string, tool: string): unknown {
  try {
    return JSON.parse(output);
  } catch (cause) {
    throw new MirroirError('device_error', `${tool} printed something other than JSON: ${lastLine(output)}`, {
      cause,
      hint: `Check that ${tool} works, and update it.`,
    });
  }
}

export interface RunningTool {
  /** Waits until `isReady` holds. It is given the end of the tool's output. */
  ready(progress: Progress, isReady: (output: string) => boolean | Promise<boolean>): Promise<void>;
  stop(progress: Progress): Promise<void>;
}

/** Starts a tool that runs until `stop` sends it `signal`, or this process exits. */
export function startTool([program, ...args]: [string, ...string[]], env: Env, signal: NodeJS.Signals): RunningTool {
  const child = spawn(program, args, { env, stdio: ['ignore', 'pipe', 'pipe'] });
  let output = '';
  let running = true;
  const note = (more: unknown) => {
    output = `${output}${more}`.slice(-4096);
  };
  const end = () => child.kill(signal);
  child.stdout.on('data', note);
  child.stderr.on('data', note);
  process.once('exit', end);
  const ended = new Promise((resolve) => child.on('error', note).on('close', resolve)).then(() => {
    running = false;
    process.off('exit', end);
  });
  async function stop(progress: Progress): Promise<void> {
    end();
    await progress.sleep(STOP_MS, ended).finally(() => child.kill('SIGKILL'));
  }
  return {
    stop,
    async ready(progress, isReady) {
      try {
        await progress.within(15_000, `Starting ${program}`, async (start) => {
          while (!(await isReady(output))) {
            if (!running) throw new MirroirError('setup', `${program} ended at once: ${lastLine(output)}`);
            await start.sleep(20);
          }
        });
      } catch (error) {
        await stop(progress.detached());
        throw error;
      }
    },
  };
}
