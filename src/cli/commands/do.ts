import { createInterface } from 'node:readline/promises';
import { displayPath } from '../../core/files.ts';
import { counted, printable, quoted } from '../../core/text.ts';
import { handsetOptions, withHandsetOptions } from '../agent-options.ts';
import type { DefineCommand } from '../cli.ts';
import { wholeNumber, withTimeout } from '../options.ts';

/** With nobody at the terminal, the answer is no. */
async function askPerson(question: string, signal: AbortSignal): Promise<boolean> {
  if (!process.stdin.isTTY) return false;
  const lines = createInterface({ input: process.stdin, output: process.stderr, terminal: false });
  try {
    return /^y(es)?$/i.test((await lines.question(`${printable(question)} [y/N] `, { signal })).trim());
  } finally {
    lines.close();
  }
}

const define: DefineCommand = (command, cli) => {
  withTimeout(withHandsetOptions(command.argument('<goal>', 'what to get done; ${NAME} in it stands for that variable')))
    .requiredOption('--model <model>', 'the vision model that picks each step')
    .option('--planner <model>', 'the model that writes the plan; by default, the same')
    .option('-o, --output <file>', 'save the path that succeeded as a compiled scenario')
    .option('--force', 'overwrite that file')
    .option('--trace <folder>', 'keep each request, frame and reply')
    .option('--max-steps <n>', 'give up after this many steps (40)', wholeNumber(1, 400))
    .option('--max-time <seconds>', 'give up after this long (600)', wholeNumber(1, 86_400))
    .option('-y, --yes', 'take destructive steps without asking')
    .action(async (goal: string, flags) => {
      const [workspace, { withHandset }, { checkGoal, runGoal }] = await Promise.all([
        cli.workspace(flags),
        import('../../app/handsets.ts'),
        import('../../app/goal.ts'),
      ]);
      const { model, planner, output, force: overwrite, trace, maxSteps, maxTime: maxSeconds } = flags;
      const confirm = async (question: string) => Boolean(flags.yes) || askPerson(question, cli.progress.signal);
      const options = { goal, model, planner, output, overwrite, trace, maxSteps, maxSeconds, confirm, say: cli.note };
      checkGoal(workspace, options);
      const named = [...goal.matchAll(/\$\{(\w+)\}/g)].flatMap(([, name = '']) =>
        process.env[name] ? [[name, process.env[name]]] : [],
      );
      const env = { ...Object.fromEntries(named), ...flags.env };
      const handset = { ...handsetOptions(cli, { ...flags, env }, 'open'), confined: true };
      const { label, steps, saved } = await withHandset(cli.progress, workspace, handset, (device) =>
        runGoal(cli.progress, device, options),
      );
      cli.print(`Reached the goal in ${counted(steps, 'step')}: ${quoted(label)} is on the screen.`);
      if (!saved) return;
      cli.print(
        `Saved ${displayPath(saved.file, workspace.cwd)}${saved.variables.length ? `, which needs ${saved.variables.join(', ')}` : ''}.`,
      );
    });
};

export default define;
