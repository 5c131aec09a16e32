import { existsSync } from 'node:fs';
import { join, relative } from 'node:path';
import { MirroirError } from '../core/errors.ts';
import { decodeText, displayPath, fileNameOf } from '../core/files.ts';
import { Secrets } from '../core/secrets.ts';
import { compiledPath, readCompiled } from '../replay/file.ts';
import { LIMITS } from '../scenario/limits.ts';
import { loadScenario } from '../scenario/load.ts';
import { refuseProblems } from '../scenario/problems.ts';
import { readLimited } from '../scenario/source.ts';
import { listScenarios } from './catalog.ts';
import type { Owner } from './handset.ts';
import { oneScenario } from './turn.ts';

/** The scenarios, with no variable of the environment filled in. */
export const scenariosForAgent = ({ workspace: { scenarioDirs, cwd } }: Owner) =>
  listScenarios({ scenarioDirs, cwd, env: {}, secrets: new Secrets() });

/** A scenario's YAML as it is written, but for the secrets in it. */
export function scenarioForAgent({ workspace, guard }: Owner, name: string) {
  const file = oneScenario(workspace, name);
  guard.confinement?.readable(file);
  const secrets = new Secrets();
  const scenario = loadScenario(file, { env: {}, secrets, hasModel: true });
  guard.confinement?.refuseFiles(scenario);
  const shown = displayPath(file, workspace.cwd);
  // In any other file there is no telling what is secret.
  if (!scenario.steps.length) throw new MirroirError('bad_input', `${shown} is not a scenario, or is not valid YAML`);
  refuseProblems(
    scenario.problems.filter(({ atRunTime }) => !atRunTime),
    workspace.cwd,
  );
  return {
    file: shown,
    compiled: readCompiled(scenario).state,
    text: secrets.mask(decodeText(readLimited(file, LIMITS.fileBytes))),
  };
}

/** Where a scenario of that name goes: in the project's scenario folder, and never over another unless asked. */
export function newScenarioPath({ workspace, guard }: Owner, name: string, overwrite = false): string {
  const { cwd, projectDir, secrets } = workspace;
  if (/^[/\\]|^[a-z]:[/\\]|(^|[/\\])\.\.([/\\]|$)/i.test(name))
    throw new MirroirError('forbidden', `${name} leads outside the scenario folder`, {
      hint: 'Give a name, such as checkout/pay.',
    });
  const folder = relative(
    cwd,
    existsSync(join(projectDir, 'scenarios')) ? join(projectDir, 'scenarios') : join(cwd, 'scenarios'),
  );
  const parts = secrets
    .mask(name)
    .replace(/\.ya?ml$/i, '')
    .toLowerCase()
    .split('/');
  const inner = `${parts.map(fileNameOf).join('/')}.yaml`;
  for (const each of [inner, compiledPath(inner)]) guard.confinement?.writable(folder, each);
  const file = join(cwd, folder, inner);
  if (overwrite || !existsSync(file)) return file;
  throw new MirroirError('bad_input', `${displayPath(file, cwd)} exists`, { hint: 'Choose another name, or set overwrite.' });
}
