import type { Frame, Rows } from '../core/driver.ts';
import { type Box, moved } from '../core/geometry.ts';
import { fromRect, type Hint, rowsOf } from '../core/hints.ts';
import { hashScreen } from '../vision/fingerprint.ts';
import { shiftOf, spanHolds, twinsOf } from './hinting.ts';
import { NotYet } from './poll.ts';
import type { LookOptions } from './screen.ts';
import type { Scope } from './session.ts';
import type { Purpose } from './target.ts';

/** A screen that has answered and stood still this long is not going to show the guard. A caret blinks within it. */
const SETTLED_MS = 700;
/** The longest that replay waits, beyond the compiled time, before it starts to read as well. */
const PATIENCE_MS = 4000;
const STILL_MS = 35;

/** The rows to ask the driver for: those of these hints, and of the hints that come next. */
export function rowsFor({ session, hints }: Scope, mine: Hint[]): LookOptions {
  const dy = session.drift?.y;
  const height = session.screen.last?.height ?? 0;
  const bands = (rows: Rows[]) => {
    const sorted = [...rows, ...(dy ? rows.map(({ top, bottom }) => ({ top: top + dy, bottom: bottom + dy })) : [])]
      .map(({ top, bottom }) => ({ top: Math.max(0, top), bottom: Math.min(height, bottom) }))
      .filter(({ top, bottom }) => top < bottom)
      .sort((a, b) => a.top - b.top);
    const merged: Rows[] = [];
    for (const band of sorted) {
      const last = merged.at(-1);
      if (last && band.top <= last.bottom) last.bottom = Math.max(last.bottom, band.bottom);
      else merged.push(band);
    }
    return merged;
  };
  const needed = mine.flatMap(rowsOf);
  const rows = bands([...needed, ...hints.upcoming()]);
  return rows.length ? { rows, needed: bands(needed) } : {};
}

/** Lets a transition that these hints expect run its course before a capture is paid for. Says whether it did. */
export async function letTransitionPass({ session, progress }: Scope, hints: Hint[]): Promise<boolean> {
  const { reaction, screen, pace } = session;
  const isFirstLook = reaction !== undefined && screen.receivedAt < reaction.endedAt;
  if (screen.streams || !isFirstLook || !hints.some(({ transition }) => transition)) return false;
  await progress.sleep(reaction.endedAt + pace.transitionMs - progress.now());
  return true;
}

/** Looks for a target by its compiled hints, and says when to give up and read the screen. */
export class Replay {
  readonly #scope: Scope;
  readonly #hints: Hint[];
  readonly #purpose: Purpose;
  readonly #timeoutMs: number;
  readonly #startedAt: number;
  /** Until a guard has held, it does not matter what else moves. */
  #glancing = true;
  /** Why the screen has to be read, once it does. */
  miss: string | undefined;

  constructor(scope: Scope, hints: Hint[], purpose: Purpose, timeoutMs: number) {
    this.#scope = scope;
    this.#hints = hints.filter(({ guards, at }) => guards && at);
    this.#purpose = purpose;
    this.#timeoutMs = timeoutMs;
    this.#startedAt = scope.progress.now();
    if (!this.#hints.length) this.miss = 'it was not compiled with this label';
  }

  /** Captures as little as the guards need, and when they are likely to hold. */
  async look(): Promise<Frame> {
    const { session, progress } = this.#scope;
    if (this.miss) return session.screen.look(progress);
    const paced = await letTransitionPass(this.#scope, this.#hints);
    const frame = await session.screen.look(progress, {
      ...rowsFor(this.#scope, this.#hints),
      glance: session.screen.streams && this.#glancing,
    });
    // An app that was slow when compiled says nothing of how long transitions take.
    if (paced && !this.#hints.some(({ waitMs = 0 }) => waitMs > 1000))
      session.pace.note(this.#hints.some((hint) => shiftOf(hint, frame, session.drift)));
    return frame;
  }

  /** The target; or a reason to look again; or undefined when the frame must be read. */
  check(frame: Frame, last: boolean): { hint: Hint; box: Box } | NotYet | undefined {
    const { session } = this.#scope;
    for (const hint of this.#hints) {
      const shift = shiftOf(hint, frame, session.drift);
      if (!shift || !hint.at || !hint.guards) continue;
      this.#glancing = false;
      const box = moved(fromRect(hint.at), shift);
      const { reaction, screen } = session;
      if (!spanHolds(hint, frame)) {
        // The span was hashed in a real capture, which a compressed stream's picture does not equal.
        if (screen.stillFor() >= STILL_MS) screen.confirmsSince(frame.at);
        continue;
      }
      const stood = hint.stood || (reaction?.before && shiftOf(hint, reaction.before, session.drift));
      if (reaction && stood && !reaction.isOver(frame, hint.stood && hint, this.#timeoutMs))
        return new NotYet('waiting for the last input to take effect');
      // On the very screen that was compiled, the target is at rest and has no new twin. Some rows alone cannot tell.
      if (this.#purpose === 'see' || frame.rows || hashScreen(frame) === hint.screen) return { hint, box };
      // Looking for twins takes longer than a frame, and the next one is often the compiled screen.
      const wait = STILL_MS - (frame.at - screen.stillSince(box));
      if (wait > 0) return last ? undefined : new NotYet('the guard holds; checking that it is at rest', { retryMs: wait });
      if (!hint.part && (hint.span || twinsOf(hint.guards, frame, box) <= (hint.twins ?? 0))) return { hint, box };
      this.miss = 'the screen has changed, and may show a second or better match';
      return undefined;
    }
    if (!this.miss && (last || this.#hasWaitedEnough(frame))) this.miss = 'its place no longer looks as it did';
    return this.miss ? undefined : new NotYet('waiting for the guard to hold');
  }

  #hasWaitedEnough(frame: Frame): boolean {
    const { reaction, screen } = this.#scope.session;
    const usual = Math.max(...this.#hints.map(({ waitMs = 0 }) => waitMs));
    const waited = this.#scope.progress.now() - this.#startedAt;
    if (waited >= Math.min(usual + PATIENCE_MS, Math.max(usual, 0.6 * this.#timeoutMs))) return true;
    if (waited < usual || screen.stillFor() < SETTLED_MS) return false;
    reaction?.isOver(frame);
    return !reaction || reaction.seenAt !== undefined;
  }
}
