import { basename, resolve } from 'node:path';
import { type Static, type TObject, Type } from '@sinclair/typebox';
import type { Capability } from '../core/driver.ts';
import { MirroirError } from '../core/errors.ts';
import { displayPath } from '../core/files.ts';
import { MASK, type Secrets } from '../core/secrets.ts';
import type { Device } from '../device/device.ts';
import type { StepDefinition } from '../steps/definition.ts';
import { App, fields, Text } from '../steps/fields.ts';
import { checked } from './config-files.ts';
import type { Turn } from './turn.ts';

/** Something done with a device that is no step of a scenario. Each is an MCP tool, a verb and a method of the library. */
export interface Action<Args extends TObject = TObject, Data = unknown> {
  name: string;
  summary: string;
  /** A verb takes them in this order. */
  args: Args;
  effect: StepDefinition['effect'];
  needs?: Capability;
  run(device: Device, args: Static<Args>, turn: Turn): Promise<Data>;
  /** The data as text. */
  show(data: Data): string;
}

const action = <Args extends TObject, Data>(definition: Action<Args, Data>) => definition;

const ENTITIES: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'" };

/** XML spells a secret's `&` and quotes in its own way, and a field may hold only part of one. */
const maskTree = (xml: string, secrets: Secrets): string =>
  xml.replace(/="([^"]*)"/g, (attribute, value: string) => {
    const text = value.replace(/&(?:#(x?[\da-f]{1,5})|(\w+));/gi, (entity, code, name) =>
      code ? String.fromCodePoint(Number(code.startsWith('x') ? `0${code}` : code) || 32) : (ENTITIES[name] ?? entity),
    );
    return secrets.showsIn(text) ? `="${MASK}"` : attribute;
  });

const nameOf = (app: { id: string; name?: string }) => (app.name && app.name !== app.id ? `${app.name} (${app.id})` : app.id);

const getOrientation = action({
  name: 'get_orientation',
  summary: 'Say whether the screen is upright or on its side.',
  args: fields({}),
  effect: 'read',
  async run(device) {
    const { width, height } = await device.rest();
    return { orientation: width > height ? ('landscape' as const) : ('portrait' as const), width, height };
  },
  show: ({ orientation }) => orientation,
});

const currentApp = action({
  name: 'current_app',
  summary: 'Name the app in front.',
  args: fields({}),
  effect: 'read',
  needs: 'currentApp',
  run: async (device) => (await device.can('currentApp')(device.scope.progress)) ?? null,
  show: (app) => (app ? nameOf(app) : 'No app is in front.'),
});

const listApps = action({
  name: 'list_apps',
  summary: 'List the installed apps.',
  args: fields({}),
  effect: 'read',
  needs: 'listApps',
  run: (device) => device.can('listApps')(device.scope.progress),
  show: (apps) => apps.map(nameOf).join('\n'),
});

const uiDump = action({
  name: 'ui_dump',
  summary: "Get the accessibility tree, for unlabelled icons and switch states. Its bounds are in the device's own units.",
  args: fields({}),
  effect: 'read',
  needs: 'uiDump',
  run: async (device) => maskTree(await device.can('uiDump')(device.scope.progress), device.session.secrets),
  show: (xml) => xml.replace(/ (?:[\w-]+=""|(?!checked|enabled|visible)[\w-]+="false")/g, ''),
});

const uninstallApp = action({
  name: 'uninstall_app',
  summary: 'Remove an app and its data.',
  args: fields({ app: App }),
  effect: 'destructive',
  needs: 'uninstallApp',
  async run(device, { app }, { handset, progress }) {
    await handset.owner.guard.apps.refuseApp(progress, device.session, app);
    await device.can('uninstallApp')(progress, app);
    return { app };
  },
  show: ({ app }) => `Uninstalled ${app}.`,
});

const pushFile = action({
  name: 'push_file',
  summary: 'Copy a file to the device.',
  args: fields({ local: Text('A file in the project.'), remote: Text('Its path on the device.') }),
  effect: 'destructive',
  needs: 'pushFile',
  async run(device, { local, remote }, { handset: { owner }, progress }) {
    await device.can('pushFile')(
      progress,
      owner.guard.confinement?.readable(local) ?? resolve(owner.workspace.cwd, local),
      remote,
    );
    return { remote };
  },
  show: ({ remote }) => `Pushed to ${remote}.`,
});

const pullFile = action({
  name: 'pull_file',
  summary: 'Copy a file from the device.',
  args: fields({ remote: Text('Its path on the device.'), local: Type.Optional(Text('What to call it here.')) }),
  effect: 'destructive',
  needs: 'pullFile',
  async run(device, { remote, local = basename(remote) }, { handset: { owner }, progress }) {
    const { cwd, settings } = owner.workspace;
    // Anywhere else in the project, a model could put a file that some tool then runs.
    const file = owner.guard.confinement?.writable(settings.screenshotDir, local) ?? resolve(cwd, local);
    await device.can('pullFile')(progress, remote, file);
    return { path: displayPath(file, cwd) };
  },
  show: ({ path }) => `Saved ${path}.`,
});

const shell = action({
  name: 'shell',
  summary: "Run a command in the device's shell.",
  args: fields({ command: Text('The command line.') }),
  effect: 'destructive',
  needs: 'shell',
  async run(device, { command }, { handset, progress }) {
    const output = await device.can('shell')(progress, command);
    const refusal = await handset.owner.guard.afterSteps(progress, device.session, true);
    if (refusal) throw refusal;
    return output;
  },
  show: ({ stdout, stderr, exitCode }) =>
    [stdout.trimEnd(), stderr.trimEnd(), exitCode && `exit code ${exitCode}`].filter(Boolean).join('\n'),
});

export const actions = { getOrientation, currentApp, listApps, uiDump, uninstallApp, pushFile, pullFile, shell };

export const actionList = Object.values(actions) as Action[];

/** Checks the arguments and the permission, and gives the action's data with secrets masked. */
export async function perform<Args extends TObject, Data>(turn: Turn, action: Action<Args, Data>, args: unknown): Promise<Data> {
  const { name, session } = turn.handset;
  const values = checked(action.args, args, action.name);
  const device = await turn.device(action.name);
  if (action.needs && !session.driver[action.needs]) throw new MirroirError('unsupported', `${name} cannot do ${action.name}`);
  return session.secrets.maskAll(await action.run(device, values, turn));
}
