import type { Command } from 'commander';
import type { HandsetOptions } from '../app/handset.ts';
import { MirroirError } from '../core/errors.ts';
import type { Cli } from './cli.ts';
import { collect, withDevice, withVariables } from './options.ts';

export interface HandsetFlags {
  device?: string;
  env?: Record<string, string>;
  secret?: string[];
  yolo?: boolean;
  dangerouslySkipPermissions?: boolean;
}

/** The options of a command that acts on a device under `permissions.json`. */
export const withHandsetOptions = (command: Command): Command =>
  withVariables(withDevice(command))
    .option('--secret <NAME>', 'let steps use ${NAME} from the environment, and never show it; may be repeated', collect)
    .option('--dangerously-skip-permissions', 'allow every tool, the shell too; deny and blockedApps still hold')
    .option('--yolo', 'short for that');

/** `access` is what holds without the flag that skips permissions. */
export function handsetOptions(cli: Cli, flags: HandsetFlags, access: HandsetOptions['access']): HandsetOptions {
  const variables = { ...flags.env };
  for (const name of flags.secret ?? []) {
    // The argument may be the secret itself, given by mistake.
    const value = variables[name] ?? process.env[name];
    if (!value) throw new MirroirError('bad_input', '--secret takes the name of a variable that is set');
    variables[name] = value;
    cli.secrets.add(value);
  }
  return { access: flags.yolo || flags.dangerouslySkipPermissions ? 'skip' : access, device: flags.device, variables };
}
