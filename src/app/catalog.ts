import { displayPath } from '../core/files.ts';
import { readCompiled } from '../replay/file.ts';
import { scenariosIn } from '../scenario/find.ts';
import { loadScenario } from '../scenario/load.ts';
import type { Workspace } from './workspace.ts';

/** Every scenario in the scenario folders. `id` is what `mirroir test` takes. */
export function listScenarios({ scenarioDirs, cwd, env, secrets }: Pick<Workspace, 'scenarioDirs' | 'cwd' | 'env' | 'secrets'>) {
  const entries = [...scenariosIn(scenarioDirs)].map(([id, file]) => {
    const scenario = loadScenario(file, { env, secrets });
    const { name, description, app, tags, problems } = scenario;
    const broken = problems.filter(({ atRunTime }) => !atRunTime).length;
    return {
      id,
      name,
      description,
      app,
      tags,
      file: displayPath(file, cwd),
      compiled: readCompiled(scenario).state,
      problems: broken,
    };
  });
  return secrets.maskAll(entries, new Set(['id', 'file', 'compiled']));
}
