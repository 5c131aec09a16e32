import type { ObservedInput } from '../core/driver.ts';
import { NO_HINTS } from '../core/hints.ts';
import type { Progress } from '../core/progress.ts';
import type { Session } from '../device/session.ts';
import type { WrittenStep } from '../scenario/write.ts';
import { Classifier } from './classifier.ts';
import { Film, type Scene } from './film.ts';
import { Scribe } from './scribe.ts';

/** How late any driver may report an input. */
const LATENCY_MS = 600;
const TICK_MS = 100;
/** The last action gets this long to show its effect, for the closing assertion. */
const LAST_EFFECT_MS = 700;

export interface RecorderOptions {
  /** False writes `point` targets, and reads nothing. */
  ocr?: boolean;
  /** Where icons' pictures go. Steps name them by their full paths. */
  imageDir: string;
  /** Told of each step, once and in order. A step is never taken back. */
  onStep?(step: WrittenStep): void;
  /** The screen can no longer be watched. `stop` still gives all that came before. */
  onFault?(error: unknown): void;
}

/** Turns a person's input on a device into steps. Feeding it never waits: reading the screen goes on behind. */
export class Recorder {
  readonly steps: WrittenStep[] = [];
  readonly #progress: Progress;
  readonly #film: Film;
  readonly #scribe: Scribe;
  readonly #classifier: Classifier<Promise<Scene>>;
  readonly #onFault: (error: unknown) => void;
  #queue = Promise.resolve();
  #lastInputAt: number | undefined;
  /** How late the last input came. The next may be as late again, behind it. */
  #lagMs = 0;
  #cancelTick = () => {};
  #stopped: Promise<WrittenStep[]> | undefined;

  private constructor(progress: Progress, session: Session, { ocr = true, imageDir, onStep, onFault }: RecorderOptions) {
    // Ctrl-C is how a recording ends, and what is queued must still be written.
    this.#progress = progress.detached();
    this.#onFault = (error) => onFault?.(error);
    this.#film = new Film(session.driver);
    const write = (step: WrittenStep) => {
      this.steps.push(step);
      onStep?.(step);
    };
    this.#scribe = new Scribe({ session, progress: this.#progress, hints: NO_HINTS, timeoutMs: 0 }, { ocr, imageDir, write });
    this.#classifier = new Classifier(
      (at) => this.#film.sceneAt(at),
      (action) => this.#enqueue(async () => this.#scribe.take({ ...action, scene: await action.scene })),
    );
  }

  /** Resolves once the screen has been seen, and input can be fed. */
  static async start(progress: Progress, session: Session, options: RecorderOptions): Promise<Recorder> {
    const recorder = new Recorder(progress, session, options);
    try {
      const [{ width, height }] = await Promise.all([
        recorder.#film.start(progress, recorder.#onFault),
        options.ocr !== false && session.reader.warmUp(progress, []),
      ]);
      recorder.#classifier.aspect = height / width;
    } catch (error) {
      recorder.#film.stop();
      throw error;
    }
    recorder.#tick();
    return recorder;
  }

  /** The variables that the steps need, such as `PASSWORD`. */
  get variables(): string[] {
    return this.#scribe.typist.variables;
  }

  /** `at` is by the clock of `start`'s progress, and no later than the moment when the device got the input. */
  feed(input: ObservedInput): void {
    if (this.#stopped) return;
    this.#lastInputAt = input.at;
    this.#lagMs = Math.max(0, this.#progress.now() - input.at);
    this.#classifier.feed(input);
  }

  /** Writes what is still pending, and the closing assertion. Gives every step. */
  stop(): Promise<WrittenStep[]> {
    this.#stopped ??= this.#finish();
    return this.#stopped;
  }

  async #finish(): Promise<WrittenStep[]> {
    this.#cancelTick();
    this.#classifier.flush();
    if (this.#lastInputAt !== undefined) {
      const last = this.#film.sceneAfter(Math.max(this.#progress.now(), this.#lastInputAt + LAST_EFFECT_MS));
      this.#enqueue(async () => this.#scribe.finish(await last));
      await last;
    }
    this.#film.stop();
    await this.#queue;
    return this.steps;
  }

  #enqueue(work: () => Promise<void>): void {
    this.#queue = this.#queue.then(work).catch(this.#onFault);
  }

  #tick(): void {
    const due = this.#progress.now() + TICK_MS;
    this.#cancelTick = this.#progress.clock.after(TICK_MS, () => {
      // Going by when the timer was due leaves time for input that waited behind other work.
      this.#classifier.quietUntil(due - LATENCY_MS - 3 * this.#lagMs);
      this.#tick();
    });
  }
}
