import { counted } from '../../core/text.ts';
import type { DefineCommand } from '../cli.ts';

const COMPILED = { none: '', stale: 'stale', fresh: 'compiled' };

const define: DefineCommand = (command, cli) => {
  command.option('--json', 'print JSON').action(async ({ json }) => {
    const { listScenarios } = await import('../../app/catalog.ts');
    const scenarios = listScenarios(await cli.workspace());
    if (json) return cli.printJson(scenarios);
    if (!scenarios.length) return cli.note('There are no scenarios yet. "mirroir init" writes a first one.');
    cli.printTable(
      scenarios.map(({ id, name, tags, compiled, problems }) => [
        id,
        name,
        tags.join(', '),
        problems ? counted(problems, 'problem') : COMPILED[compiled],
      ]),
    );
  });
};

export default define;
