import { discoverDevices, driverNames, loadDriver, readTargets } from '../../app/targets.ts';
import type { DefineCommand } from '../cli.ts';

const define: DefineCommand = async (command, cli) => {
  command.option('--json', 'print JSON').action(async ({ json }) => {
    const workspace = await cli.workspace();
    const { entries, defaultName } = readTargets(workspace);
    const named = [...entries].map(([device, { entry }]) => ({
      device,
      description: `${entry.type}, from targets.json${device === defaultName ? ', the default' : ''}`,
      problem: undefined,
    }));
    const devices = [...(await discoverDevices(cli.progress, workspace)), ...named];
    if (json) return cli.printJson(devices);
    if (!devices.length) return cli.note('No device is connected. A browser needs none: --device web:<url or file>.');
    cli.printTable(
      devices.map(({ device, description, problem }) => [
        device,
        description,
        problem ? `${problem.state}: ${problem.hint}` : '',
      ]),
    );
  });

  for (const driver of await Promise.all(driverNames().map(loadDriver))) {
    for (const { name, summary, arguments: names, run } of driver.commands ?? []) {
      const sub = command.command(name).description(summary);
      for (const argument of names) sub.argument(`<${argument}>`);
      sub.action(async () => cli.print(await run(cli.progress, sub.args, await cli.workspace())));
    }
  }
};

export default define;
