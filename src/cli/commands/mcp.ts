import { handsetOptions, withHandsetOptions } from '../agent-options.ts';
import type { DefineCommand } from '../cli.ts';
import { wholeNumber, withTimeout } from '../options.ts';

const DEFAULT_PORT = 7424;

const define: DefineCommand = (command, cli) => {
  withTimeout(withHandsetOptions(command))
    .option(
      '--http [port]',
      `listen on 127.0.0.1 in place of stdio (${DEFAULT_PORT}; 0 takes a free port)`,
      wholeNumber(0, 65_535),
    )
    .action(async (flags) => {
      const { progress } = cli;
      const [workspace, { Handsets }, { prepareServer }] = await Promise.all([
        cli.workspace(flags),
        import('../../app/handsets.ts'),
        import('../../mcp/server.ts'),
      ]);
      const handsets = new Handsets(workspace, { ...handsetOptions(cli, flags, 'closed'), confined: true });
      try {
        const makeServer = await prepareServer(handsets);
        if (flags.http === undefined) return await (await import('../../mcp/stdio.ts')).serveStdio(progress, makeServer);
        const { serveHttp } = await import('../../mcp/http.ts');
        const server = await serveHttp(workspace, makeServer, flags.http === true ? DEFAULT_PORT : flags.http);
        cli.print(server.url);
        cli.note(`The bearer token is in ${server.tokenFile}. Ctrl-C stops the server.`);
        await progress.race(new Promise(() => {})).finally(server.close);
      } finally {
        await handsets.close(progress);
      }
    });
};

export default define;
