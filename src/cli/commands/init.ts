import type { DefineCommand } from '../cli.ts';

const define: DefineCommand = (command, cli) => {
  command.action(async () => {
    const { initProject } = await import('../../app/init.ts');
    cli.print([...(await initProject(await cli.workspace())), 'Connect a device, then run: mirroir test first'].join('\n'));
  });
};

export default define;
