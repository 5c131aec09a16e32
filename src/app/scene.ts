import type { Frame } from '../core/driver.ts';
import { MirroirError } from '../core/errors.ts';
import { NO_HINTS } from '../core/hints.ts';
import type { Progress } from '../core/progress.ts';
import { plain, quoted } from '../core/text.ts';
import { keyboardTopIn } from '../device/rank.ts';
import { resolve } from '../device/resolve.ts';
import type { Session } from '../device/session.ts';
import { withoutSecrets } from '../device/snapshot.ts';
import { describeTarget, relationsOf, subjectOf, type Target } from '../device/target.ts';
import { worded } from '../diagnosis/reading.ts';
import type { Scene, TargetKeys } from '../diagnosis/scene.ts';
import type { Incident } from '../runner/evidence.ts';
import type { Fault } from '../runner/executor.ts';
import { planOf, targetsOf, titleOf } from '../steps/inspect.ts';

/** Uneven, so that no spinner's turn matches them all. */
const LOOK_GAPS_MS = [90, 130, 170];
const ASK_MS = 8000;
/** The searches under which a target's hint may have been kept. */
const SEARCHES = ['touch', 'see', 'scroll', 'is touch', 'is see'];

/** As many as the device gives in time. */
async function laterLooks(outer: Progress, { screen }: Session): Promise<Frame[]> {
  const looks: Frame[] = [];
  const look = async (progress: Progress) => {
    for (const gap of LOOK_GAPS_MS) {
      await progress.sleep(gap);
      looks.push(await screen.look(progress, { fresh: true }));
    }
  };
  await outer.within(ASK_MS, 'Looking again', look).catch(() => {});
  return looks;
}

/** The target that was missed: one of the step's own, or a label that its driver looked for, as `launch` may. */
function missedTarget({ step, error }: Fault): Target | undefined {
  const { wanted } = error.evidence;
  const own = targetsOf(step).find((target) => describeTarget(target) === wanted);
  const { app } = planOf(step);
  return own ?? (app && describeTarget({ text: app }) === wanted ? { text: app } : undefined);
}

/** Gathers what a diagnosis needs. It only looks. */
export async function sceneOf(progress: Progress, incident: Incident, fault: Fault, frame: Frame): Promise<Scene> {
  const { session, step } = fault;
  const { driver, secrets, screen } = session;
  const { trail, error, deviceLog, timeoutMs } = incident;
  const scope = { session, progress, hints: NO_HINTS, timeoutMs };
  // A driver that cannot say costs a clue, not the diagnosis.
  const ask = <T>(work: (inner: Progress) => Promise<T> | undefined) =>
    progress.within(ASK_MS, 'Asking the device', async (inner) => work(inner)).catch(() => undefined);
  const readAll = async (seen: Frame) =>
    (await session.read(progress, await withoutSecrets(scope, seen))).map(({ text, box }) => ({
      text: secrets.maskRead(text),
      box,
    }));

  const samples = screen.samples.filter(({ at }) => at <= frame.at);
  const launched = trail.launch?.session === session ? trail.launch : undefined;
  const app = launched && planOf(launched.step).app;
  const [all, later, keyboard, frontApp, meantApp] = await Promise.all([
    readAll(frame),
    laterLooks(progress, session),
    ask((inner) => driver.keyboardTop?.(inner)),
    ask((inner) => driver.currentApp?.(inner)),
    ask((inner) => (app ? driver.resolveApp?.(inner, app) : undefined)),
  ]);
  const keyboardTop = keyboard === undefined ? keyboardTopIn(all) : keyboard * frame.height;
  const isFront = (name: string | undefined) =>
    [frontApp?.id, frontApp?.name].some((each) => each && name && plain(each) === plain(name));

  const target = missedTarget(fault);
  const touches = step.definition.effect !== 'read' && step.definition.name !== 'scroll_to' && target !== step.args.until;
  const subjects = target ? SEARCHES.map((search) => subjectOf(search, [target], frame)) : [];
  const hint = subjects.flatMap((subject) => incident.hints.get(subject)).find(({ at }) => at);
  // What is missing may be a label that the target is placed by. Its guard then says where that stood.
  const anchors = target ? relationsOf(target).map(([, text]) => text) : [];
  const anchor = anchors.find((text) => error.message.includes(`placed: ${quoted(text)}`));
  return {
    error,
    wanted: anchor ? quoted(anchor) : (error.evidence.wanted ?? 'its target'),
    label: anchor ?? target?.text,
    step: { type: step.definition.name, args: step.args, touches },
    timeoutMs,
    hint: hint && anchor ? { ...hint, at: hint.guards?.[1 + anchors.indexOf(anchor)]?.box } : hint,
    frame,
    lines: worded(all, frame).filter(({ box }) => box.top < (keyboardTop ?? frame.height)),
    later,
    samples,
    keyboardTop,
    inputs: trail.inputs
      .filter((input) => input.session === session)
      .map(({ step: sender, reaction, label }) => ({
        ...reaction.input,
        step: `${titleOf(sender)} (line ${sender.location.line})`,
        label: label && secrets.maskRead(label),
        before: reaction.before,
      })),
    launch: app ? { app, from: launched.reaction.before, inFront: isFront(app) || isFront(meantApp?.id) } : undefined,
    frontApp,
    deviceLog,
    read: async (seen) => (seen && !seen.rows ? worded(await readAll(seen), seen) : []),
    async find(seen: Frame, keys?: TargetKeys) {
      const found = target && (await resolve(scope, seen, { ...target, ...keys }, { purpose: touches ? 'touch' : 'see' }));
      return !found || found instanceof MirroirError ? undefined : found.match.box;
    },
  };
}
