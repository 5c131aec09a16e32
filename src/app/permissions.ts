import { join } from 'node:path';
import { Type } from '@sinclair/typebox';
import { MirroirError } from '../core/errors.ts';
import { didYouMean } from '../core/suggest.ts';
import type { Step, StepDefinition } from '../steps/definition.ts';
import { marksOf } from '../steps/fields.ts';
import { listsOf, planOf } from '../steps/inspect.ts';
import { namesOf, stepDefinitions, stepNamed } from '../steps/registry.ts';
import { checked, readJson } from './config-files.ts';
import type { Workspace } from './workspace.ts';

const Names = (description: string) => Type.Optional(Type.Array(Type.String({ minLength: 1 }), { description }));

const PermissionsSchema = Type.Object(
  {
    $schema: Type.Optional(Type.String()),
    allow: Names('The tools and steps that may be used besides looking. "*" is all but the shell and file tools.'),
    deny: Names('The tools and steps that may not be used, whatever allows them. "*" is all but looking.'),
    blockedApps: Names('Apps that may not be opened, read or touched: display names, ids, or the hosts of web pages.'),
  },
  { title: 'mirroir permissions', additionalProperties: false },
);

/** The original mirroir's tool names, where they differ from the step's. */
const TOOL_NAMES: Record<string, string> = {
  type: 'type_text',
  launch: 'launch_app',
  home: 'press_home',
  back: 'press_back',
  app_switcher: 'press_app_switcher',
  target: 'switch_target',
};

export const toolNameOf = ({ name }: StepDefinition): string => TOOL_NAMES[name] ?? name;

/** `look` needs no leave. A `flow` only holds steps, each under its own rule. `act` is in `*`; `named` must be named. */
type Reach = 'look' | 'flow' | 'act' | 'named';

const TOOLS: Record<Reach, string[]> = {
  look: [
    'describe_screen',
    'find',
    'status',
    'get_orientation',
    'check_health',
    'list_devices',
    'list_apps',
    'current_app',
    'list_scenarios',
    'get_scenario',
    'ui_dump',
    'get_marked_frame',
    'switch_target',
  ],
  flow: ['run_steps', 'run_scenario', 'run'],
  act: ['save_scenario', 'start_recording'],
  named: ['shell', 'push_file', 'pull_file', 'install_app', 'uninstall_app', 'pair_device', 'connect_device'],
};

const holdsSteps = ({ args }: StepDefinition) => Object.values(args.properties).some((field) => marksOf(field).kind === 'steps');

/** Every permission, by its tool's name. */
function reaches(): Map<string, Reach> {
  return new Map([
    ...stepDefinitions.map((step) => [toolNameOf(step), holdsSteps(step) ? 'flow' : step.effect === 'read' ? 'look' : 'act']),
    ...Object.entries(TOOLS).flatMap(([reach, names]) => names.map((name) => [name, reach])),
  ] as [string, Reach][]);
}

/** A step and its tool are one permission, under either name. So are starting and stopping a video. */
function canonical(name: string): string {
  const lower = name.trim().toLowerCase();
  const step = stepNamed(lower);
  return step ? toolNameOf(step) : lower.replace(/^stop_recording$/, 'start_recording');
}

export interface Rules {
  /** Undefined when no file has the key. */
  allow: string[] | undefined;
  deny: string[];
  blockedApps: string[];
  /** The files that were found. */
  files: string[];
  warnings: string[];
}

/** Both `permissions.json` files as one. The project's `allow` replaces the home file's; the other lists add up. */
export function readPermissions({ configDirs }: Pick<Workspace, 'configDirs'>): Rules {
  const rules: Rules = { allow: undefined, deny: [], blockedApps: [], files: [], warnings: [] };
  const known = [...reaches().keys(), ...stepDefinitions.flatMap(namesOf), '*'];
  for (const file of configDirs.map((folder) => join(folder, 'permissions.json'))) {
    const data = readJson(file);
    if (data === undefined) continue;
    const { allow, deny = [], blockedApps = [] } = checked(PermissionsSchema, data, file);
    const isUnknown = (name: string) => !known.includes(canonical(name));
    // A misspelt denial would leave the tool open.
    const slip = deny.find(isUnknown);
    if (slip) {
      throw new MirroirError('bad_input', `${file}: deny names "${slip}", which is no tool or step`, {
        hint: didYouMean(slip, known) ?? 'docs/security.md lists the names.',
      });
    }
    for (const name of allow?.filter(isUnknown) ?? [])
      rules.warnings.push(`${file}: allow names "${name}", which is no tool or step. ${didYouMean(name, known) ?? ''}`.trim());
    rules.allow ??= allow?.map(canonical);
    rules.deny.push(...deny.map(canonical));
    rules.blockedApps.push(...blockedApps);
    rules.files.push(file);
  }
  return rules;
}

/**
 * `closed` allows only looking until a file says more. `open` allows everything until a file has an `allow` list.
 * `skip` ignores `allow`. `deny` and `blockedApps` hold in all three.
 */
export type Access = 'closed' | 'open' | 'skip';

/** The rules as they were at the start, so that nothing done later can widen them. */
export class Permissions {
  readonly rules: Rules;
  readonly #allow: string[] | undefined;
  readonly #reaches = reaches();

  constructor(rules: Rules, access: Access) {
    this.rules = rules;
    this.#allow = access === 'skip' ? undefined : (rules.allow ?? (access === 'closed' ? [] : undefined));
  }

  /** `name` is a tool's or a step's. */
  allows(name: string): boolean {
    return !this.#refusal(canonical(name));
  }

  /** Whether anything but looking is allowed. */
  get allowsActing(): boolean {
    return [...this.#reaches].some(([name, reach]) => (reach === 'act' || reach === 'named') && this.allows(name));
  }

  demand(name: string): void {
    const refusal = this.#refusal(canonical(name));
    if (refusal) throw refusal;
  }

  /** The step's own rule, and that of a step which it performs, as `measure` does a tap. Its nested steps have theirs. */
  demandStep(step: Step): void {
    this.demand(step.type);
    if (listsOf(step).length || planOf(step).includes) return;
    for (const key of Object.keys(step.args)) if (stepNamed(key)) this.demand(key);
  }

  #refusal(name: string): MirroirError | undefined {
    const reach = this.#reaches.get(name) ?? 'named';
    const { deny } = this.rules;
    if (deny.includes(name) || (deny.includes('*') && reach !== 'look'))
      return new MirroirError('forbidden', `${name} is denied by permissions.json`);
    const allow = this.#allow;
    if (!allow || reach === 'look' || reach === 'flow' || allow.includes(name)) return undefined;
    if (reach === 'act' && allow.includes('*')) return undefined;
    return new MirroirError('forbidden', `${name} is not allowed`, {
      hint: `The user can add "${name}" to "allow" in .mirroir-mcp/permissions.json${reach === 'named' ? '; "*" does not include it' : ''}.`,
    });
  }
}
