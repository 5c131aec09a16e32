import type { CaptureOptions, Driver, Frame, Rows } from '../core/driver.ts';
import { type Box, boxOf, grow, overlaps, sameSize, union } from '../core/geometry.ts';
import type { Progress } from '../core/progress.ts';
import { CellGrid, Changes, covers, isCaret, roughChange } from '../vision/changes.ts';
import { coverOf } from '../vision/layers.ts';
import { pointSize } from '../vision/pixels.ts';
import { isVeiled } from '../vision/veil.ts';

const CAPTURE_TIMEOUT_MS = 30_000;
/** A capture this young serves the next step too, which spares a slow device a second one. */
const REUSE_MS = 25;
const POLL_MS = 40;
/** A change is an upheaval when its cells reach over this share of the screen's height, or fill this share of its area. */
const UPHEAVAL = { height: 0.3, area: 0.06 };
const SAMPLE_MS = 150;
const SAMPLES = 10;
const EARLIER = 4;
/** Something that changed twice, and again this lately, is taken to move by itself. */
const RESTLESS_MS = 250;
/** A spinner's arc covers only part of its circle at a time. */
const RESTLESS_MARGIN_POINTS = 32;

export interface LookOptions extends CaptureOptions {
  /** Those of `rows` that this step reads. The rest are fetched ahead for the next steps. */
  needed?: Rows[];
  /** A frame that differs widely need not be searched for what holds still in it. That leaves the cores to the app. */
  glance?: boolean;
}

interface Stir {
  box: Box;
  at: number;
  times: number;
}

/** Looks at a device's screen and keeps track of what moves on it. Times here are frame times. */
export class Screen {
  readonly #driver: Driver;
  readonly streams: boolean;
  last: Frame | undefined;
  /** When much of the screen last changed, as in a transition or a scroll. */
  upheavalAt = 0;
  /** Full frames since the last input, some way apart: what showed while OCR was busy or not yet asked. */
  samples: Frame[] = [];
  /** The whole frames on which the latest inputs were sent. A scrim shows as a change from one of them. */
  earlier: Frame[] = [];
  /** The clock time at which the last frame came. */
  receivedAt = 0;
  #reusable = false;
  /** The last frame that came from the device itself, not from a stream that may have stalled. */
  #confirmedAt = 0;
  #doubted = false;
  #reference: Frame | undefined;
  #changedAt = new Float64Array();
  #stirs: Stir[] = [];
  #caret: Box | undefined;

  constructor(driver: Driver) {
    this.#driver = driver;
    this.streams = driver.nextFrame !== undefined;
  }

  async look(progress: Progress, { needed, glance = false, ...asked }: LookOptions = {}): Promise<Frame> {
    const options = this.#doubted ? { ...asked, fresh: true } : asked;
    this.#doubted = false;
    const { last } = this;
    const enough = last && (needed ?? [boxOf(last)]).every((rows) => covers(last, rows));
    if (last && enough && this.#reusable && !options.fresh && progress.now() - this.receivedAt < REUSE_MS) return last;
    const frame = await progress.within(CAPTURE_TIMEOUT_MS, 'Capturing the screen', (scope) =>
      this.#driver.capture(scope, options),
    );
    this.receivedAt = progress.now();
    this.#reusable = !this.streams;
    // Two looks may overlap, and the older may answer last.
    if (!this.last || frame.at >= this.last.at || frame.data !== this.last.data) this.#note(frame, glance);
    if (options.fresh || !this.streams) this.#confirmedAt = Math.max(this.#confirmedAt, frame.at);
    return this.last ?? frame;
  }

  /** Waits until another look is worth taking. */
  async pause(progress: Progress, ms = POLL_MS): Promise<void> {
    this.#reusable = false;
    await progress.sleep(
      this.streams ? ms : Math.min(ms, POLL_MS - (progress.now() - (this.last?.at ?? 0))),
      this.#driver.nextFrame?.(),
    );
  }

  /** Keeps looking while `work` runs, so that nothing passes unseen and changes get their true times. */
  async watch<T>(progress: Progress, work: Promise<T>): Promise<T> {
    let busy = true;
    const done = work.finally(() => {
      busy = false;
    });
    const looking = async () => {
      while (busy) {
        await Promise.race([this.pause(progress), done]);
        if (busy) await this.look(progress);
      }
    };
    return (await Promise.all([done, looking()]))[0];
  }

  /** An input is about to be sent: what was seen so far says nothing of what follows. */
  forget(): void {
    if (this.last && !this.last.rows) this.earlier = [...this.earlier, this.last].slice(-EARLIER);
    this.#reusable = false;
    this.#doubted = false;
    this.#reference = undefined;
    this.#caret = undefined;
    this.samples = [];
    this.#stirs = [];
  }

  /** Whether the box lies behind a scrim in this frame. */
  isCovered(frame: Frame, box: Box): boolean {
    return coverOf(frame, box) !== undefined || this.earlier.some((clear) => isVeiled(clear, frame, box));
  }

  /** Since when the box has looked as it does. */
  stillSince(box: Box): number {
    if (!this.last) return 0;
    const grid = new CellGrid(this.last);
    const { left, top, right, bottom } = grid.under(box);
    let since = 0;
    for (let y = top; y < bottom; y++)
      for (let x = left; x < right; x++) since = Math.max(since, this.#changedAt[y * grid.columns + x] ?? 0);
    return since;
  }

  /** Whether the device itself has shown the box unchanged some time after it came to rest. */
  isConfirmed(box: Box, ms: number): boolean {
    return this.#confirmedAt - this.stillSince(box) >= ms;
  }

  /** Whether the device itself has shown its screen since that time. If not, the next look makes it. */
  confirmsSince(time: number): boolean {
    this.#doubted ||= this.#confirmedAt < time;
    return this.#confirmedAt >= time;
  }

  /** How long the whole screen has held still, carets and the `ignored` places aside. */
  stillFor(ignored: Box[] = []): number {
    const stirs = this.#stirs.filter(({ box }) => !ignored.some((place) => overlaps(place, box)));
    return (this.last?.at ?? 0) - Math.max(this.upheavalAt, ...stirs.map(({ at }) => at));
  }

  /** Where something moves by itself: a spinner, a video, a running timer. */
  restless(): Box[] {
    const { last } = this;
    if (!last) return [];
    return this.#stirs
      .filter(({ at, times }) => times > 1 && last.at - at < RESTLESS_MS)
      .map(({ box }) => grow(box, RESTLESS_MARGIN_POINTS * pointSize(last)));
  }

  #note(frame: Frame, glance: boolean): void {
    const reference = this.#reference;
    this.last = frame;
    this.#sample(frame);
    const grid = new CellGrid(frame);
    const comparable =
      reference && sameSize(reference, frame) && (frame.rows ?? [boxOf(frame)]).every((rows) => covers(reference, rows));
    if (!comparable || (glance && frame.data !== reference.data && roughChange(reference, frame) > UPHEAVAL.height)) {
      if (this.#changedAt.length !== grid.columns * grid.lines) this.#changedAt = new Float64Array(grid.columns * grid.lines);
      this.#changedAt.fill(frame.at);
      this.#reference = frame;
      this.upheavalAt = frame.at;
      return;
    }
    // The reference moves on only with a change, so that a slow fade adds up to one.
    const changes = new Changes(reference, frame);
    if (changes.isEmpty) return;
    this.#reference = frame;
    const lines = new Set<number>();
    for (const index of changes.cells) {
      this.#changedAt[index] = frame.at;
      lines.add(Math.floor(index / grid.columns));
    }
    if (lines.size > UPHEAVAL.height * grid.lines || changes.cells.length > UPHEAVAL.area * this.#changedAt.length) {
      this.upheavalAt = frame.at;
      this.#stirs = [];
      return;
    }
    for (const region of changes.regions) {
      if (isCaret(region, frame)) {
        // A caret blinks in one place. The edge of a progress bar has its shape, and moves on.
        const blinks = !this.#caret || (this.#caret.left === region.left && this.#caret.top === region.top);
        this.#caret = region;
        if (blinks) continue;
      }
      const stir = this.#stirs.find(({ box }) => overlaps(grow(box, 8 * pointSize(frame)), region));
      if (!stir) this.#stirs.push({ box: region, at: frame.at, times: 1 });
      else if (stir.at < frame.at) Object.assign(stir, { box: union(stir.box, region), at: frame.at, times: stir.times + 1 });
    }
  }

  #sample(frame: Frame): void {
    const [older, newer] = [this.samples.at(-2), this.samples.at(-1)];
    if (frame.rows || (newer && frame.at - newer.at < SAMPLE_MS)) return;
    // Two samples of a picture show that it stood still; a third would only push out something else.
    if (older && newer && new Changes(older, frame).isEmpty && new Changes(newer, frame).isEmpty) this.samples.pop();
    if (this.samples.push(frame) > SAMPLES) this.samples.shift();
  }
}
