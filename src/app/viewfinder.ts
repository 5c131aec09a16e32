import type { Frame } from '../core/driver.ts';
import { hasCode } from '../core/errors.ts';
import { editPicture } from '../core/picture.ts';
import type { Progress } from '../core/progress.ts';
import type { Handset } from './handset.ts';

/** A viewer is answered after this long even if nothing has changed. */
const WAIT_MS = 2000;
/** A picture that was taken ahead is still worth showing for this long. */
const FRESH_MS = 150;
const CAPTURE_MS = 30_000;
/** The least time between two looks at a stream, and at a device that is asked for each picture. */
const GAP_MS = { streamed: 20, asked: 150 };
/** A step may take the stream's news first, so it is also looked at this often. */
const STREAM_POLL_MS = 50;
/** A capture may fail for a moment, as around a navigation or a rotation. */
const TRIES = 3;
const RETRY_MS = 150;

export interface Shot {
  /** Differs for each picture. */
  id: string;
  frame: Frame;
}

/** The frame as a JPEG no wider than the viewer shows it: more pixels would only cost time at both ends. */
export async function jpegOf({ frame }: Shot, width: number): Promise<Buffer> {
  const size = { width: width >= 1 ? Math.min(frame.width, Math.round(width)) : frame.width, kernel: 'linear' } as const;
  return (await editPicture(frame)).resize(size).jpeg({ quality: 88, optimiseCoding: false }).toBuffer();
}

/**
 * A device's screen for any number of viewers. It sends no input and waits for no turn. Viewers ask for each picture
 * and only the newest is kept, so a slow one misses frames, and with none nothing is captured.
 */
export class Viewfinder {
  readonly #handset: Handset;
  readonly #progress: Progress;
  #shot: Shot | undefined;
  #taking: Promise<Shot> | undefined;
  #takenAt = Number.NEGATIVE_INFINITY;

  /** `progress` outlasts every viewer. */
  constructor(progress: Progress, handset: Handset) {
    this.#handset = handset;
    this.#progress = progress;
  }

  /** The screen as it is now. It may show secrets. */
  async now(progress: Progress): Promise<Shot> {
    if (this.#shot && progress.now() - this.#takenAt < GAP_MS.streamed) return this.#shot;
    return progress.race(this.#take());
  }

  /** The newest picture once it is not the one that the viewer has, or undefined after a while without one. */
  async next(progress: Progress, seen: string): Promise<Shot | undefined> {
    const until = progress.now() + WAIT_MS;
    let shot = this.#shot && progress.now() - this.#takenAt < FRESH_MS ? this.#shot : await this.now(progress);
    while (shot.id === seen && progress.now() < until) shot = await progress.race(this.#take());
    if (shot.id === seen) return undefined;
    // The next one is decoded while this one is encoded and sent.
    this.#take().catch(() => {});
    return shot;
  }

  #take(): Promise<Shot> {
    this.#taking ??= this.#shoot().finally(() => {
      this.#taking = undefined;
    });
    return this.#taking;
  }

  async #shoot(): Promise<Shot> {
    const progress = this.#progress;
    const { driver } = this.#handset.session;
    const left = (ms: number) => this.#takenAt + ms - progress.now();
    const gap = left(driver.nextFrame ? GAP_MS.streamed : GAP_MS.asked);
    if (gap > 0) await progress.sleep(gap);
    if (driver.nextFrame) await progress.sleep(left(STREAM_POLL_MS), driver.nextFrame());
    const askedAt = progress.now();
    const frame = await this.#capture();
    this.#takenAt = askedAt;
    const last = this.#shot;
    if (last?.frame.width === frame.width && (last.frame.data === frame.data || !Buffer.compare(last.frame.data, frame.data)))
      return last;
    this.#shot = { id: String(askedAt), frame };
    return this.#shot;
  }

  async #capture(): Promise<Frame> {
    const { session, owner } = this.#handset;
    for (let tries = 1; ; tries++) {
      try {
        return await this.#progress.within(CAPTURE_MS, 'Capturing the screen', async (scope) => {
          const frame = await session.driver.capture(scope);
          if (frame.data !== this.#shot?.frame.data) await owner.guard.apps.refuseFront(scope, session);
          return frame;
        });
      } catch (error) {
        if (tries === TRIES || !hasCode(error, 'device_error', 'device_lost')) {
          this.#shot = undefined;
          this.#handset.lost ||= hasCode(error, 'device_lost');
          throw error;
        }
        await this.#progress.sleep(RETRY_MS);
      }
    }
  }
}
