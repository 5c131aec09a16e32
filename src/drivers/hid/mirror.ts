import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { stripVTControlCharacters } from 'node:util';
import type { DriverContext, Frame } from '../../core/driver.ts';
import { MirroirError } from '../../core/errors.ts';
import { FrameStream } from '../../core/frame-stream.ts';
import type { Progress } from '../../core/progress.ts';
import type { FrameSource } from './frame-source.ts';
import { JpegSplitter } from './jpeg-splitter.ts';

const RESTART_MS = 500;
const POLL_MS = 20;
const QUIT_MS = 1000;
const LEAST_LAG_MS = 100;
const LAG_SAMPLES = 5;

/** Runs the frame source, starts it again when it exits, and keeps its newest picture. */
export class Mirror {
  readonly source: FrameSource;
  /** Why the last picture may no longer be the screen. The next frame clears it. */
  interruption: string | undefined;
  /** Set when the source exits without ever having sent a frame. */
  startFailure: MirroirError | undefined;
  lastFrameAt = Number.NEGATIVE_INFINITY;
  readonly #progress: Progress;
  readonly #context: DriverContext;
  // A stream notes which frame was taken, so the driver's own looks must not share one with `capture`.
  readonly #captured = new FrameStream();
  readonly #watched = new FrameStream();
  #lags: number[] = [];
  #child: ChildProcess | undefined;
  #cancelRestart = () => {};

  constructor(progress: Progress, source: FrameSource, context: DriverContext) {
    this.#progress = progress.detached();
    this.source = source;
    this.#context = context;
    this.#start();
  }

  get hasPicture(): boolean {
    return Number.isFinite(this.lastFrameAt);
  }

  /** The longest that a change has lately taken to arrive. */
  get lagMs(): number {
    return Math.max(LEAST_LAG_MS, ...this.#lags);
  }

  noteLag(ms: number): void {
    this.#lags = [...this.#lags, ms].slice(-LAG_SAMPLES);
  }

  capture(progress: Progress): Promise<Frame> {
    return this.#captured.latest(progress, () => progress.now() - this.lagMs);
  }

  nextFrame(): Promise<void> {
    return this.#captured.next();
  }

  look(progress: Progress): Promise<Frame> {
    return this.#watched.latest(progress, () => progress.now() - this.lagMs);
  }

  /** Shows `judge` each new frame, and a still one again and again, until it gives something or `ms` have passed. */
  async watch<T>(progress: Progress, ms: number, judge: (frame: Frame) => T | false | undefined): Promise<T | undefined> {
    for (let waited = 0; ; ) {
      const started = progress.now();
      const verdict = judge(await this.look(progress));
      if (verdict || waited > ms) return verdict || undefined;
      await progress.sleep(POLL_MS, this.#watched.next());
      // Time that this computer lost to other work is not held against the mirror.
      waited += Math.min(progress.now() - started, 2 * POLL_MS);
    }
  }

  async close(): Promise<void> {
    const child = this.#child;
    this.#child = undefined;
    this.#cancelRestart();
    const closed = new MirroirError('device_lost', 'The mirror was closed');
    for (const stream of [this.#captured, this.#watched]) stream.fail(closed);
    if (!child) return;
    // A gentle end lets UxPlay withdraw its name from the network.
    if (child.kill()) await this.#progress.sleep(QUIT_MS, once(child, 'exit'));
    child.kill('SIGKILL');
    for (const pipe of child.stdio) pipe?.destroy();
  }

  #start(): void {
    const { program, args, fd, endOfMirror } = this.source;
    const { env, cwd } = this.#context;
    const child = spawn(program, args, { env, cwd, stdio: ['ignore', 'pipe', 'pipe', fd === 3 ? 'pipe' : 'ignore'] });
    this.#child = child;
    const splitter = new JpegSplitter();
    let log = '';
    const readFrames = (chunk: Buffer) => {
      const frame = splitter.push(chunk).at(-1);
      if (!frame || child.exitCode !== null || child.signalCode || this.#child !== child) return;
      this.lastFrameAt = this.#progress.now();
      this.interruption = undefined;
      this.#captured.push(frame);
      this.#watched.push(frame);
    };
    const readLog = (chunk: Buffer) => {
      const lineSoFar = log.slice(log.lastIndexOf('\n') + 1);
      if (endOfMirror?.test(lineSoFar + chunk)) this.interruption = 'The phone stopped mirroring';
      log = (log + chunk).slice(-2000);
    };
    for (const [index, pipe] of child.stdio.entries())
      pipe?.on('error', () => {}).on('data', index === fd ? readFrames : readLog);
    child.on('error', (error) => this.#ended(child, error.message, () => log));
    child.on('exit', (code, signal) => this.#ended(child, signal ?? `exit code ${code}`, () => log));
  }

  #ended(child: ChildProcess, how: string, log: () => string): void {
    if (this.#child !== child) return;
    this.#child = undefined;
    this.interruption = `${this.source.name} ended (${how})`;
    this.#progress.log(this.interruption);
    // The pause also lets the last of its log arrive.
    this.#cancelRestart = this.#progress.clock.after(RESTART_MS, () => {
      for (const pipe of child.stdio) pipe?.destroy();
      if (this.hasPicture) return this.#start();
      const lastLines = stripVTControlCharacters(log())
        .trim()
        .split(/\s*[\r\n]\s*/)
        .slice(-3)
        .join(' / ');
      const message = `${this.interruption} before its first frame${lastLines && `: ${lastLines}`}`;
      this.startFailure = new MirroirError('setup', message, { hint: this.source.mend(log()) });
    });
  }
}
