import type { Frame } from '../core/driver.ts';
import { hasCode, MirroirError, messageOf } from '../core/errors.ts';
import type { ScenarioHeading } from '../core/events.ts';
import { NO_HINTS, type StepHints } from '../core/hints.ts';
import { editPicture } from '../core/picture.ts';
import type { Progress } from '../core/progress.ts';
import type { Session } from '../device/session.ts';
import { withoutSecrets } from '../device/snapshot.ts';
import type { Scenario } from '../scenario/load.ts';
import type { Artifacts } from './artifacts.ts';
import type { ExecutorOptions, Fault } from './executor.ts';
import type { Trail } from './trail.ts';

const LOOK_MS = 5000;
const SAVE_MS = 15_000;

export interface FaultEvidence {
  /** The error to report: the step's own, or the crash behind it. */
  error: MirroirError;
  /** The screen at the failure, as captured. It may show secrets. */
  frame?: Frame;
  deviceLog?: string;
}

/** A failure, at the moment that it happened. Without a `fault`, no step had begun or all had passed. */
export interface Incident extends FaultEvidence, Pick<ExecutorOptions, 'timeoutMs' | 'save' | 'warn'> {
  scenario: Scenario;
  heading: ScenarioHeading;
  attempt: number;
  compiled: boolean;
  fault?: Fault;
  /** Those of the step that failed. */
  hints: StepHints;
  trail: Trail;
}

/** Saves the screen and the device's log. Trouble with that is a warning, and never hides the failure itself. */
export async function gatherEvidence(
  outer: Progress,
  { error, session }: Fault,
  artifacts: Artifacts,
  warn: (message: string) => void,
) {
  const evidence: FaultEvidence = { error };
  if (hasCode(error, 'interrupted', 'forbidden')) return evidence;
  const { screen, driver, secrets } = session;
  const reachable = !hasCode(error, 'device_lost', 'timeout');
  const attempt = (what: string, ms: number, work: (progress: Progress) => Promise<unknown>) =>
    outer.within(ms, what, work).catch((cause: unknown) => outer.signal.aborted || warn(`${what} failed: ${messageOf(cause)}`));

  // The last whole frame is the one that the step judged.
  if (reachable && (!screen.last || screen.last.rows))
    await attempt('Capturing the failure', LOOK_MS, (progress) => screen.look(progress));
  const frame = screen.last?.rows ? undefined : screen.last;
  evidence.frame = frame;
  await Promise.all([
    frame &&
      attempt('Saving the failure screenshot', SAVE_MS, async (progress) => {
        const picture = await editPicture(await withoutSecrets({ session, progress, hints: NO_HINTS }, frame));
        await artifacts.save('failure', 'failure', 'png', await picture.png({ compressionLevel: 3 }).toBuffer());
      }),
    reachable &&
      attempt('Reading the device log', LOOK_MS, async (progress) => {
        const { text, crash } = (await driver.deviceLog?.(progress)) ?? {};
        if (crash && error.exitCode === 1 && error.code !== 'app_crashed') {
          evidence.error = new MirroirError('app_crashed', `${crash}. ${error.message}`, {
            cause: error,
            evidence: error.evidence,
          });
        }
        evidence.deviceLog = text && secrets.maskLog(text);
        if (evidence.deviceLog) await artifacts.save('log', 'device', 'log', Buffer.from(evidence.deviceLog));
      }),
  ]);
  return evidence;
}

/** An app that crashed shows no error message either, so its scenario must not pass. */
export async function refuseCrash(outer: Progress, { driver, secrets }: Session, artifacts: Artifacts): Promise<void> {
  const log = await outer.within(SAVE_MS, 'Reading the device log', async (progress) => driver.deviceLog?.(progress));
  if (!log?.crash) return;
  await artifacts.save('log', 'device', 'log', Buffer.from(secrets.maskLog(log.text)));
  throw new MirroirError('app_crashed', `${log.crash}, though every step passed`);
}
