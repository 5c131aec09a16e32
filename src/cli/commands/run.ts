import { text } from 'node:stream/consumers';
import { handsetOptions, withHandsetOptions } from '../agent-options.ts';
import type { DefineCommand } from '../cli.ts';
import { withTimeout } from '../options.ts';

const define: DefineCommand = (command, cli) => {
  command.argument('[script]', 'a JavaScript module; - or nothing reads stdin').argument('[args...]', 'for the script, as args');
  withTimeout(withHandsetOptions(command)).action(async (file: string | undefined, args: string[], flags) => {
    const [workspace, { runScript }] = await Promise.all([cli.workspace(flags), import('../../app/script.ts')]);
    const script = file === undefined || file === '-' ? { text: await cli.progress.race(text(process.stdin)) } : { file };
    await runScript(cli.progress, workspace, handsetOptions(cli, flags, 'open'), script, args);
    cli.exitCode = Number(process.exitCode ?? 0);
  });
};

export default define;
