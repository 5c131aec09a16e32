import { join } from 'node:path';
import { Type } from '@sinclair/typebox';
import type { DeviceListing, DriverDefinition, Target } from '../core/driver.ts';
import { MirroirError, messageOf } from '../core/errors.ts';
import type { Progress } from '../core/progress.ts';
import { didYouMean } from '../core/suggest.ts';
import { drivers } from '../drivers/index.ts';
import { checked, readJson } from './config-files.ts';
import type { Workspace } from './workspace.ts';

const DISCOVER_MS = 4000;
/** The original mirroir's names for two drivers. */
const TYPE_ALIASES = new Map([
  ['iphone-mirroring', 'mirroring'],
  ['generic-window', 'window'],
]);

const EntrySchema = Type.Object({
  type: Type.String(),
  address: Type.Optional(Type.String()),
  sessions: Type.Optional(Type.Integer({ minimum: 1, maximum: 100 })),
});
const TargetsSchema = Type.Object(
  {
    $schema: Type.Optional(Type.String()),
    default_target: Type.Optional(Type.String()),
    targets: Type.Optional(Type.Record(Type.String(), EntrySchema)),
  },
  { additionalProperties: false },
);

export interface ResolvedTarget extends Target {
  definition: DriverDefinition;
  /** How many connections it gives to a pool. */
  sessions: number;
}

export const driverNames = (): string[] => Object.keys(drivers);

export async function loadDriver(name: string): Promise<DriverDefinition> {
  const load = Object.hasOwn(drivers, name) ? drivers[name] : undefined;
  if (load) return (await load()).default;
  throw new MirroirError('bad_input', `There is no driver "${name}"`, {
    hint: didYouMean(name, driverNames()) ?? `Use ${driverNames().join(', ')}.`,
  });
}

/** The entries of both `targets.json` files. The project's wins a name. */
export function readTargets({ configDirs }: Pick<Workspace, 'configDirs'>) {
  const files = configDirs.toReversed().map((folder) => {
    const file = join(folder, 'targets.json');
    const data = readJson(file);
    return { file, ...(data === undefined ? {} : checked(TargetsSchema, data, file)) };
  });
  return {
    defaultName: files.findLast(({ default_target }) => default_target)?.default_target,
    entries: new Map(
      files.flatMap(({ file, targets = {} }) => Object.entries(targets).map(([name, entry]) => [name, { file, entry }] as const)),
    ),
  };
}

/** What `--device` means: a name from `targets.json`, or `driver[:address]`. */
export async function resolveTarget(workspace: Pick<Workspace, 'configDirs'>, spec: string): Promise<ResolvedTarget> {
  const { entries } = readTargets(workspace);
  const named = entries.get(spec);
  const [prefix = '', ...rest] = spec.split(':');
  if (!named && !driverNames().includes(prefix)) {
    const choices = [...entries.keys(), ...driverNames()];
    throw new MirroirError('bad_input', `There is no device "${prefix}"`, {
      hint: /^(https?|file)$/.test(prefix)
        ? 'Put web: before a URL.'
        : (didYouMean(prefix, choices) ?? `Use ${choices.join(', ')}.`),
    });
  }
  const { type, address, sessions = 1, ...options } = named?.entry ?? { type: prefix, address: rest.join(':') || undefined };
  const driver = TYPE_ALIASES.get(type) ?? type;
  const definition = await loadDriver(driver);
  checked({ ...definition.options, additionalProperties: false }, options, named ? `${named.file}: ${spec}` : spec);
  // A URL's user and password stay out of reports.
  return { name: spec.replace(/\/\/[^/]*@/, '//'), driver, address, options, definition, sessions };
}

/** What every driver finds connected. One that fails or hangs is left out. */
export async function discoverDevices(progress: Progress, workspace: Workspace): Promise<DeviceListing[]> {
  const lists = driverNames().map((name) =>
    progress
      .within(
        DISCOVER_MS,
        `Looking for ${name} devices`,
        async (scope) => (await (await loadDriver(name)).discover?.(scope, workspace)) ?? [],
      )
      .catch((error: unknown) => {
        progress.signal.throwIfAborted();
        workspace.notify(`warning: ${messageOf(error)}`);
        return [];
      }),
  );
  return (await Promise.all(lists)).flat();
}

/** The devices that were named; else the default target; else the one that is connected. */
export async function chooseTargets(progress: Progress, workspace: Workspace, specs: string[]): Promise<ResolvedTarget[]> {
  if (specs.length) return Promise.all(specs.map((spec) => resolveTarget(workspace, spec)));
  const { defaultName, entries } = readTargets(workspace);
  if (defaultName) return [await resolveTarget(workspace, defaultName)];
  const found = await discoverDevices(progress, workspace);
  const ready = found.filter(({ problem }) => !problem);
  const [only, other] = ready.length ? ready : found;
  if (only && !other) return [await resolveTarget(workspace, only.device)];
  const choices = [...found.map(({ device }) => device), ...entries.keys(), 'web:<url or file>'];
  throw new MirroirError(only ? 'bad_input' : 'setup', only ? 'Several devices are connected' : 'No device is connected', {
    hint: `Choose with --device: ${choices.join(', ')}. "mirroir doctor" checks the set-up.`,
  });
}
