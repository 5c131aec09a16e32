import { availableParallelism } from 'node:os';
import type { Progress } from '../../core/progress.ts';
import type { Jobs } from './jobs.ts';
import { blankPixels, type Pixels } from './plane.ts';
import { costOf, inProcess, inThread, Runner } from './runners.ts';

const JOB_TIMEOUT_MS = 60_000;
/** A second runner is started once jobs of about twice its own start-up cost have had to wait. */
const QUEUED_BEFORE_SECOND = 600;
/** A runner keeps the memory of its largest job, so only the first takes large ones. */
const MOST_SECOND_PIXELS = 32 * 800;

/** The second runner takes about 130 MB, and a run must stay under 500. */
const MOST_OWN_BYTES = 360 * 2 ** 20;

/** A runner is given this much work ahead, so that it stays busy while this thread is. The rest waits for whichever is free. */
const MOST_BACKLOG = 30;

interface Waiting {
  job: keyof Jobs;
  pixels: Pixels | undefined;
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

/** Shares the jobs between a thread and, where there is much to read, a second process. */
export class Models {
  /** onnxruntime's binding keeps static state, and cannot be loaded by a second thread. */
  readonly #first: Runner;
  readonly #startSecond: (() => Runner) | undefined;
  readonly #hasRoom: () => boolean;
  #second: Runner | undefined;
  #waiting: Waiting[] = [];
  #queued = 0;

  constructor(first: Runner, startSecond?: () => Runner, hasRoom = () => true) {
    this.#hasRoom = hasRoom;
    this.#first = first;
    this.#startSecond = startSecond;
  }

  /** How many jobs can run at once. */
  get lanes(): number {
    return this.#second && !this.#second.failure ? 2 : 1;
  }

  ask(job: keyof Jobs, pixels?: Pixels): Promise<unknown> {
    const second = this.#second;
    if (second && !second.failure && !second.backlog && !this.#hasRoom()) second.end();
    if (job === 'recognise' && this.#first.backlog && this.#queued < QUEUED_BEFORE_SECOND) {
      this.#queued += costOf(job, pixels);
      if (this.#queued >= QUEUED_BEFORE_SECOND) this.#addSecond().catch(() => {});
    }
    return new Promise((resolve, reject) => {
      // More lines hang on a detection.
      this.#waiting[job === 'recognise' ? 'push' : 'unshift']({ job, pixels, resolve, reject });
      this.#handOut();
    });
  }

  #handOut(): void {
    this.#waiting = this.#waiting.filter((waiting) => {
      const { job, pixels, resolve, reject } = waiting;
      const [first, second] = [this.#first, this.#second];
      const suitsSecond = second && !second.failure && job === 'recognise' && pixels!.data.length <= MOST_SECOND_PIXELS;
      const runner = suitsSecond && second.backlog < first.backlog ? second : first;
      if (runner.backlog >= MOST_BACKLOG) return true;
      // The second runner only saves time: whatever becomes of it, the first does the job.
      const fail = runner === first ? reject : () => first.ask(job, pixels).then(resolve, reject);
      runner
        .ask(job, pixels)
        .then(resolve, fail)
        .finally(() => this.#handOut());
      return false;
    });
  }

  async #addSecond(): Promise<void> {
    const runner = this.#hasRoom() ? this.#startSecond?.() : undefined;
    await runner?.ask('recognise', blankPixels(32, 32), { isAwaited: false });
    this.#second = runner;
    this.#handOut();
  }
}

/** One for the process. */
let models: Models | undefined;

export const modelLanes = (): number => models?.lanes ?? 1;

export function runModel<Job extends keyof Jobs>(progress: Progress, job: Job, ...[pixels]: Parameters<Jobs[Job]>) {
  return progress.within(JOB_TIMEOUT_MS, 'Reading the screen', () => {
    models ??= new Models(
      new Runner(inThread),
      availableParallelism() > 1 ? () => new Runner(inProcess) : undefined,
      () => process.memoryUsage.rss() < MOST_OWN_BYTES,
    );
    return models.ask(job, pixels);
  }) as ReturnType<Jobs[Job]>;
}
