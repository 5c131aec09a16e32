import { hasCode, MirroirError } from '../core/errors.ts';
import { NO_HINTS } from '../core/hints.ts';
import type { Progress } from '../core/progress.ts';
import { Device } from '../device/device.ts';
import type { Session } from '../device/session.ts';
import type { Step } from '../steps/definition.ts';
import { BlockedApps, isWayOut } from './blocked-apps.ts';
import { Confinement } from './confinement.ts';
import { type Access, Permissions, readPermissions } from './permissions.ts';
import type { Workspace } from './workspace.ts';

const LEAVE_MS = 30_000;

/** Applies `permissions.json` to steps. Every route that is not `mirroir test` goes through one. */
export class Guard {
  readonly permissions: Permissions;
  readonly apps: BlockedApps;
  /** Set when a model chooses the arguments. */
  readonly confinement: Confinement | undefined;
  readonly #timeoutMs: number;

  constructor(workspace: Workspace, { access, confined }: { access: Access; confined?: boolean }) {
    const rules = readPermissions(workspace);
    for (const warning of rules.warnings) workspace.notify(`warning: ${warning}`);
    this.permissions = new Permissions(rules, access);
    this.apps = new BlockedApps(rules.blockedApps);
    this.confinement = confined ? new Confinement(workspace) : undefined;
    this.#timeoutMs = workspace.settings.timeout * 1000;
  }

  /** What can be refused from the step alone, and so before the first gesture. */
  async admit(progress: Progress, step: Step, session: Session): Promise<void> {
    this.permissions.demandStep(step);
    this.confinement?.refuseLocalUrl(session, step);
    if (this.apps.any) await this.apps.refuseNamed(progress, session, step);
  }

  /**
   * For the executor's `beforeStep`, when the step's `{names}` are filled in and the earlier input has opened what it opens.
   * `untouched` says that the run has only been leaving so far, so that nothing in it can have come from a blocked app.
   */
  async beforeStep(progress: Progress, step: Step, session: Session, untouched: boolean): Promise<void> {
    await this.admit(progress, step, session);
    if (!this.#watches(session)) return;
    // An app may be slow to open, and come up while the step waits for its target.
    session.beforeInput = isWayOut(step) ? undefined : (scope) => this.apps.refuseFront(scope, session);
    if (untouched && isWayOut(step)) return;
    await this.#device(progress, session).rest();
    await this.apps.refuseFront(progress, session);
  }

  /** After steps have run: the refusal, if a blocked app is in front. With `leave` it goes to the home screen. */
  async afterSteps(progress: Progress, session: Session, leave: boolean): Promise<MirroirError | undefined> {
    if (!this.#watches(session)) return undefined;
    session.beforeInput = undefined;
    // A cancelled call must not be a way to leave the app open.
    return progress.detached().within(LEAVE_MS, 'Checking the front app', async (scope) => {
      const device = this.#device(scope, session);
      await device.rest();
      const refusal = await this.apps.inFront(scope, session);
      if (!refusal || !leave) return refusal;
      try {
        await device.perform(device.can('home'));
      } catch (error) {
        if (hasCode(error, 'unsupported')) return refusal;
        throw error;
      }
      return new MirroirError(
        'forbidden',
        refusal.message.replace(/and is in front$/, 'so it was left for the home screen'),
        refusal,
      );
    });
  }

  #watches({ driver }: Session): boolean {
    return this.apps.any && driver.currentApp !== undefined;
  }

  #device(progress: Progress, session: Session): Device {
    return new Device({ session, progress, hints: NO_HINTS, timeoutMs: this.#timeoutMs });
  }
}
