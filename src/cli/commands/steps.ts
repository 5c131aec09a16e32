import { text } from 'node:stream/consumers';
import type { DefineCommand } from '../cli.ts';
import { withTimeout } from '../options.ts';
import { report, withStepOptions, withTurn } from '../verb-run.ts';

const define: DefineCommand = (command, cli) => {
  withTimeout(withStepOptions(command.argument('[step...]', 'each as in a scenario, such as "tap: General"; or a list on stdin')))
    .option('--keep-going', 'go on after a step fails')
    .action(async (steps: string[], flags) => {
      const listed = steps.map((step) => (/^(-\s|\[)/.test(step) ? step : `- ${step}`)).join('\n');
      const yaml = steps.length ? listed : await cli.progress.race(text(process.stdin));
      await withTurn(cli, flags, async (turn) => report(cli, turn, await turn.run(yaml, flags), flags), yaml);
    });
};

export default define;
