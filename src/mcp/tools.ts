import type { Tool as Listing } from '@modelcontextprotocol/sdk/types.js';
import type { Handsets } from '../app/handsets.ts';
import { readTargets, resolveTarget } from '../app/targets.ts';
import type { Capability } from '../core/driver.ts';
import { deviceTools } from './device-tools.ts';
import { flowTools } from './flow-tools.ts';
import { lookTools } from './look-tools.ts';
import { stepTools } from './step-tools.ts';
import type { Tool } from './tool.ts';

/** Every tool there is, permitted or not. */
export const allTools = async (): Promise<Tool[]> => [...lookTools, ...stepTools(), ...flowTools, ...(await deviceTools())];

/** What the named devices' drivers can do, or undefined when any device may turn up. */
async function capabilitiesOf({ workspace, options }: Handsets): Promise<Capability[] | undefined> {
  const { entries, defaultName } = readTargets(workspace);
  const first = options.device ?? defaultName;
  if (first === undefined) return undefined;
  const targets = await Promise.all([first, ...entries.keys()].map((name) => resolveTarget(workspace, name)));
  return targets.flatMap(({ definition }) => definition.capabilities);
}

/** Those that are permitted and that a device could do. The two that run steps are of use only when some step may act. */
export async function offeredTools(handsets: Handsets, tools: Tool[]): Promise<Tool[]> {
  const { permissions } = handsets.guard;
  const can = await capabilitiesOf(handsets);
  const isOfUse = (name: string) =>
    !name.startsWith('run_') || permissions.allowsActing || permissions.rules.allow?.includes(name);
  return tools.filter(
    ({ name, needs = [] }) => permissions.allows(name) && isOfUse(name) && needs.every((need) => can?.includes(need) ?? true),
  );
}

/** An `input` leaves `destructiveHint` at the protocol's default, true: a tap may well delete something. */
const ANNOTATIONS = {
  read: { readOnlyHint: true },
  adds: { readOnlyHint: false, destructiveHint: false },
  input: { readOnlyHint: false },
  destructive: { readOnlyHint: false, destructiveHint: true },
};

/** The server checks these, and its errors name the limit. */
const UNSAID = ['mirroir', 'minLength', 'maxLength', 'minimum', 'maximum', 'exclusiveMinimum', 'minItems', 'maxItems', 'pattern'];

/** The list as a client gets it. Every request to the model carries it, so a description that repeats is given once. */
export function listingsOf(tools: Tool[]): Listing[] {
  const said = new Set<string>();
  const isNew = (text: string) => !said.has(text) && said.add(text);
  return tools.map(({ name, description, args, effect, deviceless }) => {
    const brief = (key: string, value: unknown) => {
      const isKeyword = key === 'mirroir' || typeof value !== 'object';
      if (isKeyword && UNSAID.includes(key)) return undefined;
      return key === 'description' && typeof value === 'string' && !isNew(value) ? undefined : value;
    };
    const properties = {
      ...JSON.parse(JSON.stringify(args.properties, brief)),
      ...(!deviceless && { device: { type: 'string' } }),
    };
    const inputSchema = { type: 'object' as const, properties, ...(args.required?.length && { required: args.required }) };
    return { name, description, inputSchema, annotations: ANNOTATIONS[effect] };
  });
}
