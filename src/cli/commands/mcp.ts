import type { StudioServer } from '../../studio/server.ts';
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
    .option(
      '--studio [port]',
      'also serve the studio, where you can watch the agent and mark frames for it',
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
      let studio: StudioServer | undefined;
      try {
        if (flags.studio !== undefined) {
          const { serveStudio } = await import('../../studio/server.ts');
          studio = await serveStudio(progress, handsets, { port: flags.studio === true ? 0 : flags.studio, agent: true });
          // Stdout carries the protocol, and masking a short secret could spoil the token.
          process.stderr.write(`The studio is at ${studio.url}\n`);
        }
        const extra = studio ? [(await import('../../mcp/studio-tool.ts')).markedFrameTool(studio.marked)] : [];
        const makeServer = await prepareServer(handsets, extra);
        if (flags.http === undefined) return await (await import('../../mcp/stdio.ts')).serveStdio(progress, makeServer);
        const { serveHttp } = await import('../../mcp/http.ts');
        const server = await serveHttp(workspace, makeServer, flags.http === true ? DEFAULT_PORT : flags.http);
        cli.print(server.url);
        cli.note(`The bearer token is in ${server.tokenFile}. Ctrl-C stops the server.`);
        await progress.race(new Promise(() => {})).finally(server.close);
      } finally {
        await studio?.close();
        await handsets.close(progress);
      }
    });
};

export default define;
