import type { ServerResponse } from 'node:http';
import { Drafts, stepsText } from '../app/drafts.ts';
import type { Handset } from '../app/handset.ts';
import type { Handsets } from '../app/handsets.ts';
import type { MarkedFrame } from '../app/inspector.ts';
import { Recorder } from '../app/record.ts';
import { RemoteControl } from '../app/remote-control.ts';
import { Viewfinder } from '../app/viewfinder.ts';
import { MirroirError, messageOf } from '../core/errors.ts';
import { Progress } from '../core/progress.ts';
import { Audience } from './audience.ts';
import { Journal, type Pictures } from './journal.ts';
import type { Frozen, News } from './protocol.ts';
import { Recent } from './recent.ts';

const KEPT_PICTURES = 400;

/** All that the studio keeps for one connected device. */
export interface Desk {
  handset: Handset;
  viewfinder: Viewfinder;
  control: RemoteControl;
  journal: Journal;
  recorder?: Promise<Recorder>;
  running?: boolean;
}

export interface StudioOptions {
  /** An MCP server shares the devices. */
  agent?: boolean;
  /** The model that the goal box starts with. */
  model?: string;
}

/** What every page shares: the devices, what is under way on them, and the frozen frame. */
export class Studio {
  readonly handsets: Handsets;
  readonly audience: Audience;
  readonly drafts: Drafts;
  readonly options: StudioOptions;
  /** By id. */
  readonly questions = new Map<string, { text: string; answer(allow: boolean): void }>();
  readonly pictures: Pictures = new Recent(KEPT_PICTURES);
  frozen: { frame: MarkedFrame; shown: Frozen; jpeg: Buffer } | undefined;
  readonly #progress: Progress;
  readonly #desks = new Map<string, Desk>();
  #stop = new AbortController();

  constructor(progress: Progress, handsets: Handsets, options: StudioOptions) {
    this.handsets = handsets;
    this.audience = new Audience(handsets.workspace.secrets);
    this.drafts = new Drafts(handsets);
    this.#progress = progress;
    this.options = options;
    for (const handset of handsets.all) this.#seat(handset);
    handsets.onOpen.add((handset) => this.#seat(handset));
  }

  /** A scope for work that acts on a device. The next emergency stop ends it, wherever it has got to. */
  get acting(): Progress {
    return new Progress({ clock: this.#progress.clock, signal: this.#stop.signal });
  }

  async desk(progress: Progress, device: string | undefined): Promise<Desk> {
    return this.#desks.get((await this.handsets.open(progress, device)).name)!;
  }

  join(page: ServerResponse): void {
    const runs = [...this.#desks.values()].map(({ journal: { run } }): News => ({ type: 'run', run }));
    // Nobody is left to take a recording's steps.
    this.audience.join(page, [this.#state(), ...runs], () => this.audience.size || this.#stopRecordings());
  }

  tellState(): void {
    this.audience.tell(this.#state());
  }

  /** Runs something on a device for the page, one thing at a time. */
  async runOn<T>(device: string, work: (progress: Progress, desk: Desk) => Promise<T>): Promise<T> {
    const progress = this.acting;
    const desk = await this.desk(progress, device);
    if (desk.running) throw new MirroirError('forbidden', 'A run is under way', { hint: 'Wait, or press Stop.' });
    if (desk.recorder) throw new MirroirError('forbidden', 'A recording is under way', { hint: 'Finish it first.' });
    desk.running = true;
    this.tellState();
    try {
      return await work(progress, desk);
    } finally {
      desk.running = false;
      this.tellState();
    }
  }

  async startRecording(desk: Desk, file: string): Promise<void> {
    const { scenario, images } = this.drafts.foldersOf(file);
    const device = desk.handset.name;
    if (desk.recorder || desk.running)
      throw new MirroirError('forbidden', `A ${desk.running ? 'run' : 'recording'} is under way`);
    desk.recorder = Recorder.start(this.#progress, desk.handset.session, {
      imageDir: images,
      onStep: (step) => this.audience.tell({ type: 'recorded', device, steps: stepsText([step], scenario) }),
      onFault: (error) => {
        this.audience.log(`The recording broke off: ${messageOf(error)}`, { device, status: 'error' });
        void this.stopRecording(desk);
      },
    });
    try {
      const recorder = await desk.recorder;
      desk.control.onInput = (input) => recorder.feed(input);
    } catch (error) {
      desk.recorder = undefined;
      throw error;
    }
    this.audience.log('Recording', { device });
    this.tellState();
  }

  /** Resolves once its last step has been told. */
  async stopRecording(desk: Desk): Promise<void> {
    const { recorder } = desk;
    if (!recorder) return;
    await recorder.then((started) => started.stop()).catch(() => {});
    if (desk.recorder !== recorder) return;
    desk.recorder = undefined;
    desk.control.onInput = undefined;
    this.tellState();
  }

  /** The emergency stop: ends every run on every device, an agent's too, and resolves once each finger is up. */
  async stop(): Promise<void> {
    const wasBusy = this.handsets.all.some(({ queue }) => queue.size);
    const halted = this.handsets.all.map((handset) => handset.halt());
    this.#stop.abort(new MirroirError('interrupted', 'Stopped'));
    this.#stop = new AbortController();
    this.audience.tell({ type: 'stopped' });
    void this.#stopRecordings();
    await Promise.all(halted);
    if (wasBusy) this.audience.log('Stopped. Nothing is touching the screen.', { status: 'skipped' });
  }

  async close(): Promise<void> {
    this.#stop.abort(new MirroirError('interrupted', 'The studio was closed'));
    await this.#stopRecordings();
  }

  async #stopRecordings(): Promise<void> {
    await Promise.all([...this.#desks.values()].map((desk) => this.stopRecording(desk)));
  }

  #seat(handset: Handset): void {
    this.#desks.set(handset.name, {
      handset,
      viewfinder: new Viewfinder(this.#progress, handset),
      control: new RemoteControl(handset),
      journal: new Journal(this.#progress, handset, this.audience, this.pictures),
    });
    this.audience.log(`Connected to ${handset.name}`);
    this.tellState();
  }

  #state(): News {
    const named = (is: (desk: Desk) => unknown) => [...this.#desks].flatMap(([name, desk]) => (is(desk) ? name : []));
    const state = {
      connected: named(({ handset }) => !handset.lost),
      recording: named(({ recorder }) => recorder),
      running: named(({ running }) => running),
      agent: this.options.agent ?? false,
      questions: [...this.questions].map(([id, { text }]) => ({ id, text })),
      frozen: this.frozen?.shown,
    };
    return { type: 'state', state };
  }
}
