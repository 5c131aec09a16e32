import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { MirroirError } from '../core/errors.ts';
import type { Progress } from '../core/progress.ts';
import type { Session } from '../device/session.ts';
import { type Scenario, stepsOf } from '../scenario/load.ts';
import type { Step } from '../steps/definition.ts';
import { marksOf } from '../steps/fields.ts';
import { planOf } from '../steps/inspect.ts';
import { discoverDevices, readTargets } from './targets.ts';
import type { Workspace } from './workspace.ts';

/** Where a path leads once links are followed, also for a file that is yet to be made. */
const realOf = (path: string): string =>
  existsSync(path) || dirname(path) === path ? realpathSync(path) : join(realOf(dirname(path)), basename(path));

/** Hidden files and folders hold credentials, hooks and mirroir's own rules. */
function liesIn(path: string, folder: string): boolean {
  const inner = relative(folder, realOf(path));
  return !isAbsolute(inner) && !inner.split(sep).some((part) => part.startsWith('.'));
}

/** What a model may name on this computer. A person at the command line needs no such bounds. */
export class Confinement {
  readonly #workspace: Workspace;

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
  }

  /** The full path of a file in the project or in a scenario folder. */
  readable(path: string): string {
    const { cwd, scenarioDirs } = this.#workspace;
    const file = resolve(cwd, path);
    if ([cwd, ...scenarioDirs].some((folder) => liesIn(file, realOf(folder)))) return file;
    throw new MirroirError('forbidden', `${path} is outside the project, or hidden`);
  }

  /** The full path of a file to write inside `folder`, which a link in the project must not lead out of. */
  writable(folder: string, name: string): string {
    const { cwd } = this.#workspace;
    const [root, file] = [resolve(cwd, folder), resolve(cwd, folder, name)];
    const inner = relative(cwd, root);
    const real = inner.startsWith('..') || isAbsolute(inner) ? realOf(root) : join(realOf(cwd), inner);
    if (file !== root && liesIn(file, real)) return file;
    throw new MirroirError('forbidden', `${name} leads outside ${folder}, or is hidden`, { hint: 'Give a plain file name.' });
  }

  /** Refuses steps that use a file from elsewhere, before a problem in that file can quote it. */
  refuseFiles(scenario: Scenario): void {
    for (const file of scenario.sources.keys()) if (file !== scenario.file) this.readable(file);
    for (const { definition, args } of stepsOf(scenario)) {
      for (const [key, value] of Object.entries(args))
        if (marksOf(definition.args.properties[key]).kind === 'file') this.readable(String(value));
    }
  }

  /** A browser or a simulator would show this computer's files, its environment among them. */
  refuseLocalUrl({ driver }: Session, step: Step): void {
    const { url = planOf(step).app } = step.args;
    if (typeof url !== 'string') return;
    const { protocol = '' } = URL.parse(url) ?? {};
    // A browser takes a relative address from its start page, which may be a file.
    const isSafe =
      driver.platform === 'web' && 'url' in step.args
        ? /^https?:$/.test(protocol) || /^[#?]/.test(url)
        : !/^(file|view-source):$/.test(protocol);
    if (isSafe) return;
    throw new MirroirError('forbidden', 'That address may lead to a file on this computer', {
      hint: 'Give a whole http or https address.',
    });
  }

  /** Only a device that the user named or has connected: any other could be a file, a terminal's window or a far server. */
  async refuseDevice(progress: Progress, spec: string): Promise<void> {
    const named = [...readTargets(this.#workspace).entries.keys()];
    if (named.includes(spec)) return;
    const found = (await discoverDevices(progress, this.#workspace)).map(({ device }) => device);
    if (found.includes(spec)) return;
    throw new MirroirError('forbidden', `${spec} is not a device that is connected or named in targets.json`, {
      hint: 'list_devices gives the choices.',
    });
  }
}
