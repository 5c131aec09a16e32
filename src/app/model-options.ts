import { MirroirError } from '../core/errors.ts';
import type { ScenarioOptions } from '../runner/scenario.ts';
import { findScenarios } from '../scenario/find.ts';
import { type Scenario, stepsOf } from '../scenario/load.ts';
import type { Adviser } from './explain.ts';
import type { Workspace } from './workspace.ts';

export interface ModelOptions {
  /** `--agent <model>`: it gives advice on each failure. */
  agent?: string;
  /** `--model`: it answers `remember` in prose. */
  model?: string;
}

/** The word after `--agent` is a model, or else the first of the scenarios. */
export async function readAgentFlag(workspace: Workspace, word: string): Promise<{ agent?: string; scenarios: string[] }> {
  const { isModelName, modelHint } = await import('../models/profiles.ts');
  if (/\.ya?ml$/i.test(word)) return { scenarios: [word] };
  if (isModelName(word, workspace)) return { agent: word, scenarios: [] };
  try {
    findScenarios([word], workspace.scenarioDirs, workspace.cwd);
    return { scenarios: [word] };
  } catch (cause) {
    throw new MirroirError('bad_input', `"${word}" is neither a model nor a scenario`, {
      cause,
      hint: modelHint(word, workspace),
    });
  }
}

/** The runner's hook for diagnosis. A try that will be repeated is not worth the adviser's fee. */
export const explainer =
  (workspace: Workspace, adviser?: Adviser, retries = 0): ScenarioOptions['explain'] =>
  async (progress, incident) =>
    (await import('./explain.ts')).explain(progress, workspace, incident, incident.attempt >= retries ? adviser : undefined);

/** The runner's hooks for diagnosis and models. None of their code loads for a run that passes and names no model. */
export async function modelHooks(
  workspace: Workspace,
  scenarios: Scenario[],
  { agent, model, retries = 0 }: ModelOptions & { retries?: number },
): Promise<Pick<ScenarioOptions, 'explain' | 'askModel'>> {
  const open = async (name: string) => (await import('../models/model.ts')).openModel(name, workspace);
  const adviser = agent
    ? { model: await open(agent), prompt: (await import('../models/profiles.ts')).readPrompt('diagnosis', workspace) }
    : undefined;
  const reader = model ? await open(model) : undefined;
  // Without its values a scenario would stop half way, so that is said before the first gesture.
  const obstacle = scenarios.flatMap(stepsOf).some(({ asks }) => asks?.length) && reader?.obstacle;
  if (obstacle) throw obstacle;
  return {
    explain: explainer(workspace, adviser, retries),
    askModel:
      reader && (async (progress, question) => (await import('../models/read-values.ts')).readValues(progress, reader, question)),
  };
}

/** The profiles that can be named as a model. */
export async function modelNames(workspace: Workspace): Promise<string[]> {
  const { listProfiles } = await import('../models/profiles.ts');
  return [...new Set(listProfiles(workspace).flatMap(({ names }) => names.slice(0, 1)))];
}
