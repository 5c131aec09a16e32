import { availableParallelism } from 'node:os';
import type { Progress } from '../../core/progress.ts';
import type { Jobs } from './jobs.ts';
import { blankPixels, type Pixels } from './plane.ts';
import { costOf, inProcess, inThread, Runner } from './runners.ts';

const JOB_TIMEOUT_MS = 60_000;
/** A second runner is started once jobs of about twice its own start-up cost have had to wait. */
const QUEUED_BEFORE_SECOND = 800;
/** A runner keeps the memory of its largest job, so only the first takes large ones. */
const MOST_SECOND_PIXELS = 32 * 800;

/** The second runner takes about 130 MB, and a run must stay under 500. */
const MOST_OWN_BYTES = 360 * 2 ** 20;

/** Shares the jobs between a thread and, where there is much to read, a second process. */
export class Models {
  /** onnxruntime's binding keeps static state, and cannot be loaded by a second thread. */
  readonly #first: Runner;
  readonly #startSecond: (() => Runner) | undefined;
  readonly #hasRoom: () => boolean;
  #second: Runner | undefined;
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
    const [first, second] = [this.#first, this.#second];
    if (second && !second.failure && !second.backlog && !this.#hasRoom()) second.end();
    if (job !== 'recognise' || !first.backlog || pixels!.data.length > MOST_SECOND_PIXELS) return first.ask(job, pixels);
    // The second runner only saves time: whatever becomes of it, the first does the job.
    if (second && second.backlog < first.backlog) return second.ask(job, pixels).catch(() => first.ask(job, pixels));
    const wasPatient = this.#queued < QUEUED_BEFORE_SECOND;
    this.#queued += costOf(job, pixels);
    if (wasPatient && this.#queued >= QUEUED_BEFORE_SECOND) this.#addSecond().catch(() => {});
    return first.ask(job, pixels);
  }

  async #addSecond(): Promise<void> {
    const runner = this.#hasRoom() ? this.#startSecond?.() : undefined;
    await runner?.ask('recognise', blankPixels(32, 32), { isAwaited: false });
    this.#second = runner;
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
