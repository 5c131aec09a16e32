import { counted } from '../../core/text.ts';
import type { DefineCommand } from '../cli.ts';
import { withDevice } from '../options.ts';

const define: DefineCommand = (command, cli) => {
  withDevice(command)
    .option('-o, --output <file>', 'the scenario to write; - is stdout', 'recorded-scenario.yaml')
    .option('--force', 'replace the file if it exists')
    .option('-n, --name <name>', "the scenario's name")
    .option('--description <text>', "the scenario's description")
    .option('--app <app>', 'the app that the scenario is about')
    .option('--locale <locale>', "the screen's language, such as ru_RU")
    .option('--no-ocr', 'write points in place of labels')
    .action(async (flags) => {
      const { recordScenario } = await import('../../app/record.ts');
      const workspace = await cli.workspace({ ...flags, headed: true });
      const { text, steps, variables, saved, fault } = await recordScenario(cli.progress, workspace, flags);
      if (text === undefined) cli.note('Nothing was recorded.');
      else if (saved) cli.note(`Saved ${counted(steps.length, 'step')} to ${flags.output}`);
      // A recording that could not be saved is not lost either.
      else process.stdout.write(text);
      const doubts = steps.filter(({ comment }) => comment).length;
      if (doubts) cli.note(`Look over the ${counted(doubts, 'step')} marked FIXME.`);
      if (variables.length) cli.note(`To run it, set ${variables.join(', ')} in the environment or with -e.`);
      if (!fault) return;
      cli.note([`error: ${fault.message}`, fault.hint].filter(Boolean).join('\n'));
      cli.exitCode = 3;
    });
};

export default define;
