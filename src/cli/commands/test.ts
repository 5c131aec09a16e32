import { InvalidArgumentError, Option } from 'commander';
import { exitCodeOf } from '../../core/events.ts';
import { displayPath } from '../../core/files.ts';
import { counted } from '../../core/text.ts';
import type { DefineCommand } from '../cli.ts';
import { wholeNumber, withDevice, withReports, withTimeout, withVariables } from '../options.ts';

const collectTags = (value: string, earlier: string[] = []): string[] => [
  ...earlier,
  ...value.split(',').map((tag) => tag.trim()),
];

function parseShard(value: string): { index: number; total: number } {
  const [index = 0, total = 0] = /^\d+\/\d+$/.test(value) ? value.split('/').map(Number) : [];
  if (index >= 1 && index <= total) return { index, total };
  throw new InvalidArgumentError('Give i/n, with i from 1 to n, as in 2/4.');
}

const define: DefineCommand = (command, cli) => {
  command.argument('[scenario...]', 'paths, folders, globs or names; by default, all that are found');
  withReports(withVariables(withTimeout(withDevice(command, { pool: true }))))
    .option('--screenshot-dir <folder>', 'where screenshots, videos and logs go (mirroir-test-results)')
    .option('-v, --verbose', 'print each step, and why it waits')
    .option('--dry-run', 'check the files, and touch no device')
    .option('--no-compiled', 'read the screen even where a compiled file exists')
    .addOption(new Option('--update-compiled', 'write the compiled file of each scenario that passes').conflicts('dryRun'))
    .option('--tag <tag>', 'only scenarios with this tag; may be repeated', collectTags)
    .option('--exclude-tag <tag>', 'leave out scenarios with this tag; may be repeated', collectTags)
    .option('--retries <n>', 'run a failed scenario again, and report a later pass as flaky', wholeNumber(0, 100))
    .option('--repeat-each <n>', 'run each scenario this many times', wholeNumber(1, 10_000))
    .option('--last-failed', 'only the scenarios that did not pass last time')
    .option('--bail', 'start no scenario after a failure')
    .option('--shard <i/n>', "run this machine's share of the scenarios", parseShard)
    .option('--video', 'record each scenario; needs ffmpeg')
    .option('--agent [model]', "print a failure's evidence and a suggested edit; with a model, its advice too")
    .option('--model <model>', 'the model that answers a remember in prose')
    .action(async (named: string[], flags) => {
      const [workspace, { dryRun, runTests }] = await Promise.all([cli.workspace(flags), import('../../app/test-run.ts')]);
      const { device: devices = [], env: variables, tag: tags, excludeTag: excludeTags, lastFailed, shard, repeatEach } = flags;
      const { readAgentFlag } = await import('../../app/model-options.ts');
      const { agent, scenarios: first = [] } = typeof flags.agent === 'string' ? await readAgentFlag(workspace, flags.agent) : {};
      const scenarios = [...first, ...named];
      const selection = {
        scenarios,
        hasModel: Boolean(flags.model),
        devices,
        variables,
        tags,
        excludeTags,
        lastFailed,
        shard,
        repeatEach,
      };
      if (flags.dryRun) {
        const valid = await dryRun(workspace, selection);
        const lines = valid.map(
          ({ name, file, steps }) => `✓ ${name} (${displayPath(file, workspace.cwd)}, ${counted(steps.length, 'step')})`,
        );
        return cli.print([...lines, '', `${counted(valid.length, 'scenario')} checked; nothing was run.`].join('\n'));
      }
      const { retries, bail, video, json, junit, html, model } = flags;
      const compiled = { replay: flags.compiled, record: Boolean(flags.updateCompiled) };
      const report = { terminal: cli.terminal(flags.verbose), json, junit, html, evidence: flags.agent !== undefined };
      cli.exitCode = exitCodeOf(
        await runTests(cli.progress, workspace, { ...selection, compiled, retries, bail, video, report, agent, model }),
      );
    });
};

export default define;
