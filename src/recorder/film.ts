import type { Driver, Frame } from '../core/driver.ts';
import { hasCode } from '../core/errors.ts';
import type { Box } from '../core/geometry.ts';
import { Progress } from '../core/progress.ts';
import { Changes } from '../vision/changes.ts';
import { type Reading, Timeline } from './timeline.ts';

const FRAME_EVERY_MS = 60;
const KEYBOARD_EVERY_MS = 120;
const READING_TIMEOUT_MS = 30_000;
/** A capture may fail for a moment, as around a navigation or a rotation. */
const MOST_FAILURES = 10;
/** By then a frame shows the keys that came before an input, and little of the input's own effect. */
const SOON_MS = 40;
const TRANSITION_MS = 800;

/** How the screen stood when an input began. */
export interface Scene {
  frame: Frame;
  /** That frame is no older than this. */
  at: number;
  /** The frame before that one. */
  previous: Frame | undefined;
  /** The first frame after the input began. */
  next: Frame;
  /** The top of the soft keyboard, in pixels, if the driver says that one is up. */
  keyboardTop: number | undefined;
}

const sceneOf = ({ value: frame, at, previous }: Reading<Frame>, next: Frame, keyboard: number | undefined): Scene => ({
  frame,
  at,
  previous,
  next,
  keyboardTop: keyboard && keyboard * frame.height,
});

/** Whether the frame can be trusted in this box: it is not from before the input that ended at `stirredAt`, nor caught in motion. */
export function wasAtRest({ frame, at, previous, next }: Scene, box: Box, stirredAt: number): boolean {
  const agrees = (other: Frame | undefined) => other !== undefined && !new Changes(other, frame).touches(box);
  return agrees(next) || (at >= stirredAt && agrees(previous)) || at >= stirredAt + TRANSITION_MS;
}

/** Watches the screen and the soft keyboard, without reading either. */
export class Film {
  readonly #driver: Driver;
  readonly #frames = new Timeline<Frame>();
  readonly #keyboard = new Timeline<number | undefined>();
  readonly #stop = new AbortController();

  constructor(driver: Driver) {
    this.#driver = driver;
  }

  /** Resolves with the first frame, and goes on until `stop` or a fault. */
  async start(progress: Progress, onFault: (error: unknown) => void): Promise<Frame> {
    const driver = this.#driver;
    const background = new Progress({ clock: progress.clock, signal: this.#stop.signal });
    const follow = async <T>(
      timeline: Timeline<T>,
      everyMs: number,
      read: (scope: Progress, last?: T) => Promise<{ value: T; at?: number }>,
    ) => {
      const take = (scope: Progress) =>
        timeline.take(scope, (last) => scope.within(READING_TIMEOUT_MS, 'Watching the screen', (inner) => read(inner, last)));
      const loop = async () => {
        for (let failures = 0; ; ) {
          const due = background.now() + everyMs;
          try {
            await take(background);
            failures = 0;
          } catch (error) {
            if (!hasCode(error, 'device_error') || ++failures > MOST_FAILURES) throw error;
          }
          await background.sleep(due - background.now());
        }
      };
      const first = await take(progress);
      loop().catch((error: unknown) => {
        timeline.end();
        if (!background.signal.aborted) onFault(error);
      });
      return first;
    };
    const [frame] = await Promise.all([
      follow(this.#frames, FRAME_EVERY_MS, async (scope, last) => {
        // A browser's stream falls seconds behind on a busy computer, and cannot tell.
        const seen = await driver.capture(scope, { fresh: driver.platform === 'web' });
        // One copy of an unchanged screen is enough to keep, and to read.
        return { value: last && new Changes(last, seen).isEmpty ? last : seen, at: seen.at };
      }),
      follow(this.#keyboard, KEYBOARD_EVERY_MS, async (scope) => ({ value: await driver.keyboardTop?.(scope) })),
    ]);
    return frame;
  }

  async sceneAt(at: number): Promise<Scene> {
    const [before, after, keyboard] = await Promise.all([
      this.#frames.before(at),
      this.#frames.after(at + SOON_MS),
      this.#keyboard.before(at),
    ]);
    return sceneOf(before, after.value, keyboard.value);
  }

  /** The scene from that time on, for the end of a recording. */
  async sceneAfter(at: number): Promise<Scene> {
    const [last, keyboard] = await Promise.all([this.#frames.after(at), this.#keyboard.after(at)]);
    return sceneOf(last, last.value, keyboard.value);
  }

  stop(): void {
    this.#stop.abort();
  }
}
