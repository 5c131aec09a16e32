import { resolve } from 'node:path';
import { hasCode, MirroirError, messageOf } from '../core/errors.ts';
import { type Emit, type ScenarioResult, STRUCTURAL_KEYS } from '../core/events.ts';
import { fileNameOf } from '../core/files.ts';
import type { Gesture } from '../core/gestures.ts';
import type { Progress } from '../core/progress.ts';
import type { Session } from '../device/session.ts';
import { Artifacts } from '../runner/artifacts.ts';
import type { Problem } from '../scenario/problems.ts';
import type { ScreenReader } from '../steps/definition.ts';
import { Filming } from './filming.ts';
import type { Guard } from './guard.ts';
import { History } from './history.ts';
import type { Access } from './permissions.ts';
import { Queue } from './queue.ts';
import { Eyes } from './sight.ts';
import { loadSteps, type StepInput } from './step-input.ts';
import { type ScenarioRun, Turn } from './turn.ts';
import type { Workspace } from './workspace.ts';

const SHUT_DOWN_MS = 20_000;

export interface HandsetOptions {
  /** What holds where `permissions.json` is silent. */
  access: Access;
  /** Set it when a model chooses the arguments: files, addresses and devices are then kept to the project's. */
  confined?: boolean;
  /** `--device`: the one that is meant when none is named. */
  device?: string;
  /** All that `${NAME}` can stand for in steps that come from no file. Those named like a secret are secrets. */
  variables?: Record<string, string>;
  /** Set it when no text will be read. Otherwise the OCR engine loads while the device connects. */
  blind?: boolean;
  /** Answers a `remember` in prose. */
  askModel?: ScreenReader;
}

/** What a handset belongs to. */
export interface Owner {
  workspace: Workspace;
  options: HandsetOptions;
  guard: Guard;
  open(progress: Progress, device?: string): Promise<Handset>;
}

/** An input as it is sent. Typed text is left out, as it may be a password. */
export interface SentInput {
  kind: 'touch' | 'text' | 'other';
  /** In screen fractions. */
  gesture?: Gesture;
}

/** A connected device for an agent, a script or a person: calls take turns, obey `permissions.json`, and show no secret. */
export class Handset {
  readonly owner: Owner;
  /** Unguarded, and its frames may show secrets. Input sent through it goes round the queue and the permissions. */
  readonly session: Session;
  readonly history: History;
  readonly eyes = new Eyes();
  readonly queue = new Queue();
  readonly filming = new Filming();
  readonly artifacts: Artifacts;
  /** Told of every step, with secrets masked. Each `run` has a `scenario` number of its own. */
  readonly onEvent = new Set<Emit>();
  readonly onInput = new Set<(input: SentInput) => void>();
  /** The device has gone. Its owner connects again on the next `open`. */
  lost = false;
  /** An emergency stop is under way. */
  halting = false;
  #runs = 0;

  constructor(owner: Owner, session: Session) {
    const { cwd, secrets, settings } = owner.workspace;
    this.owner = owner;
    this.session = session;
    this.history = new History(owner.workspace, owner.options.variables ?? {});
    this.artifacts = new Artifacts({
      folder: resolve(cwd, settings.screenshotDir, fileNameOf(session.name.replace(/:.*[/\\]/, ':'))),
      cwd,
      secrets,
      onSaved: (artifact) => this.emit({ type: 'artifact', scenario: this.#runs, artifact }),
    });
    session.onInput.add(({ input: { kind, gesture } }) => this.#tell(this.onInput, { kind, gesture }));
  }

  get name(): string {
    return this.session.name;
  }

  emit: Emit = (event) => {
    if (this.onEvent.size) this.#tell(this.onEvent, this.session.secrets.maskAll(event, STRUCTURAL_KEYS));
  };

  /** Runs `work` with nothing else coming between its calls. Inside, use the turn: the handset's own methods would wait for ever. */
  take<T>(progress: Progress, work: (turn: Turn) => Promise<T>): Promise<T> {
    return this.queue.run(progress, async (scope) => {
      try {
        return await work(new Turn(this, scope, () => ++this.#runs));
      } catch (error) {
        this.lost ||= hasCode(error, 'device_lost');
        throw error;
      }
    });
  }

  /** Runs a scenario as `mirroir test` does, compiled where it can be, but under the permissions. */
  runScenario(progress: Progress, scenario: ScenarioRun): Promise<ScenarioResult> {
    return this.take(progress, (turn) => turn.runScenario(scenario));
  }

  /** What is wrong with the steps, without running them. */
  check(steps: StepInput): Problem[] {
    return loadSteps(this.owner.workspace, steps, this.owner.options.variables ?? {}).problems;
  }

  /** Cancels what runs and what waits. It resolves once the finger is up. */
  stop(): Promise<void> {
    return this.queue.stop(new MirroirError('interrupted', 'Stopped'));
  }

  /** As `stop`, but not even a scenario's `after` steps run. */
  async halt(): Promise<void> {
    this.halting = true;
    await this.stop();
    this.halting = false;
  }

  /** For its owner, which then closes the device. */
  async shutDown(progress: Progress): Promise<void> {
    const { notify } = this.owner.workspace;
    const tidy = async (scope: Progress) => {
      await this.stop();
      if (this.filming.running) await this.filming.stop(scope);
    };
    await progress
      .detached()
      .within(SHUT_DOWN_MS, 'It', tidy)
      .catch((error: unknown) => notify(`warning: stopping ${this.name}: ${messageOf(error)}`));
  }

  /** A listener that throws is reported and dropped, and the work goes on. */
  #tell<T>(listeners: Set<(value: T) => void>, value: T): void {
    for (const listener of listeners) {
      try {
        listener(value);
      } catch (error) {
        listeners.delete(listener);
        this.owner.workspace.notify(`warning: a listener failed: ${messageOf(error)}`);
      }
    }
  }
}
