import type { App, Hands } from '../../core/driver.ts';
import { MirroirError } from '../../core/errors.ts';
import type { Gesture } from '../../core/gestures.ts';
import type { Progress } from '../../core/progress.ts';
import { didYouMean } from '../../core/suggest.ts';
import { looksLikePackage, packagesNamed, parseLaunchable } from './app-names.ts';
import { keyevent } from './keys.ts';
import { permissionsFor } from './permissions.ts';
import { comesTrue, inject, order, type Phone } from './phone.ts';
import { sh } from './quote.ts';
import { readForeground } from './windows.ts';

const LAUNCHER_INTENT = '-a android.intent.action.MAIN -c android.intent.category.LAUNCHER';
/** NEW_TASK and RESET_TASK_IF_NEEDED, as a launcher sends. */
const LAUNCHER_FLAGS = '0x10200000';
const OPEN_MS = 10_000;
export const OPEN_DRAWER: Gesture = { kind: 'swipe', from: { x: 0.5, y: 0.75 }, to: { x: 0.5, y: 0.25 }, ms: 200 };

/** The phone's apps. Android's shell knows no display names, so they are matched to packages or looked for on the launcher. */
export class Apps {
  private activities = new Map<string, string>();
  /** What tapping a name on the launcher turned out to open. */
  private readonly learnt = new Map<string, string>();
  private readonly phone: Phone;
  private readonly touch: (progress: Progress, gesture: Gesture) => Promise<void>;

  constructor(phone: Phone, touch: Apps['touch']) {
    this.phone = phone;
    this.touch = touch;
  }

  async list(progress: Progress): Promise<App[]> {
    const script = `cmd package query-activities --brief ${LAUNCHER_INTENT}`;
    this.activities = parseLaunchable(await this.phone.link.read(progress, 'Listing apps', script));
    return [...this.activities.keys()].sort().map((id) => this.describe(id));
  }

  /** Call it when apps may have come or gone. */
  forget(): void {
    this.activities = new Map();
  }

  async resolve(progress: Progress, app: string): Promise<App | undefined> {
    const id = this.learnt.get(app) ?? (await this.match(progress, app));
    return id === undefined ? undefined : this.describe(id);
  }

  async current(progress: Progress): Promise<App | undefined> {
    const id = await readForeground(progress, this.phone.link);
    return id === undefined ? undefined : this.describe(id);
  }

  async launch(progress: Progress, app: string, hands: Hands): Promise<void> {
    const id = await this.match(progress, app);
    if (id === undefined) return void (await this.openFromLauncher(progress, app, hands));
    const activity = this.activities.get(id);
    if (!activity) throw new MirroirError('step_failed', `${id} has no icon to launch it by`, { hint: 'Open it with open_url.' });
    const script = `am start -W ${LAUNCHER_INTENT} -f ${LAUNCHER_FLAGS} ${sh`-n ${activity}`}`;
    await order(progress, this.phone, { what: `launch ${id}`, script, timeoutMs: 60_000 });
  }

  async stop(progress: Progress, app: string, hands: Hands): Promise<void> {
    const id = (await this.resolve(progress, app))?.id ?? (await this.openFromLauncher(progress, app, hands));
    if (id === undefined) throw this.unknown(app);
    await order(progress, this.phone, { what: `stop ${id}`, script: sh`am force-stop ${id}` });
  }

  async clear(progress: Progress, app: string): Promise<void> {
    const id = await this.certain(progress, app);
    const hint = 'Some phones allow it only with "Disable permission monitoring" on in Developer options.';
    await order(progress, this.phone, { what: `clear the data of ${id}`, script: sh`pm clear ${id}`, hint });
  }

  async uninstall(progress: Progress, app: string): Promise<void> {
    const id = await this.certain(progress, app);
    this.forget();
    await order(progress, this.phone, { what: `uninstall ${id}`, script: sh`pm uninstall ${id}` });
  }

  async grant(progress: Progress, app: string, permission: string): Promise<void> {
    const id = await this.certain(progress, app);
    for (const name of permissionsFor(permission, this.phone.sdk))
      await order(progress, this.phone, {
        what: `grant ${name} to ${id}`,
        script: sh`pm grant ${id} ${name}`,
        hint: "Only a runtime permission that the app's manifest asks for can be granted.",
      });
  }

  async openUrl(progress: Progress, url: string): Promise<void> {
    const script = sh`am start -W -a android.intent.action.VIEW -d ${url}`;
    const hint = 'Check the URL, and that an app for its scheme is installed.';
    await order(progress, this.phone, { what: 'open the URL', script, hint, timeoutMs: 60_000 });
  }

  private describe(id: string): App {
    const name = [...this.learnt].find(([, learnt]) => learnt === id)?.[0];
    return name === undefined ? { id } : { id, name };
  }

  /** The one package that is, or is named like, `app`. */
  private async match(progress: Progress, app: string): Promise<string | undefined> {
    const find = () =>
      this.activities.has(app) ? [app] : looksLikePackage(app) ? [] : packagesNamed(app, [...this.activities.keys()]);
    if (find().length !== 1) await this.list(progress);
    const [id, other] = find();
    if (id !== undefined || !looksLikePackage(app)) return other === undefined ? id : undefined;
    return (await this.phone.link.read(progress, 'Looking for the app', sh`pm path ${app}`)).includes('package:')
      ? app
      : undefined;
  }

  /** What came to the front after a tap may be another app's sign-in page, so it is no ground for erasing or granting. */
  private async certain(progress: Progress, app: string): Promise<string> {
    const id = await this.match(progress, app);
    if (id === undefined) throw this.unknown(app);
    return id;
  }

  private unknown(app: string): MirroirError {
    const installed = [...this.activities.keys()];
    const listing = '`adb shell pm list packages` lists them.';
    if (looksLikePackage(app))
      return new MirroirError('step_failed', `${app} is not installed`, {
        hint: didYouMean(app, installed) ?? `Install it with install_app, or give another package name: ${listing}`,
      });
    const candidates = packagesNamed(app, installed);
    return new MirroirError('step_failed', `Cannot tell which package "${app}" is`, {
      hint: `Give its package name: ${candidates.length > 0 ? `${candidates.join(' or ')}.` : listing}`,
    });
  }

  /** Taps the name on the home screen or in the app drawer, and says which app opened if it can tell. */
  private async openFromLauncher(progress: Progress, app: string, hands: Hands): Promise<string | undefined> {
    if (looksLikePackage(app)) throw this.unknown(app);
    await hands.act((scope) => inject(scope, this.phone, keyevent('HOME')));
    const launcher = await readForeground(progress, this.phone.link);
    if (!(await hands.isVisible(app))) {
      await hands.act((scope) => this.touch(scope, OPEN_DRAWER));
      await hands.scrollTo(app);
    }
    await hands.tap(app);
    let front: string | undefined;
    const opened = await comesTrue(progress, OPEN_MS, async () => {
      front = await readForeground(progress, this.phone.link);
      return front !== undefined && front !== launcher;
    });
    if (!opened)
      throw new MirroirError('step_failed', `Tapping "${app}" on the launcher opened no app`, { hint: 'Give its package name.' });
    if (front === undefined || !this.activities.has(front)) return undefined;
    this.learnt.set(app, front);
    return front;
  }
}
