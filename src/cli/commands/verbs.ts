import { Command } from 'commander';
import type { DefineCommand } from '../cli.ts';

const define: DefineCommand = (command, cli) => {
  command.action(async () => {
    const all = new Command();
    (await import('../verbs.ts')).addVerbs(all, cli);
    cli.printTable(all.commands.map((verb) => [verb.name() + verb.usage().replace('[options]', ''), verb.description()]));
    cli.note('\n"mirroir <verb> --help" gives its options.');
  });
};

export default define;
