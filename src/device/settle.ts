import type { Frame } from '../core/driver.ts';
import { boxOf } from '../core/geometry.ts';
import { fromRect } from '../core/hints.ts';
import { isBlank } from '../vision/pixels.ts';
import { spanHint, spanHolds } from './hinting.ts';
import { blankScreen } from './misses.ts';
import { NotYet, poll } from './poll.ts';
import { letTransitionPass, rowsFor } from './replay.ts';
import type { Scope } from './session.ts';
import { subjectOf } from './target.ts';

/** How long the whole screen must hold still before something is called absent from it. */
const VERDICT_STILL_MS = 350;
const VERDICT_LIMIT_MS = 2000;
/** Enough to tell that a transition or a scroll has ended. */
const REST_STILL_MS = 60;
const REST_LIMIT_MS = 1500;
const FADE_TAIL_MS = 400;

interface SettleOptions {
  stillMs: number;
  limitMs: number;
  /** Whether a spinner and the like may go on moving. */
  restless: boolean;
  /** Whether the frame will be compared with a compiled one, which a compressed stream's picture of it would not equal. */
  hashed?: boolean;
}

const AT_REST: SettleOptions = { stillMs: REST_STILL_MS, limitMs: REST_LIMIT_MS, restless: true };

/** Waits for the last input's effect, and then for the screen to hold still, though no longer than the limit. */
async function settle(
  scope: Scope,
  subject: string,
  { stillMs, limitMs, restless, hashed }: SettleOptions,
  wanted?: string,
): Promise<Frame> {
  const { session, progress, hints, timeoutMs } = scope;
  const { screen, reaction } = session;
  let answeredAt: number | undefined;
  const frame = await poll(scope, timeoutMs, async (last) => {
    const seen = await screen.look(progress);
    const [hint] = hints.get(subjectOf(subject, [], seen));
    if (reaction && !reaction.isOver(seen, hint?.cue && hint, timeoutMs))
      return new NotYet('waiting for the last input to take effect');
    if (wanted && isBlank(seen)) return new NotYet('the screen is blank', { error: () => blankScreen(wanted) });
    answeredAt ??= progress.now();
    const wait = () => stillMs - screen.stillFor(restless ? screen.restless() : []);
    if (last || progress.now() - answeredAt >= limitMs) return seen;
    if (wait() > 0) return new NotYet('waiting for the screen to hold still', { retryMs: Math.min(wait(), 40) });
    // A stream that has stalled looks still too.
    const doubtful = !screen.isConfirmed(boxOf(seen), stillMs / 2) || (hashed && (hints.recording || hints.replaying));
    const confirmed = screen.streams && doubtful ? await screen.look(progress, { fresh: true }) : seen;
    return wait() > 0 || (wanted && isBlank(confirmed)) ? new NotYet('waiting for the screen to hold still') : confirmed;
  });
  const cue = hints.recording ? reaction?.cueIn(frame) : undefined;
  if (cue) hints.keep(subjectOf(subject, [], frame), { cue });
  return frame;
}

/** The one settled screen on which `wanted` is judged to be there or not. A blank one proves nothing, and is refused. */
export const settledScreen = (scope: Scope, wanted: string): Promise<Frame> =>
  settle(scope, 'settle', { stillMs: VERDICT_STILL_MS, limitMs: VERDICT_LIMIT_MS, restless: false, hashed: true }, wanted);

/** The screen once the last input's transition has ended. */
export const restingScreen = (scope: Scope, subject = 'rest'): Promise<Frame> => settle(scope, subject, AT_REST);

/** A resting screen on which the last faint frames of a fade are over too, so that it is the same on every run. */
export async function finalScreen(scope: Scope): Promise<Frame> {
  const { session, progress } = scope;
  const { screen } = session;
  let frame = await settle(scope, 'rest', { ...AT_REST, hashed: session.secrets.size > 0 });
  while (screen.stillFor() < FADE_TAIL_MS && !screen.restless().length) {
    const earlier = frame;
    await progress.sleep(earlier.at + REST_STILL_MS - progress.now());
    frame = await screen.look(progress, { fresh: true });
    if (!Buffer.compare(earlier.data, frame.data) || screen.stillFor() === 0) break;
  }
  return frame;
}

/**
 * Waits until an input that has no target of its own can be sent. Keys also go ahead once a field shows
 * that it has the focus. Replay needs only the rows in which the last input's effect showed.
 */
export async function readyForInput(scope: Scope, { keys }: { keys: boolean }): Promise<void> {
  const { session, progress, hints, timeoutMs } = scope;
  const { screen, reaction } = session;
  const subject = (frame: Frame) => subjectOf(keys ? 'keys' : 'input', [], frame);
  const [hint] = screen.last ? hints.get(subject(screen.last)) : [];
  let answeredAt: number | undefined;
  await letTransitionPass(scope, hint ? [hint] : []);
  const frame = await poll(scope, timeoutMs, async () => {
    const seen = await screen.look(progress, hint?.cue || (hint && !keys) ? rowsFor(scope, [hint]) : {});
    if (!reaction) return seen;
    if (!reaction.isOver(seen, hint?.cue && hint, timeoutMs) && !(keys && reaction.focusIn(seen))) {
      return new NotYet('waiting for the last input to take effect');
    }
    answeredAt ??= progress.now();
    const asCompiled = seen.rows && hint?.span && spanHolds(hint, seen);
    const wait = REST_STILL_MS - screen.stillFor(screen.restless());
    if (asCompiled || wait <= 0 || progress.now() - answeredAt >= REST_LIMIT_MS) return seen;
    return new NotYet('waiting for the screen to hold still', { retryMs: wait });
  });
  if (!hints.recording) return;
  const cue = reaction?.cueIn(frame, keys);
  // What was just typed may be a secret, of which not even a hash is kept.
  const span = cue && !frame.rows && reaction?.input.kind !== 'text' ? spanHint(frame, fromRect(cue)) : undefined;
  hints.keep(subject(frame), frame.rows && hint ? hint : { transition: reaction?.sweptIn(frame) || undefined, cue, span });
}
