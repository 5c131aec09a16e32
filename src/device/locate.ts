import type { Frame } from '../core/driver.ts';
import { sameSize } from '../core/geometry.ts';
import { isSecret } from './hinting.ts';
import { type Found, LiveSearch, type LocateOptions } from './live-search.ts';
import { NotYet, poll } from './poll.ts';
import { Replay } from './replay.ts';
import type { Scope } from './session.ts';
import { subjectOf, type Target } from './target.ts';

/** Waits until one of the targets is present and still. */
export async function locate(scope: Scope, targets: Target[], options: LocateOptions): Promise<Found> {
  const { session, progress, hints } = scope;
  const { purpose, timeoutMs } = options;
  const hinted = !targets.some((target) => isSecret(scope, target));
  const search = new LiveSearch(scope, targets, options);
  let replay: { for: Frame; state: Replay } | undefined;
  const replayFor = (frame: Frame | undefined) => {
    if (!hints.replaying || !hinted || !frame) return undefined;
    if (!replay || !sameSize(replay.for, frame)) {
      replay = { for: frame, state: new Replay(scope, hints.get(subjectOf(purpose, targets, frame)), purpose, timeoutMs) };
    }
    return replay.state;
  };

  return poll(scope, timeoutMs, async (last) => {
    const frame = await (replayFor(session.screen.last)?.look() ?? session.screen.look(progress, { glance: search.awaitsRest }));
    if (session.reaction?.predates(frame)) return new NotYet('the newest frame is older than the last input');
    const subject = subjectOf(purpose, targets, frame);
    const held = replayFor(frame)?.check(frame, last);
    if (held instanceof NotYet) return held;
    if (held) {
      hints.keep(subject, held.hint);
      return { choice: held.hint.choice ?? 0, box: held.box, frame };
    }
    if (frame.rows) return new NotYet('the guard does not hold; reading the screen', { retryMs: 0 });

    const found = await search.attempt(frame, last);
    if (found instanceof NotYet) return found;
    // The guard may have come to hold while the screen was being read.
    const late = replay?.state.check(session.screen.last ?? found.frame, last);
    if (replay?.state.miss && !late) hints.missed(replay.state.miss);
    const hint = hints.recording && hinted ? await search.hintFor(found) : undefined;
    if (hint) hints.keep(subject, hint);
    return found;
  });
}
