#!/usr/bin/env node
import * as modules from 'node:module';
import { CommanderError } from 'commander';
import { toMirroirError } from '../core/errors.ts';
import { Cli } from './cli.ts';
import { buildProgram } from './program.ts';

// From Node 22, later runs reuse the compiled code of all that is loaded after this.
(modules as { enableCompileCache?(): void }).enableCompileCache?.();

const cli = new Cli();

function fail(cause: unknown): number {
  if (cause instanceof CommanderError) return cause.exitCode === 0 ? 0 : 2;
  const error = toMirroirError(cli.progress.signal.aborted ? cli.progress.signal.reason : cause);
  cli.note([`error: ${error.message}`, error.hint].filter(Boolean).join('\n'));
  return error.exitCode;
}

cli.handleSignals();
// A reader that has gone, such as `head`, is no reason to abandon a run and its reports.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});
process.on('uncaughtException', (error) => process.exit(fail(error)));

try {
  const [first, second] = process.argv.slice(2);
  const called = first === 'help' ? second : first;
  const program = await buildProgram(cli, (name) => name === called);
  // The verbs are made from the step definitions, which are too slow to load for `--help`.
  if (called && !called.startsWith('-') && !program.commands.some((command) => command.name() === called))
    (await import('./verbs.ts')).addVerbs(program, cli);
  await program.parseAsync();
} catch (error) {
  cli.exitCode = fail(error);
}
await cli.close();
// Whatever a library has left open must not hang a CI job.
await Promise.all([process.stdout, process.stderr].map((stream) => new Promise((flushed) => stream.write('', flushed))));
process.exit(cli.exitCode);
