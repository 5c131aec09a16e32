import type { DefineCommand } from '../cli.ts';
import { withView } from '../options.ts';

const define: DefineCommand = (command, cli) => {
  withView(command)
    .option('-o, --output <file>', 'draw the boxes in this PNG')
    .action(async (flags) => {
      const { describeScreen } = await import('../../app/look.ts');
      const screen = await describeScreen(cli.progress, await cli.workspace(flags), flags, flags.output);
      if (flags.json) cli.printJson(screen);
      else if (screen.lines.length) cli.printTable(screen.lines.map(({ text, x, y }) => [`(${x}, ${y})`, text]));
      else cli.note('No text could be read.');
    });
};

export default define;
