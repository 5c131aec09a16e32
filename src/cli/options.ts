import { type Command, InvalidArgumentError, Option } from 'commander';
import { MirroirError } from '../core/errors.ts';

export const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export function wholeNumber(least: number, most: number) {
  return (value: string): number => {
    if (/^\d+$/.test(value) && Number(value) >= least && Number(value) <= most) return Number(value);
    throw new InvalidArgumentError(`Give a whole number from ${least} to ${most}.`);
  };
}

const DEVICE_FORMS =
  'android[:serial], ios[:url], appium:<url>, mirroring, window:<title>, hid[:port], web:<url or file>, or a name from targets.json';

/** `--device` and `--headed`. With `pool`, `--device` may be repeated and gives a list. */
export function withDevice(command: Command, { pool = false } = {}): Command {
  const option = new Option('-d, --device <device>', pool ? `${DEVICE_FORMS}; repeat it to make a pool` : DEVICE_FORMS);
  return command
    .addOption(pool ? option.argParser(collect) : option)
    .option('--headed', 'show the browser window of a web: device');
}

export const withTimeout = (command: Command): Command =>
  command.option('--timeout <seconds>', 'how long a touch or wait_for waits for its target (15)');

function addVariable(value: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, name, text] = /^([A-Za-z_]\w*)=(.*)$/s.exec(value) ?? [];
  // Commander's own error would repeat the argument, which may be a password.
  if (name === undefined || text === undefined) throw new MirroirError('bad_input', '-e takes NAME=value');
  return { ...earlier, [name]: text };
}

export const withVariables = (command: Command): Command =>
  command.option('-e, --env <NAME=value>', 'set a variable; may be repeated', addVariable);

export const withReports = (command: Command): Command =>
  command
    .option('--junit <file>', 'write a JUnit XML report')
    .option('--json <file>', 'write a JSON report')
    .option('--html <file>', 'write an HTML report: one file, with a picture of each step');

/** `--device` or `--image`, for commands that only look. */
export const withView = (command: Command): Command =>
  withDevice(command)
    .addOption(new Option('--image <file>', 'read this picture, not a device').conflicts('device'))
    .option('--locale <locale>', "the screen's language, such as ru_RU")
    .option('--json', 'print JSON');
