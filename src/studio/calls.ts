import { randomUUID } from 'node:crypto';
import { stepAtLine } from '../app/drafts.ts';
import { inspectBox, inspectPoint, pixelsOf, readSafely, stepOn } from '../app/inspector.ts';
import { modelNames } from '../app/model-options.ts';
import type { Choice } from '../app/record.ts';
import { BUTTONS, type Button, type RemoteControl } from '../app/remote-control.ts';
import { discoverDevices, readTargets } from '../app/targets.ts';
import { MirroirError } from '../core/errors.ts';
import type { Stroke } from '../core/gestures.ts';
import { editPicture } from '../core/picture.ts';
import type { Progress } from '../core/progress.ts';
import { pursueGoal } from './goal.ts';
import type { Answer, CallName, Finding, Request } from './protocol.ts';
import { Recent } from './recent.ts';
import type { Studio } from './studio.ts';

const KEPT_FINDINGS = 200;

/** `progress` ends when the page stops waiting for the answer. */
export type Calls = { [Name in CallName]: (request: Request<Name>, progress: Progress) => Answer<Name> | Promise<Answer<Name>> };

/** What the server does for each thing that the page may ask. */
export function callsOf(studio: Studio): Calls {
  const { handsets, drafts } = studio;
  const { workspace } = handsets;
  const findings = new Recent<Choice>(KEPT_FINDINGS);

  async function control(device: string, send: (control: RemoteControl, progress: Progress) => Promise<void>) {
    const progress = studio.acting;
    await send((await studio.desk(progress, device)).control, progress);
  }

  async function screenOf(progress: Progress, device: string) {
    const { handset, viewfinder } = await studio.desk(progress, device);
    return [progress, handset.session, (await viewfinder.now(progress)).frame] as const;
  }

  const findingOf = async (choice: Choice, read?: string): Promise<Finding> => ({
    id: findings.keep(choice),
    read,
    step: (await stepOn('tap', choice)).replace(/^- /, '').trimEnd(),
    box: choice.box,
    isPoint: choice.target.point !== undefined,
  });

  return {
    async devices(_, progress) {
      const named = [...readTargets(workspace).entries].map(([device, { entry }]) => ({ device, description: entry.type }));
      const found = await discoverDevices(progress, workspace);
      return [...named, ...found.map(({ problem, ...listing }) => ({ ...listing, problem: problem?.state }))];
    },
    async connect({ device }, progress) {
      const { handset } = await studio.desk(progress, device ?? handsets.all.find(({ lost }) => !lost)?.name);
      return { device: handset.name, buttons: Object.keys(BUTTONS).filter((button) => handset.session.driver[button as Button]) };
    },
    stop: () => studio.stop(),

    touch: ({ device, stroke }) => control(device, (hand, progress) => hand.touch(progress, stroke as Stroke)),
    scroll: ({ device, at, by }) => control(device, (hand, progress) => hand.scroll(progress, at, by)),
    type: ({ device, text }) => control(device, (hand, progress) => hand.type(progress, text)),
    key: ({ device, key }) => control(device, (hand, progress) => hand.key(progress, key)),
    press: ({ device, button }) => control(device, (hand, progress) => hand.press(progress, button)),
    startRecording: async ({ device, file }, progress) => studio.startRecording(await studio.desk(progress, device), file),
    stopRecording: async ({ device }, progress) => studio.stopRecording(await studio.desk(progress, device)),

    read: async ({ device }, progress) => (await readSafely(...(await screenOf(progress, device)))).lines,
    async inspect({ device, at }, progress) {
      const { choice, read } = await inspectPoint(...(await screenOf(progress, device)), at);
      return findingOf(choice, read);
    },
    crop: async ({ device, box }, progress) => findingOf(await inspectBox(...(await screenOf(progress, device)), box)),
    stepOn({ finding, type, file }) {
      const choice = findings.get(finding);
      if (!choice) throw new MirroirError('bad_input', 'That place has been forgotten', { hint: 'Pick it again.' });
      return stepOn(type, choice, choice.png && drafts.foldersOf(file));
    },

    async freeze({ device }, progress) {
      const { picture, lines } = await readSafely(...(await screenOf(progress, device)));
      const { width, height } = picture;
      studio.frozen = {
        frame: { device, picture, lines, regions: [], note: '' },
        shown: { picture: randomUUID(), width, height, regions: [], note: '' },
        jpeg: await (await editPicture(picture)).jpeg({ quality: 85 }).toBuffer(),
      };
      studio.tellState();
    },
    mark({ regions, note }) {
      if (!studio.frozen) throw new MirroirError('bad_input', 'No frame is frozen');
      const { frame, shown } = studio.frozen;
      Object.assign(shown, { regions, note });
      Object.assign(frame, { regions: regions.map((region) => pixelsOf(region, frame.picture)), note });
      studio.tellState();
    },
    thaw() {
      studio.frozen = undefined;
      studio.tellState();
    },

    files: () => drafts.list(),
    open: ({ file }) => drafts.open(file),
    check: ({ env, ...draft }) => drafts.check(draft, env),
    save: ({ version, ...draft }) => drafts.save(draft, version),
    run: ({ device, file, text, env, line }) =>
      studio.runOn(device, async (progress, { handset }) => {
        const part = line === undefined ? undefined : stepAtLine(line);
        return (await handset.runScenario(progress, { scenario: file, text, env, part })).status === 'passed';
      }),

    models: async () => ({ names: await modelNames(workspace), chosen: studio.options.model }),
    goal: (request) => studio.runOn(request.device, (progress, desk) => pursueGoal(progress, studio, desk, request)),
    answer: ({ question, allow }) => studio.questions.get(question)?.answer(allow),
  };
}
