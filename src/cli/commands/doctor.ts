import { Chalk } from 'chalk';
import { type DoctorReport, runDoctor } from '../../app/doctor.ts';
import { loadSettings } from '../../app/settings.ts';
import { Workspace } from '../../app/workspace.ts';
import { hasCode } from '../../core/errors.ts';
import { printable } from '../../core/text.ts';
import type { DefineCommand } from '../cli.ts';
import { withDevice } from '../options.ts';

const LOOKS = {
  pass: { mark: '✓', colour: 'green', word: 'passed' },
  warn: { mark: '!', colour: 'yellow', word: 'warned' },
  fail: { mark: '✗', colour: 'red', word: 'failed' },
  skip: { mark: '-', colour: 'dim', word: 'skipped' },
} as const;

function reportText({ checks }: DoctorReport, coloured: boolean): string {
  const chalk = new Chalk({ level: coloured ? 1 : 0 });
  const width = Math.max(...checks.map(({ id }) => id.length));
  const margin = `\n${' '.repeat(width + 4)}`;
  const lines = checks.map(({ id, status, message, hint }) => {
    const { mark, colour } = LOOKS[status];
    const text = printable(hint ? `${message}\n→ ${hint}` : message).replaceAll('\n', margin);
    return `${chalk[colour](`${mark} ${id.padEnd(width)}`)}  ${status === 'skip' ? chalk.dim(text) : text}`;
  });
  const totals = Object.entries(LOOKS).flatMap(([status, { colour, word }]) => {
    const { length } = checks.filter((check) => check.status === status);
    return length ? [chalk[colour](`${length} ${word}`)] : [];
  });
  return `${lines.join('\n')}\n\n${totals.join(', ')}\n`;
}

const define: DefineCommand = (command, cli) => {
  withDevice(command)
    .option('--json', 'print JSON')
    .option('--no-color', 'print no colours')
    .action(async (flags) => {
      const workspace = await cli.workspace(flags).catch((error: unknown) => {
        if (!hasCode(error, 'bad_input')) throw error;
        // Broken settings are for the doctor to report, along with all else.
        const settings = loadSettings(flags, [], {}, cli.note);
        return new Workspace({ cwd: process.cwd(), env: process.env, settings, secrets: cli.secrets, notify: cli.note });
      });
      const report = await runDoctor(cli.progress, workspace, { device: flags.device });
      process.stdout.write(flags.json ? `${JSON.stringify(report, null, 2)}\n` : reportText(report, flags.color && cli.colour));
      cli.exitCode = report.ok ? 0 : 3;
    });
};

export default define;
