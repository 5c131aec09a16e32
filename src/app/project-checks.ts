import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { Check } from '../core/checks.ts';
import { messageOf } from '../core/errors.ts';
import { displayPath } from '../core/files.ts';
import { counted } from '../core/text.ts';
import { compiledPath, readCompiled } from '../replay/file.ts';
import { scenariosIn } from '../scenario/find.ts';
import { loadScenario } from '../scenario/load.ts';
import { formatProblem } from '../scenario/problems.ts';
import { readPermissions } from './permissions.ts';
import { loadSettings } from './settings.ts';
import { readTargets, resolveTarget } from './targets.ts';
import type { Workspace } from './workspace.ts';

const MOST_NAMED = 3;

const some = (items: string[]): string =>
  items.slice(0, MOST_NAMED).join('; ') + (items.length > MOST_NAMED ? `; and ${items.length - MOST_NAMED} more` : '');

const copiesOf = ({ configDirs, cwd }: Workspace, name: string): string =>
  configDirs
    .map((folder) => join(folder, name))
    .filter((file) => existsSync(file))
    .map((file) => displayPath(file, cwd))
    .join(' and ');

const settings: Check<Workspace> = {
  id: 'settings',
  async run(_progress, workspace) {
    const warnings: string[] = [];
    loadSettings({}, workspace.configDirs, workspace.env, (message) => warnings.push(message));
    if (warnings.length) return { status: 'warn', message: some(warnings), hint: 'Correct the key, or remove it.' };
    const files = copiesOf(workspace, 'settings.json');
    return { status: 'pass', message: files ? `Read ${files}` : 'No settings.json, so the defaults apply' };
  },
};

const targets: Check<Workspace> = {
  id: 'targets',
  async run(_progress, workspace) {
    const { entries, defaultName } = readTargets(workspace);
    const names = [...new Set([...entries.keys(), ...(defaultName ? [defaultName] : [])])];
    for (const name of names) await resolveTarget(workspace, name);
    if (!names.length) return { status: 'skip', message: 'No targets.json names a device' };
    return { status: 'pass', message: names.map((name) => (name === defaultName ? `${name} (the default)` : name)).join(', ') };
  },
};

const permissions: Check<Workspace> = {
  id: 'permissions',
  async run(_progress, workspace) {
    const { files, warnings } = readPermissions(workspace);
    if (warnings.length) return { status: 'warn', message: some(warnings), hint: 'Correct the name, or remove it.' };
    return files.length
      ? { status: 'pass', message: `Read ${copiesOf(workspace, 'permissions.json')}` }
      : { status: 'skip', message: 'No permissions.json, so an MCP client may only look' };
  },
};

const loadAll = ({ scenarioDirs, env, secrets }: Workspace) =>
  [...scenariosIn(scenarioDirs).values()].map((file) => loadScenario(file, { env, secrets }));

const scenarios: Check<Workspace> = {
  id: 'scenarios',
  async run(_progress, workspace) {
    const { cwd } = workspace;
    const folders = workspace.scenarioDirs.filter((folder) => existsSync(folder));
    for (const folder of folders) {
      try {
        await readdir(folder);
      } catch (error) {
        return {
          status: 'fail',
          message: messageOf(error),
          hint: `Make ${displayPath(folder, cwd)} a folder that you can read.`,
        };
      }
    }
    const loaded = loadAll(workspace);
    if (!loaded.length) return { status: 'skip', message: 'No scenarios yet; "mirroir init" writes a first one' };
    // A variable that is unset now may well be set for the run.
    const problems = loaded.flatMap((scenario) => scenario.problems).filter(({ atRunTime }) => !atRunTime);
    if (problems.length) {
      return {
        status: 'fail',
        message: some(problems.map((problem) => formatProblem(problem, cwd).split('\n')[0]!)),
        hint: '"mirroir test --dry-run" lists every problem with its mend.',
      };
    }
    const where = folders.map((folder) => displayPath(folder, cwd)).join(', ');
    return { status: 'pass', message: `${counted(loaded.length, 'scenario')} in ${where}` };
  },
};

const compiled: Check<Workspace> = {
  id: 'compiled',
  async run(_progress, workspace) {
    const shown = (file: string) => displayPath(file, workspace.cwd);
    const caches = loadAll(workspace)
      .map((scenario) => ({ file: scenario.file, ...readCompiled(scenario) }))
      .filter(({ state }) => state !== 'none');
    const stale = caches.flatMap((cache) => (cache.state === 'stale' ? [cache] : []));
    if (stale.length) {
      return {
        status: 'warn',
        message: some(stale.map(({ file, reason }) => `${shown(compiledPath(file))} is stale: ${reason}`)),
        hint: `Such scenarios run live, and slower, until: mirroir compile ${stale.map(({ file }) => shown(file)).join(' ')}`,
      };
    }
    return caches.length
      ? { status: 'pass', message: `${counted(caches.length, 'compiled file')}, up to date` }
      : { status: 'skip', message: 'No scenario is compiled' };
  },
};

/** The user's own files. A reader's error, with its hint, is the finding. */
export const projectChecks: Check<Workspace>[] = [settings, targets, permissions, scenarios, compiled];
