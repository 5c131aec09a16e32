import type { Command } from 'commander';
import type { ReportOptions } from '../app/reporting.ts';
import type { SettingFlags } from '../app/settings.ts';
import type { Workspace } from '../app/workspace.ts';
import { MirroirError } from '../core/errors.ts';
import { Progress } from '../core/progress.ts';
import { Secrets } from '../core/secrets.ts';
import { printable } from '../core/text.ts';

/** What a command's file exports: it adds the options and the action, and imports the rest only in the action. */
export type DefineCommand = (command: Command, cli: Cli) => void | Promise<void>;

/** The process, as a command sees it. */
export class Cli {
  readonly secrets = new Secrets();
  readonly #abort = new AbortController();
  /** Aborted by Ctrl-C. */
  readonly progress = new Progress({ signal: this.#abort.signal });
  exitCode = 0;
  #workspace: Workspace | undefined;

  /** The first signal stops the work and lets it clean up; a second ends the process at once. */
  handleSignals(): void {
    let first: number | undefined;
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
      process.on(signal, () => {
        // Under npm or npx, one Ctrl-C arrives twice: from the terminal, and passed on by the parent.
        if (first !== undefined && this.progress.now() - first > 300) process.exit(130);
        first ??= this.progress.now();
        this.#abort.abort(new MirroirError('interrupted', 'Interrupted'));
      });
    }
  }

  /** `flags` are the command's options: those that name a setting win over the files. */
  async workspace(flags: SettingFlags = {}): Promise<Workspace> {
    const { Workspace } = await import('../app/workspace.ts');
    this.#workspace ??= new Workspace({ cwd: process.cwd(), env: process.env, flags, secrets: this.secrets, notify: this.note });
    return this.#workspace;
  }

  get colour(): boolean {
    const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
    return !NO_COLOR && (FORCE_COLOR ? FORCE_COLOR !== '0' : Boolean(process.stdout.isTTY) && TERM !== 'dumb');
  }

  terminal(verbose = false): ReportOptions['terminal'] {
    return { stdout: process.stdout, stderr: process.stderr, colour: this.colour, verbose };
  }

  /** A result, to stdout. */
  print = (text: string): void => void process.stdout.write(`${printable(this.secrets.mask(text))}\n`);

  printJson(data: unknown): void {
    process.stdout.write(`${JSON.stringify(this.secrets.maskAll(data), null, 2)}\n`);
  }

  /** Rows in aligned columns, to stdout. */
  printTable(rows: string[][]): void {
    const widths = (rows[0] ?? []).map((_, column) =>
      rows.reduce((widest, row) => Math.max(widest, row[column]?.length ?? 0), 0),
    );
    this.print(
      rows
        .map((row) =>
          row
            .map((cell, column) => cell.padEnd(widths[column] ?? 0))
            .join('  ')
            .trimEnd(),
        )
        .join('\n'),
    );
  }

  /** Progress or a warning, to stderr. */
  note = (text: string): void => void process.stderr.write(`${printable(this.secrets.mask(text))}\n`);

  async close(): Promise<void> {
    await this.#workspace?.close();
  }
}
