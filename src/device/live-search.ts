import type { Frame } from '../core/driver.ts';
import { MirroirError } from '../core/errors.ts';
import { type Box, boxOf, centerOf, clip, grow, heightOf, overlaps, sameSize } from '../core/geometry.ts';
import type { Hint } from '../core/hints.ts';
import { Changes } from '../vision/changes.ts';
import { hashRows, hashScreen } from '../vision/fingerprint.ts';
import { hintOf, waitHint } from './hinting.ts';
import { explainMiss } from './misses.ts';
import { NotYet } from './poll.ts';
import { matchesOf, type Resolved, resolve } from './resolve.ts';
import type { Scope } from './session.ts';
import { describeTarget, type Purpose, type Target } from './target.ts';

/** A stream that has sent nothing new for this long, a frame and a half, has probably ended its transition. */
const QUIET_MS = 22;
/** A screen that never stops moving is read this often all the same. */
const READ_EVERY_MS = 300;
const REST_BETWEEN_READS_MS = 60;
/** An unchanged screen is not read this soon after an input, since its transition is about to start. */
const FIRST_FRAME_MS = 120;
const CLOSER_LOOK_EVERY_MS = 1000;
/** A label on a moving background is still when it is read in the same place for this long. */
const SAME_PLACE_MS = 400;
/** How long search results get to appear before the typed text itself is taken for the target. */
const ECHO_MS = 2000;

/** Compiling wants two equal frames this far apart: of the whole screen for a while, then of the line alone, then not at all. */
const FINAL_GAP_MS = 60;
const FINAL_SCREEN_MS = 400;
const FINAL_LINE_MS = 900;

export interface Found {
  /** Which of the targets. */
  choice: number;
  box: Box;
  frame: Frame;
  /** Unset when a guard found it, and nothing was read. */
  resolved?: Resolved;
}

export interface LocateOptions {
  purpose: Purpose;
  timeoutMs: number;
}

/** Finds targets by reading the screen, and decides when a reading is worth its time. */
export class LiveSearch {
  readonly #scope: Scope;
  readonly #targets: Target[];
  readonly #purpose: Purpose;
  readonly #timeoutMs: number;
  readonly #startedAt: number;
  #readAt: number | undefined;
  #closerAt: number;
  #sighting: { box: Box; at: number; times: number } | undefined;
  #foundAt: number | undefined;
  /** Seen at rest already, in case it goes while a better frame is awaited. */
  #seen: Found | undefined;
  /** The times of the frames that have been read. */
  readonly #read: number[] = [];

  constructor(scope: Scope, targets: Target[], { purpose, timeoutMs }: LocateOptions) {
    this.#scope = scope;
    this.#targets = targets;
    this.#purpose = purpose;
    this.#timeoutMs = timeoutMs;
    this.#startedAt = scope.progress.now();
    this.#closerAt = this.#startedAt;
  }

  /** Until the first reading, it matters only that the screen is in a transition, and not what holds still in it. */
  get awaitsRest(): boolean {
    const { session, progress } = this.#scope;
    return session.screen.streams && this.#readAt === undefined && progress.now() - this.#startedAt < READ_EVERY_MS;
  }

  async attempt(frame: Frame, last: boolean): Promise<Found | NotYet> {
    const { session, progress } = this.#scope;
    const { screen, reaction } = session;
    const early = last ? undefined : this.#tooEarly(frame);
    if (early) return early;

    const thorough = last || screen.stillFor() >= READ_EVERY_MS || progress.now() - this.#closerAt >= CLOSER_LOOK_EVERY_MS;
    if (thorough) this.#closerAt = progress.now();
    // The capture that will show whether the target is at rest is taken while this one is read.
    const settled = screen.isConfirmed(boxOf(frame), QUIET_MS / 2);
    const reading = this.#search(frame, thorough);
    const [outcome] = await Promise.all([
      screen.streams ? screen.watch(progress, reading) : reading,
      settled || screen.look(progress, { fresh: true }),
    ]);
    this.#readAt = progress.now();
    if (this.#read.push(frame.at) > 64) this.#read.shift();

    if (outcome instanceof MirroirError) {
      const error = () => explainMiss(this.#scope, frame, this.#targets[0]!, outcome, this.#timeoutMs);
      return this.#seen ?? (await this.#passedBy()) ?? new NotYet(outcome.message, { error, retryMs: REST_BETWEEN_READS_MS });
    }
    const wanted = describeTarget(this.#targets[outcome.choice]!);
    // Touching the same control again is a doubled tap if anything else is taken for the effect, so only a sweeping change counts.
    const again = this.#purpose === 'touch' && reaction?.input.pressed && overlaps(reaction.input.pressed, outcome.box);
    if (reaction && !reaction.isOver(frame, again ? {} : undefined) && (await this.#stood(outcome)))
      return new NotYet('waiting for the last input to take effect');
    if (outcome.resolved?.echo && !last && progress.now() - this.#startedAt < ECHO_MS)
      return new NotYet(`${wanted} shows only where it was typed`);
    if (await this.#isStill(outcome)) {
      if (last || !this.#scope.hints.recording || (await this.#isFinal(outcome))) return outcome;
      if (this.#purpose === 'see') this.#seen = outcome;
      return new NotYet('waiting for the last of the transition, to compile it', { retryMs: 0 });
    }
    const error = () => new MirroirError('step_failed', `${wanted} did not stop moving`, { evidence: { wanted } });
    // What has only just appeared when the time is up gets a moment to come to rest.
    const overdue = progress.now() - this.#startedAt > this.#timeoutMs + 2 * SAME_PLACE_MS;
    return new NotYet(`${wanted} is moving`, { error: overdue ? error : undefined, retryMs: 0 });
  }

  async hintFor(found: Found): Promise<Hint | undefined> {
    const { reaction, screen } = this.#scope.session;
    const { frame, resolved, choice, box } = found;
    const hint = resolved && hintOf(this.#scope, frame, this.#targets[choice]!, this.#purpose, resolved);
    if (!hint) return undefined;
    reaction?.isOver(frame);
    const stood = reaction && (await this.#stood(found));
    const waitMs = waitHint(screen.stillSince(box) - Math.min(this.#startedAt, reaction?.endedAt ?? this.#startedAt));
    return {
      ...hint,
      choice: choice || undefined,
      transition: reaction?.sweptIn(frame) || undefined,
      stood: stood || undefined,
      cue: stood ? reaction.cueIn(frame) : undefined,
      waitMs,
    };
  }

  #tooEarly(frame: Frame): NotYet | undefined {
    const { screen, reaction } = this.#scope.session;
    if (!screen.streams) return undefined;
    const now = this.#scope.progress.now();
    if (reaction?.before && now - reaction.endedAt < FIRST_FRAME_MS && !reaction.isOver(frame))
      return new NotYet('waiting for the last input to take effect');
    const sinceRead = now - (this.#readAt ?? this.#startedAt);
    const quiet = frame.at - screen.upheavalAt;
    if (quiet < QUIET_MS)
      return sinceRead < READ_EVERY_MS ? new NotYet('the screen is changing', { retryMs: QUIET_MS - quiet }) : undefined;
    const rested = this.#readAt === undefined || this.#read.at(-1)! < screen.upheavalAt || sinceRead >= REST_BETWEEN_READS_MS;
    return rested ? undefined : new NotYet('the screen is changing', { retryMs: REST_BETWEEN_READS_MS - sinceRead });
  }

  async #search(frame: Frame, thorough: boolean): Promise<Found | MirroirError> {
    const misses: MirroirError[] = [];
    for (const [choice, target] of this.#targets.entries()) {
      const resolved = await resolve(this.#scope, frame, target, { purpose: this.#purpose, thorough });
      if (!(resolved instanceof MirroirError)) return { choice, box: resolved.match.box, frame, resolved };
      misses.push(resolved);
    }
    return misses.find(({ code }) => code !== 'not_found') ?? misses[0]!;
  }

  /** Whether the target was in this place before the last input, and so may belong to a screen that is leaving. */
  async #stood({ choice, box, frame }: Found): Promise<boolean> {
    const { reaction } = this.#scope.session;
    const before = reaction?.before;
    if (!before || before.rows) return true;
    if (!sameSize(before, frame)) return false;
    if (!reaction.changes(frame).touches(box)) return true;
    const matches = await matchesOf(this.#scope, before, this.#targets[choice]!, { regions: [box], thorough: false });
    return matches.some((match) => Math.abs(centerOf(match.box).y - centerOf(box).y) < heightOf(box));
  }

  async #isStill({ box, frame }: Found): Promise<boolean> {
    const { session, progress } = this.#scope;
    const { screen } = session;
    // A touch must go by the screen as it is now. To have been seen at rest once is enough for an assertion.
    if (this.#purpose === 'touch' && (screen.streams || progress.now() - screen.receivedAt > 100)) await screen.look(progress);
    const place = grow(box, 2);
    if (screen.stillSince(place) <= frame.at && screen.isConfirmed(place, QUIET_MS / 2)) return true;
    if (
      this.#purpose === 'see' &&
      screen.samples.some((later) => later.at > frame.at + QUIET_MS && !new Changes(frame, later).touches(place))
    )
      return true;

    const before = this.#sighting;
    const near = (a: Box, b: Box) => Math.hypot(a.left - b.left, a.top - b.top) < heightOf(box) / 5;
    if (!before || !near(before.box, box)) this.#sighting = { box, at: frame.at, times: 0 };
    else if (frame.at - before.at >= SAME_PLACE_MS) return ++before.times >= 2;
    return false;
  }

  /** The tail of a fade is too slight to count as motion, but a guard made from it would never hold again. */
  async #isFinal({ box, frame }: Found): Promise<boolean> {
    const { session, progress } = this.#scope;
    this.#foundAt ??= progress.now();
    const waited = progress.now() - this.#foundAt;
    if (waited >= FINAL_LINE_MS) return true;
    await progress.sleep(frame.at + FINAL_GAP_MS - progress.now());
    const later = await session.screen.look(progress, { fresh: true });
    const line = clip(grow(box, heightOf(box)), frame);
    const hash = (picture: Frame) => (waited < FINAL_SCREEN_MS ? hashScreen(picture) : hashRows(picture, line));
    return sameSize(frame, later) && hash(frame) === hash(later);
  }

  /** An assertion also passes on a frame that came and went unread, such as a toast's. */
  async #passedBy(): Promise<Found | undefined> {
    const { screen, reaction } = this.#scope.session;
    if (this.#purpose !== 'see') return undefined;
    const samples = [...screen.samples];
    for (const [i, frame] of samples.slice(0, -1).entries()) {
      if (frame.at < this.#startedAt || this.#read.some((at) => Math.abs(at - frame.at) < 100)) continue;
      this.#read.unshift(frame.at);
      if (reaction && !reaction.isOver(frame) && reaction.changes(frame).isEmpty) continue;
      const outcome = await this.#search(frame, false);
      if (outcome instanceof MirroirError || new Changes(frame, samples[i + 1]!).touches(outcome.box)) continue;
      if (!reaction || !(await this.#stood(outcome))) return outcome;
    }
    return undefined;
  }
}
