import { exitCodeOf } from '../../core/events.ts';
import { counted, duration } from '../../core/text.ts';
import type { DefineCommand } from '../cli.ts';

const define: DefineCommand = (command, cli) => {
  command
    .option('--headed', 'show the browser window')
    .option('-v, --verbose', 'print each step, and why it waits')
    .action(async (flags) => {
      const { runDemo } = await import('../../app/demo.ts');
      const report = { terminal: cli.terminal(flags.verbose) };
      const stages = await runDemo(cli.progress, await cli.workspace(flags), report, (title) => cli.print(`\n${title}\n`));
      cli.print('');
      cli.printTable(
        stages.map(({ title, result }) => {
          const total = (key: 'durationMs' | 'ocrCalls') => result.scenarios.reduce((sum, scenario) => sum + scenario[key], 0);
          return [title.split(':')[0] ?? title, duration(total('durationMs')), counted(total('ocrCalls'), 'OCR call')];
        }),
      );
      cli.exitCode = Math.max(...stages.map(({ result }) => exitCodeOf(result)));
    });
};

export default define;
