// The files that are made from the source's own definitions. `npm run generate` writes them, and a test keeps them current.
import { envNameOf } from '../dist/app/settings.js';
import { driverNames, loadDriver } from '../dist/app/targets.js';
import { Cli } from '../dist/cli/cli.js';
import { commands } from '../dist/cli/commands/index.js';
import { buildProgram } from '../dist/cli/program.js';
import { SettingsSchema } from '../dist/core/settings.js';
import { CompiledSchema } from '../dist/replay/file.js';
import { HeaderSchema } from '../dist/scenario/header.js';
import { scenarioJsonSchema } from '../dist/scenario/json-schema.js';
import { marksOf, TOUCHED } from '../dist/steps/fields.js';
import { stepDefinitions } from '../dist/steps/registry.js';

const NOTICE = '<!-- Made by `npm run generate`. Edit the definitions in src, not this file. -->';

const code = (text) => `\`${text}\``;
const cell = (text) =>
  String(text)
    .replaceAll('|', '\\|')
    .replace(/<(?![^`]*`(?:[^`]*`[^`]*`)*[^`]*$)/g, '&lt;');
const table = (head, rows) => [head, head.map(() => '---'), ...rows].map((row) => `| ${row.map(cell).join(' | ')} |`).join('\n');
const page = (...blocks) => `${[NOTICE, ...blocks.flat()].filter(Boolean).join('\n\n')}\n`;
const json = (data) => `${JSON.stringify(data, null, 2)}\n`;

function fieldTable(schema, keys = Object.keys(schema.properties)) {
  const { bare, bareList } = marksOf(schema);
  const rows = keys.map((key) => {
    const field = schema.properties[key];
    const notes = [schema.required?.includes(key) && 'required', [bare, bareList].includes(key) && 'takes the bare value'].filter(
      Boolean,
    );
    const kind =
      marksOf(field).kind === 'target'
        ? ' A [target](#targets).'
        : field.enum
          ? ` One of ${field.enum.map(code).join(', ')}.`
          : '';
    return [`${code(key)}${notes.length ? ` (${notes.join(', ')})` : ''}`, `${field.description ?? ''}${kind}`];
  });
  return rows.length ? table(['Field', 'Meaning'], rows) : '';
}

function stepSection({ name, aliases, summary, args, examples }) {
  const keys = Object.keys(args.properties);
  const shared = marksOf(args).kind === 'target' ? keys.filter((key) => key in TOUCHED) : [];
  const lacks = Object.keys(TOUCHED).filter((key) => !shared.includes(key));
  const takes = shared.length
    ? ` It takes a [target](#targets)${lacks.length ? `, without ${lacks.map(code).join(', ')}` : ''}.`
    : '';
  return [
    `### ${name}`,
    `${summary}${aliases ? ` Also written ${aliases.map(code).join(', ')}.` : ''}${takes}`,
    fieldTable(
      args,
      keys.filter((key) => !shared.includes(key)),
    ),
    ['```yaml', ...examples.map((example) => `- ${example}`), '```'].join('\n'),
  ];
}

function stepsPage(drivers) {
  const support = stepDefinitions
    .filter(({ needs }) => needs)
    .map(({ name, needs }) => [
      code(name),
      ...drivers.map(([, { capabilities }]) => (needs.every((need) => capabilities.includes(need)) ? 'yes' : '')),
    ]);
  return page(
    '# Step reference',
    '[Scenarios](scenarios.md) explains variables, matching and waiting.',
    '## Header',
    fieldTable(HeaderSchema),
    '## Targets',
    'A target is a label (`tap: General`), or these fields with one of `text`, `regex`, `image` and `point`.',
    fieldTable({ properties: TOUCHED }),
    '## Steps by driver',
    "Every driver runs the steps that are not listed here. Some connections can do less, as a driver's own page says.",
    table(['Step', ...drivers.map(([name]) => name)], support),
    '## Steps',
    stepDefinitions.flatMap(stepSection),
  );
}

function settingsPage(drivers) {
  const settings = Object.entries(SettingsSchema.properties).map(([key, { description, default: value }]) => [
    code(key),
    code(envNameOf(key)),
    value === undefined ? '' : code(value),
    description,
  ]);
  return page(
    '# Settings and targets',
    'Configuration lives in `./.mirroir-mcp/`, then `~/.mirroir-mcp/`. The files are UTF-8 JSON.',
    '## settings.json',
    "A setting comes from a flag, else the project's file, the home file, the environment, the default. An unknown key is a warning.",
    table(['Key', 'Variable', 'Default', 'Meaning'], settings),
    '## targets.json',
    'It gives devices names for `--device` and the `target` step. Without `--device`, mirroir takes `default_target`, else the one connected device.',
    [
      '```json',
      json({
        default_target: 'pixel',
        targets: {
          pixel: { type: 'android', address: 'emulator-5554' },
          tablet: { type: 'web', url: 'http://localhost:3000', width: 820, height: 1180, sessions: 2 },
        },
      }).trim(),
      '```',
    ].join('\n'),
    '`type` is the driver, `address` is what follows its colon in `--device`, and `sessions` is how many connections the entry gives to the pool of `test`. Each driver adds keys of its own.',
    drivers.flatMap(([name, { summary, options }]) => [`### ${name}`, `${summary.replace(/\.$/, '')}.`, fieldTable(options)]),
  );
}

async function cliPage() {
  const program = await buildProgram(new Cli(), (name) => name in commands);
  const section = (command, parent) => {
    const help = command.createHelp();
    const rows = [
      ...help.visibleArguments(command).map((argument) => [code(argument.name()), argument.description]),
      ...command.options.map((option) => [code(option.flags), option.description]),
    ];
    const name = `${parent} ${command.name()}`;
    const sentence = command
      .description()
      .replace(/^./, (letter) => letter.toUpperCase())
      .replace(/\.?$/, '.');
    return [
      `## ${name}`,
      `${code(`${name} ${command.usage()}`)}: ${sentence}`,
      rows.length ? table(['', 'Meaning'], rows) : '',
      ...command.commands.flatMap((sub) => section(sub, name)),
    ];
  };
  const exits = [
    [0, 'Everything passed.'],
    [1, 'A step failed.'],
    [2, 'Bad input, found before any gesture. No scenario selected counts.'],
    [3, 'A fault of the device, the set-up or mirroir. A report that cannot be written counts.'],
    [130, 'Interrupted. A second Ctrl-C skips the cleanup.'],
  ];
  return page(
    '# Command reference',
    'Results go to stdout and progress to stderr. Output is plain when piped or under `NO_COLOR`. Each step is also a command: see [the library and verbs](library.md).',
    table(['Exit code', 'Meaning'], exits),
    'Reports are written for every exit code but 2.',
    program.commands.filter((command) => command.name() in commands).flatMap((command) => section(command, 'mirroir')),
  );
}

/** Each file's content, by path. */
export async function generatedFiles() {
  const drivers = await Promise.all(
    driverNames()
      .toSorted()
      .map(async (name) => [name, await loadDriver(name)]),
  );
  return {
    'schemas/scenario.schema.json': json(scenarioJsonSchema()),
    'schemas/compiled.schema.json': json({ $schema: 'http://json-schema.org/draft-07/schema#', ...CompiledSchema }),
    'docs/steps.md': stepsPage(drivers),
    'docs/settings.md': settingsPage(drivers),
    'docs/cli.md': await cliPage(),
  };
}
