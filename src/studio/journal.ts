import type { Handset } from '../app/handset.ts';
import { readSafely } from '../app/inspector.ts';
import type { Frame } from '../core/driver.ts';
import type { RunEvent, ScenarioResult, StepFrame, StepResult } from '../core/events.ts';
import type { Gesture } from '../core/gestures.ts';
import { toThumbnail } from '../core/picture.ts';
import type { Progress } from '../core/progress.ts';
import { counted, duration } from '../core/text.ts';
import type { Audience } from './audience.ts';
import type { LiveStep, Run } from './protocol.ts';
import type { Recent } from './recent.ts';

/** In any one list. A loop may run thousands. */
const KEPT_STEPS = 100;
/** Each holds a whole frame until it is encoded. */
const MOST_WAITING_PICTURES = 16;
const PICTURE_MS = 60_000;
const TELL_EVERY_MS = 80;

export type Pictures = Recent<Promise<Buffer | undefined>>;

/** Turns what is done on one device, by anyone, into the log, the wall of steps and the marks over the picture. */
export class Journal {
  run: Run;
  readonly #handset: Handset;
  readonly #progress: Progress;
  readonly #audience: Audience;
  readonly #pictures: Pictures;
  /** The steps under way, outermost first. */
  #open: LiveStep[] = [];
  #touched: { frame: Frame | undefined; gesture: Gesture } | undefined;
  #encoding: Promise<unknown> = Promise.resolve();
  #waiting = 0;
  #due = false;

  constructor(progress: Progress, handset: Handset, audience: Audience, pictures: Pictures) {
    this.#handset = handset;
    this.#progress = progress;
    this.#audience = audience;
    this.#pictures = pictures;
    const device = handset.name;
    this.run = { device, summary: '', steps: [] };
    handset.onEvent.add((event) => this.#note(event));
    handset.onInput.add(({ gesture }) => {
      if (!gesture) return;
      this.#touched = { frame: handset.session.screen.last, gesture };
      audience.tell({ type: 'gesture', device, gesture });
    });
  }

  /** Empties the wall for a run. */
  begin(summary: string, file?: string): void {
    this.run = { device: this.#handset.name, file, status: 'running', summary, steps: [] };
    this.#open = [];
    this.#log(summary, 'running');
    this.#tellSoon();
  }

  end(status: string, summary: string, ...details: (string | undefined)[]): void {
    Object.assign(this.run, { status, summary });
    this.#log([summary, ...details].filter(Boolean).join('\n'), status);
    this.#tellSoon();
  }

  #log(text: string, status?: string): void {
    this.#audience.log(text, { device: this.#handset.name, status });
  }

  #note(event: RunEvent): void {
    if (event.type === 'scenario_start') this.begin(event.heading.name, event.heading.file);
    else if (event.type === 'scenario_end') this.#endScenario(event.result);
    else if (event.type === 'warning') this.#log(event.message, 'flaky');
    else if (event.type === 'artifact') this.#log(`Saved ${event.artifact.path}`);
    else if (event.type === 'step_end') this.#endStep(event.result, event.depth);
    else if (event.type === 'step_start') {
      // Steps from an agent belong to no scenario.
      if (this.run.status && this.run.status !== 'running') this.run = { device: this.run.device, summary: '', steps: [] };
      const step: LiveStep = { ...event.heading, status: 'running', durationMs: 0, healed: false };
      const siblings = this.#open[event.depth - 1]?.steps ?? this.run.steps;
      if (siblings.push(step) > KEPT_STEPS) siblings.shift();
      step.steps = [];
      this.#open.splice(event.depth, this.#open.length, step);
      this.#touched = undefined;
      this.#tellSoon();
    }
  }

  #endStep({ steps, data: _, ...result }: StepResult, depth: number): void {
    const { status, title, message, durationMs } = result;
    const [step] = this.#open.splice(depth);
    const touched = status === 'failed' ? undefined : this.#touched;
    const frame = steps?.length ? undefined : this.#keep(touched?.frame ?? this.#handset.session.screen.last, touched?.gesture);
    if (step) Object.assign(step, result, { frame });
    const said = message && !(steps?.length && status === 'failed') ? `\n${message}` : '';
    this.#log(`${'  '.repeat(depth)}${title}  ${duration(durationMs)}${said}`, status);
    this.#tellSoon();
  }

  #endScenario({ name, status, mode, durationMs, failure, diagnosis, steps }: ScenarioResult): void {
    const stopped = failure?.code === 'interrupted';
    const how = `${stopped ? 'stopped after' : status === 'error' ? 'broke off after' : `${status} in`} ${duration(durationMs)}`;
    const size = status === 'passed' ? `, ${counted(steps.length, 'step')}${mode === 'compiled' ? ', compiled' : ''}` : '';
    const details = [failure?.step ? undefined : failure?.message, failure?.hint, diagnosis?.explanation, diagnosis?.suggestion];
    this.end(
      stopped ? 'skipped' : status,
      `${name} ${how}${size}`,
      ...details.filter((line) => !failure?.step || line !== failure.message),
    );
  }

  /** Pictures are made one at a time behind the run, and read by a reader whose calls are not counted as the run's. */
  #keep(frame: Frame | undefined, gesture?: Gesture): StepFrame | undefined {
    if (!frame || frame.rows || this.#waiting >= MOST_WAITING_PICTURES) return undefined;
    const { session, owner } = this.#handset;
    const make = async (scope: Progress) => {
      // The frame may be of a blocked app that a step opened.
      if (await owner.guard.apps.inFront(scope, session)) return undefined;
      return toThumbnail(
        session.secrets.size ? (await readSafely(scope, session, frame, owner.workspace.reader)).picture : frame,
      );
    };
    this.#waiting++;
    const jpeg = this.#encoding
      .then(() => this.#progress.within(PICTURE_MS, 'Making a picture', make))
      .catch(() => undefined)
      .finally(() => this.#waiting--);
    this.#encoding = jpeg;
    return { path: this.#pictures.keep(jpeg), width: frame.width, height: frame.height, gestures: gesture && [gesture] };
  }

  #tellSoon(): void {
    if (this.#due) return;
    this.#due = true;
    this.#progress.clock.after(TELL_EVERY_MS, () => {
      this.#due = false;
      this.#audience.tell({ type: 'run', run: this.run });
    });
  }
}
