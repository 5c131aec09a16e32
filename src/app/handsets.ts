import { MirroirError } from '../core/errors.ts';
import { Progress } from '../core/progress.ts';
import { soundsSecret } from '../core/secrets.ts';
import type { Session } from '../device/session.ts';
import { Devices } from './devices.ts';
import { Guard } from './guard.ts';
import { Handset, type HandsetOptions } from './handset.ts';
import { chooseTargets } from './targets.ts';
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
  /** Devices that `confined` has no more to ask about. */
  readonly #trusted = new Set<string>();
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
  async open(progress: Progress, device?: string): Promise<Handset> {
    const known = this.all.find(({ name }) => name === (device ?? this.#default));
    if (known && !known.lost) return known;
    if (device !== undefined && device !== this.#default && !this.#trusted.has(device))
      await this.guard.confinement?.refuseDevice(progress, device);
    this.#default ??= device === undefined ? await this.#choose(progress) : undefined;
    const spec = device ?? this.#default!;
    this.#trusted.add(spec);
    const session = await progress.race(this.#devices.open(this.#lifetime(progress), spec));
    const handset = this.#open.get(session);
    if (handset?.lost) {
      if (this.#open.delete(session)) await this.#devices.close(progress, session);
      return this.open(progress, device);
    }
    return handset ?? this.#adopt(session);
  }

  /** Ends whatever runs, and frees every device. */
  async close(progress: Progress): Promise<void> {
    this.#closing.abort(new MirroirError('interrupted', 'The device was closed'));
    await Promise.all(this.all.map((handset) => handset.shutDown(progress)));
    this.#open.clear();
    await this.#devices.closeAll(progress);
  }

  #lifetime({ clock }: Progress): Progress {
    return new Progress({ clock, signal: this.#closing.signal });
  }

  async #choose(progress: Progress): Promise<string> {
    const [target] = await chooseTargets(progress, this.workspace, []);
    return target!.name;
  }

  #adopt(session: Session): Handset {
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
