import { handsetOptions, withHandsetOptions } from '../agent-options.ts';
import type { DefineCommand } from '../cli.ts';
import { wholeNumber, withTimeout } from '../options.ts';

const define: DefineCommand = (command, cli) => {
  withTimeout(withHandsetOptions(command))
    .option('--port <port>', 'listen on this port of 127.0.0.1; 0 takes a free one', wholeNumber(0, 65_535), 0)
    .option('--model <model>', 'the model that the goal box starts with; it also answers remember in prose')
    .option('--no-open', 'only print the address')
    .action(async (flags) => {
      const { progress } = cli;
      const [workspace, { Handsets }, { serveStudio }, { openInBrowser }] = await Promise.all([
        cli.workspace(flags),
        import('../../app/handsets.ts'),
        import('../../studio/server.ts'),
        import('../../studio/browser.ts'),
      ]);
      const { port, model } = flags;
      const { askModel } = await (await import('../../app/model-options.ts')).modelHooks(workspace, [], { model });
      const handsets = new Handsets(workspace, { ...handsetOptions(cli, flags, 'open'), confined: true, askModel });
      try {
        if (flags.device) await handsets.open(progress);
        const studio = await serveStudio(progress, handsets, { port, model });
        // Masking a short secret could spoil the token.
        process.stdout.write(`${studio.url}\n`);
        cli.note('Whoever has that address can use the devices. Ctrl-C closes the studio.');
        if (flags.open) openInBrowser(studio.url, workspace.env, cli.note);
        await progress.race(new Promise(() => {})).finally(studio.close);
      } finally {
        await handsets.close(progress);
      }
    });
};

export default define;
