import { existsSync } from 'node:fs';
import { appendFile, readFile } from 'node:fs/promises';
import { join, relative, sep } from 'node:path';
import { displayPath, writeWhole } from '../core/files.ts';
import { packageFile } from '../core/package-files.ts';
import type { Workspace } from './workspace.ts';

const starter = (schema: string) => `# yaml-language-server: $schema=${schema}
name: Open Settings
tags: [smoke]

steps:
  - launch: Settings
  - scroll_to: Display
  - assert_visible: Display
  - screenshot: settings
`;

/** Writes a first scenario, the schema that its editor line points to, and the ignore rule. Says what it did. */
export async function initProject({ cwd, projectDir, settings }: Workspace): Promise<string[]> {
  const scenario = join(cwd, 'scenarios', 'first.yaml');
  // A copy in the project works for everyone who clones it, wherever their mirroir is installed.
  const schema = join(projectDir, 'scenario.schema.json');
  await writeWhole(schema, await readFile(packageFile('schemas/scenario.schema.json')));
  const done = [`Wrote ${displayPath(schema, cwd)}`];

  if (existsSync(scenario)) done.push(`Kept ${displayPath(scenario, cwd)}`);
  else {
    await writeWhole(scenario, starter(relative(join(cwd, 'scenarios'), schema).split(sep).join('/')));
    done.push(`Wrote ${displayPath(scenario, cwd)}`);
  }

  const ignoreFile = join(cwd, '.gitignore');
  const rule = `${settings.screenshotDir.replace(/^\.\/|\/+$/g, '')}/`;
  const ignored = existsSync(ignoreFile) ? await readFile(ignoreFile, 'utf8') : '';
  if (!ignored.split(/\r?\n/).some((line) => [rule, rule.slice(0, -1)].includes(line.trim()))) {
    await appendFile(ignoreFile, `${/[^\n]$/.test(ignored) ? '\n' : ''}${rule}\n`);
    done.push(`Added ${rule} to .gitignore`);
  }
  return done;
}
