import { Type } from '@sinclair/typebox';
import { type Action, actionList, perform } from '../app/actions.ts';
import { discoverDevices, loadDriver, readTargets } from '../app/targets.ts';
import { hasCode, messageOf } from '../core/errors.ts';
import { counted } from '../core/text.ts';
import { fields, Text } from '../steps/fields.ts';
import { sizeText, textResult, withScreen } from './replies.ts';
import { type Call, defineTool, type Tool } from './tool.ts';

/** It answers at once while the device is busy, so it takes no turn and tells of the last frame. */
async function deviceState({ progress, handset: open }: Call): Promise<string[]> {
  try {
    const handset = await open();
    const { session, queue, history, filming } = handset;
    if (!queue.size) await handset.take(progress, (turn) => session.screen.look(turn.progress, { fresh: true }));
    return [
      `Connected to ${handset.name} (${session.driver.platform})`,
      session.screen.last && sizeText(session.screen.last),
      queue.size > 0 && `Busy with ${counted(queue.size, 'call')}`,
      history.last > 0 && `${counted(history.last, 'step')} done`,
      filming.running && 'Recording a video',
    ].filter((line) => typeof line === 'string');
  } catch (error) {
    if (hasCode(error, 'interrupted', 'forbidden', 'internal')) throw error;
    return [`Not connected: ${messageOf(error)}`, 'check_health and list_devices say more.'];
  }
}

const status = defineTool({
  name: 'status',
  description: 'Say which device is connected, whether it is busy, and what is permitted.',
  args: fields({}),
  effect: 'read',
  async run(call) {
    const { guard, options } = call.handsets;
    const { allow = [], deny, blockedApps } = guard.permissions.rules;
    const listed = (title: string, names: string[]) => (names.length ? [`${title}: ${names.join(', ')}`] : []);
    return [
      ...(await deviceState(call)),
      `Allowed: ${options.access === 'skip' ? 'everything' : ['looking', ...allow].join(', ')}`,
      ...listed('Denied', deny),
      ...listed('Blocked apps', blockedApps),
      ...listed('Variables for ${NAME}', Object.keys(options.variables ?? {})),
    ].join('\n');
  },
});

const checkHealth = defineTool({
  name: 'check_health',
  description: 'Check the set-up and the device, and say how to mend what is wrong.',
  args: fields({}),
  effect: 'read',
  async run({ progress, handsets: { workspace }, handset: open }) {
    const { runDoctor } = await import('../app/doctor.ts');
    let trouble: string | undefined;
    const handset = await open().catch((error: unknown) => {
      trouble = `fail device: ${messageOf(error)}`;
    });
    const { ok, checks } = await (handset
      ? handset.take(progress, (turn) => runDoctor(turn.progress, workspace, { session: handset.session }))
      : runDoctor(progress, workspace));
    const lines = checks
      .filter((check) => check.status !== 'skip')
      .map(({ id, status, message, hint }) => `${status} ${id}: ${message}${hint && status !== 'pass' ? ` (${hint})` : ''}`);
    return [ok && !trouble ? 'Healthy.' : 'Something is wrong.', ...lines, trouble].filter(Boolean).join('\n');
  },
});

const listDevices = defineTool({
  name: 'list_devices',
  description: "List the devices. Any tool's `device` takes one of these names.",
  args: fields({}),
  effect: 'read',
  deviceless: true,
  async run({ progress, handsets: { workspace, options, all } }) {
    const { entries, defaultName } = readTargets(workspace);
    const notes = new Map<string, string[]>();
    const note = (name: string | undefined, text: string) => name && notes.set(name, [...(notes.get(name) ?? []), text]);
    for (const { device, description, problem } of await discoverDevices(progress, workspace))
      note(device, problem ? `${description}, ${problem.state}: ${problem.hint}` : description);
    for (const [name, { entry }] of entries) note(name, entry.type);
    note((options.device ?? defaultName)?.replace(/\/\/[^/]*@/, '//'), 'the default');
    for (const { name } of all) note(name, 'in use');
    return [...notes].map(([name, texts]) => `${name} (${texts.join(', ')})`).join('\n') || 'No device is connected.';
  },
});

const switchTarget = defineTool({
  name: 'switch_target',
  description: 'Send later calls to another device.',
  args: fields({ target: Text('A name from list_devices.') }),
  effect: 'read',
  deviceless: true,
  async run({ progress, handsets, connection }, { target }) {
    const handset = await handsets.open(progress, target);
    connection.device = target;
    return handset.take(progress, (turn) => withScreen(turn, [`Now on ${handset.name}.`], undefined, { acted: false }));
  },
});

const startRecording = defineTool({
  name: 'start_recording',
  description: 'Start a video of the screen.',
  args: fields({ name: Type.Optional(Text('What to call the file.')) }),
  effect: 'adds',
  async run(call, { name }) {
    await call.take((turn) => turn.handset.filming.start(turn, name));
    return 'Recording.';
  },
});

const stopRecording = defineTool({
  name: 'stop_recording',
  description: 'Finish the video, and say where it is.',
  args: fields({}),
  effect: 'adds',
  run: async (call) => `Saved ${await call.take(({ handset, progress }) => handset.filming.stop(progress))}`,
});

const toolOf = (action: Action): Tool => ({
  name: action.name,
  description: action.summary,
  args: action.args,
  effect: action.effect,
  needs: action.needs && [action.needs],
  run: async (call, args) => textResult(action.show(await call.take((turn) => perform(turn, action, args))) || 'Done.'),
});

/** Android's `mirroir devices pair` and `connect`. */
async function wirelessTools(): Promise<Tool[]> {
  const { commands = [] } = await loadDriver('android');
  return commands.map(({ name, summary, arguments: names, run }) => ({
    name: `${name}_device`,
    description: `${summary}.`,
    args: fields(Object.fromEntries(names.map((each) => [each, Type.String()]))),
    effect: 'adds',
    deviceless: true,
    needs: ['shell'],
    run: ({ progress, handsets }, args) =>
      run(
        progress,
        names.map((each) => String(args[each])),
        handsets.workspace,
      ),
  }));
}

export const deviceTools = async (): Promise<Tool[]> => [
  status,
  checkHealth,
  listDevices,
  switchTarget,
  ...actionList.map(toolOf),
  startRecording,
  stopRecording,
  ...(await wirelessTools()),
];
