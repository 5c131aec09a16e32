import { MirroirError, messageOf } from '../core/errors.ts';
import type { Progress } from '../core/progress.ts';
import { Session } from '../device/session.ts';
import { lockDevice } from './lock.ts';
import { chooseTargets, type ResolvedTarget, resolveTarget } from './targets.ts';
import type { Workspace } from './workspace.ts';

/** A backstop: a grid may queue a session for minutes, and AirPlay waits for a person. */
const CONNECT_MS = 900_000;
const CLOSE_MS = 15_000;

/** The devices that one command has open. */
export class Devices {
  readonly #workspace: Workspace;
  readonly #byName = new Map<string, Promise<Session>>();
  readonly #identities = new Map<string, string>();
  readonly #closers = new Map<Session, (progress: Progress) => Promise<void>>();
  readonly #connecting = new Set<Promise<unknown>>();

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
  }

  /** Makes one more connection to the target. `name` tells it from the others. */
  connect(progress: Progress, target: ResolvedTarget, name = target.name): Promise<Session> {
    const session = progress.within(CONNECT_MS, `Connecting to ${name}`, (scope) => {
      const connecting = this.#connect(scope, target, name);
      this.#connecting.add(connecting);
      return connecting.finally(() => this.#connecting.delete(connecting));
    });
    if (!this.#byName.has(target.name)) {
      this.#byName.set(target.name, session);
      session.catch(() => this.#byName.delete(target.name));
    }
    return session;
  }

  /** The session that `--device` would name, connected on first use. Without a name, the default device. */
  async open(progress: Progress, spec?: string): Promise<Session> {
    const target =
      spec === undefined ? (await chooseTargets(progress, this.#workspace, []))[0]! : await resolveTarget(this.#workspace, spec);
    return this.#byName.get(target.name) ?? this.connect(progress, target);
  }

  /** Closes one session, so that the next `open` connects again. Trouble is only reported. */
  async close(progress: Progress, session: Session): Promise<void> {
    const close = this.#closers.get(session);
    this.#closers.delete(session);
    this.#byName.delete(session.name);
    await close?.(progress.detached()).catch((error: unknown) =>
      this.#workspace.notify(`warning: closing ${session.name}: ${messageOf(error)}`),
    );
  }

  async closeAll(progress: Progress): Promise<void> {
    // A connection that an interrupt overtook may yet succeed, and a grid bills for it.
    await progress.detached().sleep(CLOSE_MS, Promise.allSettled(this.#connecting));
    await Promise.all([...this.#closers.keys()].map((session) => this.close(progress, session)));
  }

  async #connect(progress: Progress, target: ResolvedTarget, name: string): Promise<Session> {
    const workspace = this.#workspace;
    const { definition } = target;
    const identity = await definition.identify?.(progress, target, workspace);
    const twin = identity === undefined ? undefined : this.#identities.get(identity);
    if (twin)
      throw new MirroirError('bad_input', `${name} and ${twin} are the same device`, {
        hint: 'Name each device once, and by one name.',
      });
    let unlock: (() => Promise<void>) | undefined;
    const release = async () => {
      if (identity !== undefined) this.#identities.delete(identity);
      await unlock?.().catch(() => {});
    };
    try {
      if (identity !== undefined) {
        this.#identities.set(identity, name);
        unlock = await lockDevice(progress, workspace, identity, name);
      }
      const driver = await definition.connect(progress, target, workspace);
      const session = new Session(name, driver, workspace.reader.fork(), workspace.secrets);
      this.#closers.set(session, (closing) => closing.within(CLOSE_MS, 'It', (scope) => driver.close(scope)).finally(release));
      return session;
    } catch (error) {
      await release();
      throw error;
    }
  }
}

/** Runs `work` with one device, and closes it whatever happens. */
export async function withDevice<T>(
  progress: Progress,
  workspace: Workspace,
  spec: string | undefined,
  work: (session: Session) => Promise<T>,
): Promise<T> {
  const devices = new Devices(workspace);
  try {
    return await work(await devices.open(progress, spec));
  } finally {
    await devices.closeAll(progress);
  }
}
