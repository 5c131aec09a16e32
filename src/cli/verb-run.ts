import type { Command } from 'commander';
import type { SettingFlags } from '../app/settings.ts';
import type { StepInput } from '../app/step-input.ts';
import type { StepsOutcome, Turn } from '../app/turn.ts';
import { toMirroirError } from '../core/errors.ts';
import { toFailure } from '../core/events.ts';
import { type HandsetFlags, handsetOptions, withHandsetOptions } from './agent-options.ts';
import type { Cli } from './cli.ts';

interface VerbFlags extends HandsetFlags, SettingFlags {
  json?: boolean;
  screen?: boolean;
}

export const withVerbOptions = (command: Command): Command => withHandsetOptions(command).option('--json', 'print JSON');

export const withStepOptions = (command: Command): Command =>
  withVerbOptions(command).option('--screen', 'then print the text on the screen');

const MARKS = { passed: '✓', failed: '✗', skipped: '-' };

/** Connects, does one thing, and lets go. `steps` are checked before connecting. Under `--json`, an error is on stdout too. */
export async function withTurn<T>(cli: Cli, flags: VerbFlags, work: (turn: Turn) => Promise<T>, steps?: StepInput): Promise<T> {
  const { progress } = cli;
  try {
    const [workspace, { withHandset }, { loadSteps, refuseSteps }, { labelsIn }] = await Promise.all([
      cli.workspace(flags),
      import('../app/handsets.ts'),
      import('../app/step-input.ts'),
      import('../app/preflight.ts'),
    ]);
    const options = handsetOptions(cli, flags, 'open');
    let blind = !flags.screen;
    if (steps !== undefined) {
      const loaded = loadSteps(workspace, steps, options.variables ?? {});
      refuseSteps(loaded, steps, loaded.problems, workspace.cwd);
      blind &&= labelsIn([loaded]).length === 0;
    }
    return await withHandset(progress, workspace, { ...options, blind }, (handset) => handset.take(progress, work));
  } catch (error) {
    if (flags.json) cli.printJson({ status: 'failed', steps: [], failure: toFailure(toMirroirError(error)) });
    throw error;
  }
}

/** Prints what steps came to, and sets the exit code. */
export async function report(cli: Cli, turn: Turn, { results, error }: StepsOutcome, { json, screen }: VerbFlags): Promise<void> {
  // The next command knows nothing of this input, so its effect is waited for here.
  const isDue = (error?.exitCode ?? 1) === 1 && (screen || turn.handset.session.reaction !== undefined);
  const sight = await (isDue ? turn.look({ ocr: screen ?? false }) : undefined)?.catch((cause: unknown) => {
    turn.progress.signal.throwIfAborted();
    cli.note(`warning: the screen could not be read afterwards: ${toMirroirError(cause).message}`);
  });
  const lines = screen ? sight?.elements.map(({ id: _, ...place }) => place) : undefined;
  cli.exitCode = error?.exitCode ?? 0;
  if (json)
    return cli.printJson({
      status: error ? 'failed' : 'passed',
      steps: results,
      failure: error && toFailure(error),
      screen: lines,
    });
  for (const { status, title, message } of results)
    cli.print(`${MARKS[status]} ${title}${message && message !== error?.message ? `: ${message}` : ''}`);
  if (error) cli.note([`error: ${error.message}`, error.hint].filter(Boolean).join('\n'));
  if (lines?.length) cli.printTable(lines.map(({ text, x, y }) => [`(${x}, ${y})`, text]));
}
