import type { Check, CheckResult } from '../core/checks.ts';
import { toMirroirError } from '../core/errors.ts';
import { Model, type ModelContext } from './model.ts';
import { listProfiles, type ProfileFile, readProfile } from './profiles.ts';

function modelOf({ file, names: [name] }: ProfileFile, context: ModelContext): Model | undefined {
  return name === undefined ? undefined : new Model(readProfile(file, name), context);
}

function checkKeys(context: ModelContext): CheckResult {
  const models = listProfiles(context).flatMap((profile) => (profile.origin === 'built-in' && modelOf(profile, context)) || []);
  const ready = models.filter(({ obstacle }) => !obstacle);
  const needs = (list: Model[]) => [...new Set(list.map(({ keyName, profile }) => keyName ?? profile.command))].join(', ');
  return ready.length
    ? { status: 'pass', message: `Ready: ${ready.map(({ profile }) => profile.name).join(', ')} (found ${needs(ready)})` }
    : { status: 'skip', message: `No model is set up, and none is needed (looked for ${needs(models)})` };
}

function checkProfiles(context: ModelContext): CheckResult {
  const own = listProfiles(context).filter(({ origin }) => origin !== 'built-in');
  if (!own.length) return { status: 'skip', message: 'No profiles in .mirroir-mcp/agents' };
  const troubles = own.flatMap((profile): { message: string; hint?: string }[] => {
    try {
      const model = modelOf(profile, context);
      if (!model) return [{ message: `${profile.file} has a built-in name, and is ignored`, hint: 'Rename it.' }];
      return model.obstacle ? [model.obstacle] : [];
    } catch (error) {
      return [toMirroirError(error)];
    }
  });
  if (!troubles.length) return { status: 'pass', message: `Ready: ${own.map(({ names }) => names[0]).join(', ')}` };
  const hint = troubles[0]?.hint ?? 'docs/models.md lists the keys of a profile.';
  return { status: 'warn', message: troubles.map(({ message }) => message).join('; '), hint };
}

/** They call no model, run no profile's program and show no key. Models are optional, so they never fail. */
export const agentChecks: Check<ModelContext>[] = [
  { id: 'models', run: async (_, context) => checkKeys(context) },
  { id: 'agent-profiles', run: async (_, context) => checkProfiles(context) },
];
