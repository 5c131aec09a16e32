import { exitCodeOf } from '../../core/events.ts';
import type { DefineCommand } from '../cli.ts';
import { withDevice, withTimeout, withVariables } from '../options.ts';

const define: DefineCommand = (command, cli) => {
  command.argument('<scenario...>', 'paths, folders, globs or names');
  withVariables(withTimeout(withDevice(command)))
    .option('-v, --verbose', 'print each step, and why it waits')
    .action(async (scenarios: string[], flags) => {
      const [workspace, { runTests }] = await Promise.all([cli.workspace(flags), import('../../app/test-run.ts')]);
      const result = await runTests(cli.progress, workspace, {
        scenarios,
        devices: flags.device ? [flags.device] : [],
        variables: flags.env,
        compiled: { replay: false, record: true },
        report: { terminal: cli.terminal(flags.verbose) },
      });
      cli.exitCode = exitCodeOf(result);
    });
};

export default define;
