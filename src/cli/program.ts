import { readFileSync } from 'node:fs';
import { Command } from 'commander';
import { packageFile } from '../core/package-files.ts';
import type { Cli } from './cli.ts';
import { commands } from './commands/index.ts';

/** The command line. Only the commands that `wanted` picks get their options, since loading one takes time. */
export async function buildProgram(cli: Cli, wanted: (name: string) => boolean): Promise<Command> {
  const { description, version } = JSON.parse(readFileSync(packageFile('package.json'), 'utf8'));
  const program = new Command('mirroir').description(description).version(version).exitOverride();
  for (const [name, [summary, load]] of Object.entries(commands)) {
    const command = program.command(name).description(summary);
    if (wanted(name)) await (await load()).default(command, cli);
  }
  return program;
}
