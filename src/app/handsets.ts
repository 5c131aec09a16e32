import { MirroirError } from '../core/errors.ts';
import { Progress } from '../core/progress.ts';
import { soundsSecret } from '../core/secrets.ts';
import type { Session } from '../device/session.ts';
import { Devices } from './devices.ts';
import { Guard } from './guard.ts';
import { Handset, type HandsetOptions } from './handset.ts';
import type { Workspace } from './workspace.ts';

/** The devices of a server or a script. Each is connected on first use, and again after it was lost. */
export class Handsets {
  readonly workspace: Workspace;
  readonly options: HandsetOptions;
  readonly guard: Guard;
  /** Told of each device once it is connected. */
  readonly onOpen = new Set<(handset: Handset) => void>();
  readonly #devices: Devices;
  readonly #open = new Map<Session, Handset>();
  /** By the name that was asked for. Callers that share one keep their order. */
  readonly #openings = new Map<string | undefined, Promise<Handset>>();
  readonly #closing = new AbortController();
  #default: string | undefined;

  constructor(workspace: Workspace, options: HandsetOptions) {
    this.workspace = workspace;
    this.options = options;
    this.guard = new Guard(workspace, options);
    this.#devices = new Devices(workspace);
    this.#default = options.device;
    for (const [name, value] of Object.entries(options.variables ?? {})) if (soundsSecret(name)) workspace.secrets.add(value);
  }

  /** Those that are connected now. */
  get all(): Handset[] {
    return [...this.#open.values()];
  }

  /** `device` is what `--device` takes. Cancelling one caller does not end a connection that others wait for. */
  async open(progress: Progress, device = this.#default): Promise<Handset> {
    this.#closing.signal.throwIfAborted();
    const opening =
      this.#openings.get(device) ?? this.#connect(new Progress({ clock: progress.clock, signal: this.#closing.signal }), device);
    this.#openings.set(device, opening);
    opening.catch(() => this.#openings.get(device) === opening && this.#openings.delete(device));
    const handset = await progress.race(opening);
    if (!handset.lost) return handset;
    if (this.#openings.get(device) === opening) this.#openings.delete(device);
    // By name, so that a phone which has gone is not swapped for another.
    if (device === undefined) this.#default = handset.name;
    return this.open(progress, device);
  }

  /** Ends whatever runs, and frees every device. */
  async close(progress: Progress): Promise<void> {
    this.#closing.abort(new MirroirError('interrupted', 'The device was closed'));
    await Promise.all(this.all.map((handset) => handset.shutDown(progress)));
    this.#open.clear();
    await this.#devices.closeAll(progress);
  }

  async #connect(progress: Progress, device: string | undefined): Promise<Handset> {
    const isKnown = device === undefined || device === this.#default || this.all.some(({ name }) => name === device);
    if (!isKnown) await this.guard.confinement?.refuseDevice(progress, device);
    for (const { session } of this.all.filter(({ lost }) => lost)) {
      await this.#open.get(session)?.shutDown(progress);
      this.#open.delete(session);
      await this.#devices.close(progress, session);
    }
    // A fault of the engine is for the first reading to report.
    if (!this.options.blind) this.workspace.reader.warmUp(progress, []).catch(() => {});
    const session = await this.#devices.open(progress, device);
    const known = this.#open.get(session);
    if (known) return known;
    const handset = new Handset(this, session);
    this.#open.set(session, handset);
    for (const listener of this.onOpen) listener(handset);
    return handset;
  }
}

/** Runs `work` with one device, and closes it whatever happens. */
export async function withHandset<T>(
  progress: Progress,
  workspace: Workspace,
  options: HandsetOptions,
  work: (handset: Handset) => Promise<T>,
): Promise<T> {
  const handsets = new Handsets(workspace, options);
  try {
    return await work(await handsets.open(progress));
  } finally {
    await handsets.close(progress);
  }
}
