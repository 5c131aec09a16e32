import { MirroirError } from '../../core/errors.ts';
import type { DefineCommand } from '../cli.ts';
import { withView } from '../options.ts';

const define: DefineCommand = (command, cli) => {
  withView(command.argument('<label...>', 'what to look for'))
    .option('--exact', 'match only whole lines, with case and accents as written')
    .action(async (labels: string[], flags) => {
      if (labels.some((label) => !label.trim())) throw new MirroirError('bad_input', 'A label is empty');
      const { findLabels } = await import('../../app/look.ts');
      const results = await findLabels(cli.progress, await cli.workspace(flags), flags, labels, flags.exact);
      const rows = results.flatMap(({ label, matches }) =>
        matches.length ? matches.map(({ text, x, y }) => [label, `(${x}, ${y})`, text]) : [[label, 'not found']],
      );
      if (flags.json) cli.printJson(results);
      else cli.printTable(rows);
      cli.exitCode = results.every(({ matches }) => matches.length) ? 0 : 1;
    });
};

export default define;
