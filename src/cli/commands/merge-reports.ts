import { exitCodeOf } from '../../core/events.ts';
import type { DefineCommand } from '../cli.ts';
import { withReports } from '../options.ts';

const define: DefineCommand = (command, cli) => {
  withReports(command.argument('<report...>', 'files that "test --json" wrote')).action(
    async (files: string[], { json, junit, html }) => {
      const { mergeReports } = await import('../../app/merge-reports.ts');
      cli.exitCode = exitCodeOf(
        await mergeReports(await cli.workspace(), files, { terminal: cli.terminal(), json, junit, html }),
      );
    },
  );
};

export default define;
