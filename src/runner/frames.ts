import { join } from 'node:path';
import type { Frame } from '../core/driver.ts';
import { messageOf } from '../core/errors.ts';
import type { StepFrame, StepResult } from '../core/events.ts';
import { writeWhole } from '../core/files.ts';
import { NO_HINTS } from '../core/hints.ts';
import { toThumbnail } from '../core/picture.ts';
import type { Progress } from '../core/progress.ts';
import type { Session } from '../device/session.ts';
import { withoutSecrets } from '../device/snapshot.ts';
import type { SentInput } from './trail.ts';

/** Raw frames wait for the scenario's end, where encoding them slows no step, unless they come to more than this. */
const WAITING_BYTES = 256 << 20;
/** A long loop would otherwise fill the disk and the report. */
const MOST_FRAMES = 500;
const SAVE_MS = 30_000;
const UNFETCHED_GREY = 128;

interface Waiting {
  frame: Frame;
  session: Session;
  file: string;
  results: StepResult[];
  isRead?: boolean;
}

interface FrameOptions {
  folder: string;
  /** A frame that came before this clock time is another scenario's. */
  startedAt: number;
  display(path: string): string;
  warn(message: string): void;
}

/** A frame with only some rows holds anything in the others. */
function withGreyGaps(frame: Frame): Frame {
  if (!frame.rows) return frame;
  const stride = frame.width * frame.channels;
  const data = new Uint8Array(frame.data.length).fill(UNFETCHED_GREY);
  for (const { top, bottom } of frame.rows) data.set(frame.data.subarray(top * stride, bottom * stride), top * stride);
  return { ...frame, data, rows: undefined };
}

/** Keeps a picture for each step, from the frames that the steps took anyway. */
export class StepFrames {
  readonly #options: FrameOptions;
  readonly #waiting: Waiting[] = [];
  /** Steps such as `type`, which are best shown by the next look at the screen, and what each has to show without one. */
  #unshown: { result: StepResult; session: Session; since: number; fallback: Frame | undefined }[] = [];
  #count = 0;
  #reading: Promise<unknown> = Promise.resolve();

  constructor(options: FrameOptions) {
    this.#options = options;
  }

  /** `input` is the last that the step sent, if it sent any. */
  async add(progress: Progress, session: Session, result: StepResult, input: SentInput | undefined): Promise<void> {
    const failed = result.status === 'failed';
    if (result.steps?.length && !failed) return;
    const sent = failed ? undefined : input?.reaction;
    const seen = sent ? sent.before : session.screen.last;
    const frame = session.screen.receivedAt >= this.#options.startedAt ? seen : undefined;
    this.#unshown = this.#unshown.filter((earlier) => {
      const shows = frame && earlier.session === session && frame.at >= earlier.since;
      if (shows) this.#attach(earlier.result, session, frame);
      return !shows;
    });
    const gesture = sent?.input.gesture;
    const since = session.reaction?.startedAt ?? 0;
    if (frame && (failed || gesture || frame.at >= since))
      this.#attach(result, session, frame, gesture && { gestures: [gesture] });
    else if (!gesture) this.#unshown.push({ result, session, since, fallback: frame });
    this.#readAhead(progress);
    while (this.#waiting.reduce((sum, each) => sum + each.frame.data.length, 0) > WAITING_BYTES) await this.#saveOldest(progress);
  }

  async finish(progress: Progress): Promise<void> {
    for (const { result, session, fallback } of this.#unshown.splice(0)) if (fallback) this.#attach(result, session, fallback);
    await this.#reading;
    await Promise.all(this.#waiting.splice(0).map((waiting) => this.#save(progress, waiting)));
  }

  #attach(result: StepResult, session: Session, frame: Frame, more?: Partial<StepFrame>): void {
    const { folder, display, warn } = this.#options;
    let kept = this.#waiting.find((each) => each.frame.data === frame.data && each.frame.rows === frame.rows);
    if (!kept) {
      if (this.#count >= MOST_FRAMES && result.status !== 'failed') {
        warn(`Only the first ${MOST_FRAMES} frames are kept.`);
        return;
      }
      kept = { frame, session, file: join(folder, 'frames', `${++this.#count}.jpg`), results: [] };
      this.#waiting.push(kept);
    }
    kept.results.push(result);
    result.frame = {
      path: display(kept.file),
      width: frame.width,
      height: frame.height,
      ...(frame.rows && { partial: true }),
      ...more,
    };
  }

  /** Secrets are looked for while the app takes its time. Readings are cached, so saving then finds its own work done. */
  #readAhead(progress: Progress): void {
    for (const waiting of this.#waiting.filter(({ session, isRead }) => session.secrets.size && !isRead)) {
      waiting.isRead = true;
      this.#reading = this.#reading.then(() => waiting.session.read(progress, withGreyGaps(waiting.frame))).catch(() => {});
    }
  }

  async #saveOldest(progress: Progress): Promise<void> {
    const oldest = this.#waiting.shift();
    if (oldest) await this.#save(progress, oldest);
  }

  async #save(outer: Progress, { frame, session, file, results }: Waiting): Promise<void> {
    try {
      await outer.within(SAVE_MS * (session.secrets.size ? 4 : 1), 'Saving a frame', async (progress) => {
        const picture = await withoutSecrets({ session, progress, hints: NO_HINTS }, withGreyGaps(frame));
        const jpeg = await toThumbnail(picture);
        await writeWhole(file, jpeg);
      });
    } catch (cause) {
      // An earlier run may have left a file of that name.
      for (const result of results) result.frame = undefined;
      if (!outer.signal.aborted) this.#options.warn(`Some frames were not saved: ${messageOf(cause)}`);
    }
  }
}
