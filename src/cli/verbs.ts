import { resolve } from 'node:path';
import { text as readAll } from 'node:stream/consumers';
import type { TSchema } from '@sinclair/typebox';
import { Argument, type Command, InvalidArgumentError, Option } from 'commander';
import { type Action, actionList, perform } from '../app/actions.ts';
import { runAimed, standsAlone } from '../app/aiming.ts';
import { toolNameOf } from '../app/permissions.ts';
import type { Turn } from '../app/turn.ts';
import { displayPath, writeWhole } from '../core/files.ts';
import { editPicture } from '../core/picture.ts';
import type { StepDefinition } from '../steps/definition.ts';
import { marksOf } from '../steps/fields.ts';
import { namesOf, stepDefinitions } from '../steps/registry.ts';
import type { Cli } from './cli.ts';
import { withTimeout } from './options.ts';
import { report, withStepOptions, withTurn, withVerbOptions } from './verb-run.ts';

const dashed = (name: string) => name.replaceAll('_', '-');
const phrase = (sentence = '') =>
  sentence
    .replace(/^[A-Z](?![A-Z])/, (letter) => letter.toLowerCase())
    .replace(/\.$/, '')
    .replaceAll('`', '');

function number(value: string): number {
  if (value.trim() && Number.isFinite(Number(value))) return Number(value);
  throw new InvalidArgumentError('Give a number.');
}

const pair = (value: string): number[] => value.split(',').map(number);

/** `120,480` is a pixel, as `describe` prints it; anything else is a label. */
function place(value: string): unknown {
  const [, x, y] = /^(\d+),(\d+)$/.exec(value) ?? [];
  return x ? { x: Number(x), y: Number(y) } : value;
}

function optionOf(key: string, field: TSchema): Option {
  const flag = `--${dashed(key)}`;
  const summary = phrase(field.description);
  if (field.type === 'boolean') return new Option(flag, summary);
  if (marksOf(field).kind === 'target')
    return 'point' in field.properties
      ? new Option(`${flag} <label or x,y>`, summary).argParser(place)
      : new Option(`${flag} <label>`, summary);
  if (field.type === 'array') return new Option(`${flag} <x,y>`, summary).argParser(pair);
  return new Option(`${flag} <${field.enum?.join('|') ?? (field.type === 'string' ? 'text' : 'number')}>`, summary);
}

/** A verb answers to the step's names and its tool's, with dashes or underscores. */
function verb(program: Command, [name = '', ...others]: string[], summary: string): Command {
  const aliases = new Set([name, ...others].flatMap((each) => [each, dashed(each)]).filter((each) => each !== name));
  return program
    .command(name)
    .aliases([...aliases])
    .description(phrase(summary));
}

function addStep(program: Command, cli: Cli, definition: StepDefinition): void {
  const { properties } = definition.args;
  const { bare, bareList } = marksOf(definition.args);
  const first = bare ?? bareList;
  const command = verb(program, [...namesOf(definition), toolNameOf(definition)], definition.summary);
  if (first) {
    const argument = new Argument(bare ? `[${bare}]` : `<${first}...>`, phrase(properties[first]?.description));
    command.addArgument(argument);
  }
  const fields = Object.entries(properties).flatMap(([key, field]) =>
    key === first ? [] : [[key, optionOf(key, field)] as const],
  );
  for (const [, option] of fields) command.addOption(option);
  if ('point' in properties)
    command.addOption(new Option('--at <x,y>', 'a pixel, as describe and find print it').argParser(pair));
  const types = definition.name === 'type';
  if (types) command.option('--stdin', 'read the text from stdin, and treat it as a secret');
  if (!properties.timeout) withTimeout(command);

  withStepOptions(command).action(async () => {
    const flags = command.opts();
    const args: Record<string, unknown> = Object.fromEntries(fields.map(([key, option]) => [key, flags[option.attributeName()]]));
    if (first) args[first] = bare ? command.args[0] : command.args.map((each) => each.split(','));
    if (flags.at) Object.assign(args, { x: flags.at[0], y: flags.at.length === 2 ? flags.at[1] : undefined });
    if (flags.stdin) {
      args.text = (await cli.progress.race(readAll(process.stdin))).replace(/\r?\n$/, '');
      cli.secrets.add(String(args.text));
    }
    const given = Object.fromEntries(Object.entries(args).filter(([, value]) => value !== undefined));
    const work = async (turn: Turn) => {
      const outcome = await runAimed(turn, definition, given);
      // Another process touched the field, so there is no telling whether this is a password.
      for (const result of types ? outcome.results : []) result.title = 'type';
      await report(cli, turn, outcome, flags);
    };
    // A pixel becomes a target only once the screen's size is known.
    const hasPixel = [given, ...Object.values(given)].some((each) => 'x' in Object(each));
    const settings = { ...flags, timeout: properties.timeout ? undefined : flags.timeout };
    await withTurn(cli, settings, work, hasPixel ? undefined : [{ [definition.name]: given }]);
    if (['rotate', 'set_network'].includes(definition.name) && !cli.exitCode)
      cli.note(
        'note: a driver that puts the device back as it found it has now undone this. "mirroir steps" keeps it for a list.',
      );
  });
}

function addAction(program: Command, cli: Cli, action: Action): void {
  const command = verb(program, [action.name], action.summary);
  const { properties, required = [] } = action.args;
  for (const [key, field] of Object.entries(properties))
    command.argument(required.includes(key) ? `<${key}>` : `[${key}]`, phrase(field.description));
  withVerbOptions(command).action(async () => {
    const args = Object.fromEntries(command.args.map((value, i) => [Object.keys(properties)[i], value]));
    const data = await withTurn(cli, command.opts(), (turn) => perform(turn, action, args));
    if (command.opts().json) cli.printJson(data);
    else cli.print(action.show(data));
    if (Reflect.get(Object(data), 'exitCode')) cli.exitCode = 1;
  });
}

function addScreenshot(program: Command, cli: Cli): void {
  const command = program.command('screenshot').description('save the screen as a PNG');
  withVerbOptions(command.argument('[file]', 'where to save it', 'screenshot.png')).action(async (name: string, flags) => {
    const { picture, width, height } = await withTurn(cli, flags, async (turn) => {
      await turn.device('screenshot');
      return turn.look({ ocr: false });
    });
    const file = resolve(/\.\w+$/.test(name) ? name : `${name}.png`);
    const image = await editPicture(picture);
    await writeWhole(
      file,
      await (/\.jpe?g$/i.test(file) ? image.jpeg({ quality: 90 }) : image.png({ compressionLevel: 3 })).toBuffer(),
    );
    const path = displayPath(file, process.cwd());
    if (flags.json) cli.printJson({ path, width, height });
    else cli.print(path);
  });
}

/** Adds a command for each step that stands alone and for each action. A command of the same name wins. */
export function addVerbs(program: Command, cli: Cli): void {
  const isFree = ({ name }: { name: string }) => !program.commands.some((command) => command.name() === name);
  for (const definition of stepDefinitions.filter(standsAlone).filter(isFree)) {
    if (definition.name === 'screenshot') addScreenshot(program, cli);
    else addStep(program, cli, definition);
  }
  for (const action of actionList.filter(isFree)) addAction(program, cli, action);
}
