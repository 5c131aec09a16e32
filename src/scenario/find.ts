import { statSync } from 'node:fs';
import { join, relative, resolve, sep } from 'node:path';
import { globSync, isDynamicPattern } from 'tinyglobby';
import { MirroirError } from '../core/errors.ts';
import { displayPath } from '../core/files.ts';
import { didYouMean } from '../core/suggest.ts';

const YAML = /\.ya?ml$/i;
/** A folder of this name holds files that are only for `run`. */
const PARTS = '**/parts/**';

const kindOf = (path: string) => {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats && (stats.isDirectory() ? 'folder' : 'file');
};

const matching = (pattern: string, cwd: string, ignore: string[] = []): string[] =>
  globSync(pattern, { cwd, absolute: true, ignore: ['**/node_modules/**', ...ignore], caseSensitiveMatch: false })
    .filter((file) => YAML.test(file))
    .map((file) => resolve(file))
    .sort();

const filesIn = (folder: string): string[] => (kindOf(folder) === 'folder' ? matching('**/*.{yaml,yml}', folder, [PARTS]) : []);

/** What a scenario is called on the command line: its path under the folder, without the ending. */
const scenarioName = (file: string, folder: string): string => relative(folder, file).split(sep).join('/').replace(YAML, '');

/** Every scenario in the folders, by name. The first folder wins a name. */
export function scenariosIn(folders: string[]): Map<string, string> {
  const found = new Map<string, string>();
  for (const folder of folders) {
    const taken = new Set(found.keys());
    for (const file of filesIn(folder)) {
      const name = scenarioName(file, folder);
      // `a.yaml` and `a.yml` side by side are two scenarios.
      if (!taken.has(name)) found.set(found.has(name) ? relative(folder, file) : name, file);
    }
  }
  return found;
}

/** The files that the arguments mean: each a path, a folder, a glob or a name. With none, all that the folders hold. */
export function findScenarios(args: string[], folders: string[], cwd: string): string[] {
  let known: Map<string, string> | undefined;
  const all = () => {
    known ??= scenariosIn(folders);
    return known;
  };
  const where = `Scenarios are looked for in ${folders.map((folder) => displayPath(folder, cwd)).join(', ')}.`;

  function filesFor(arg: string): string[] {
    const path = resolve(cwd, arg);
    if (kindOf(path) === 'file') return [path];
    if (kindOf(path) === 'folder' && filesIn(path).length) return filesIn(path);
    if (isDynamicPattern(arg))
      return [cwd, ...folders].map((folder) => matching(arg, folder)).find((files) => files.length) ?? [];
    const beside = ['.yaml', '.yml'].map((ending) => path + ending).find((file) => kindOf(file) === 'file');
    const name = arg.replace(YAML, '');
    const exact = beside ?? all().get(name);
    if (exact) return [exact];
    const ending = [...all()].filter(([each]) => each.endsWith(`/${name}`));
    if (ending.length > 1) {
      throw new MirroirError('bad_input', `Several scenarios are called "${arg}"`, {
        hint: `Say which: ${ending.map(([each]) => each).join(', ')}.`,
      });
    }
    return ending[0] ? [ending[0][1]] : (folders.map((folder) => filesIn(join(folder, arg))).find((files) => files.length) ?? []);
  }

  if (!args.length && !all().size)
    throw new MirroirError('bad_input', 'Found no scenarios', { hint: `${where} "mirroir init" writes a first one.` });
  const files = args.flatMap((arg) => {
    const found = filesFor(arg);
    if (found.length) return found;
    throw new MirroirError('bad_input', `Found no scenario "${arg}"`, { hint: didYouMean(arg, all().keys()) ?? where });
  });
  return args.length ? [...new Set(files)] : [...all().values()];
}
