import type { App, Hands, NetworkMode, Orientation } from '../../core/driver.ts';
import { MirroirError } from '../../core/errors.ts';
import type { Gesture } from '../../core/gestures.ts';
import type { Progress } from '../../core/progress.ts';
import { looksLikePackage, packagesNamed } from '../../drivers/android/app-names.ts';
import { OPEN_DRAWER } from '../../drivers/android/apps.ts';
import { permissionsFor } from '../../drivers/android/permissions.ts';
import { assertTypable, holdMsOf, keyActions, touchActions } from '../shared/w3c-actions.ts';
import { androidKey, BUTTONS } from './android-keys.ts';
import { type Dialect, FOCUS_A_FIELD } from './dialect.ts';
import { INSTALLING, prepareNative, videoRecorder } from './native.ts';

const CONNECTIVITY: Record<NetworkMode, object> = {
  airplane_on: { airplaneMode: true },
  airplane_off: { airplaneMode: false },
  wifi_on: { wifi: true },
  wifi_off: { wifi: false },
  cellular_on: { data: true },
  cellular_off: { data: false },
};
const DEGREES: Record<Orientation, number> = { portrait: 0, landscape: 90, portrait_upside_down: 180, landscape_right: 270 };
const KNOWN_APPS = { Settings: 'com.android.settings', Chrome: 'com.android.chrome' };

export const uiautomator2: Dialect = async (progress, { session, target, context, frameSize, forgetSize }) => {
  await prepareNative(progress, session, { waitForIdleTimeout: 0 });
  const { call, mobile, perform } = session;
  const known = [...Object.entries(target.options.apps ?? {}), ...Object.entries(KNOWN_APPS)].map(([name, id]) => ({ name, id }));
  const press = (keycode: number) => (progress: Progress) => mobile<void>(progress, 'pressKey', { keycode });
  const home = press(BUTTONS.home);

  // Screenshots and touches are both in the display's pixels; the window's size leaves out the navigation bar.
  async function touch(progress: Progress, gesture: Gesture): Promise<void> {
    await perform(progress, touchActions(gesture, await frameSize(progress), { holdMs: holdMsOf(context.settings) }));
  }

  /** Older drivers list names, newer ones records by name. */
  async function listApps(progress: Progress): Promise<App[]> {
    const listed = await mobile<string[] | object | null>(progress, 'listApps');
    return (Array.isArray(listed) ? listed : Object.keys(listed ?? {})).map((id) => ({ id }));
  }

  async function resolve(progress: Progress, app: string): Promise<App | undefined> {
    const named = known.find(({ id, name }) => id === app || name.toLowerCase() === app.toLowerCase());
    if (named || looksLikePackage(app)) return named ?? { id: app };
    const installed = await listApps(progress).catch((error: MirroirError) => {
      if (error.code !== 'device_error') throw error;
      return [];
    });
    // The list has the system's services too, whose names end like those of their apps.
    const ids = installed.map(({ id }) => id).filter((id) => !id.includes('.providers.'));
    const [id, rival] = packagesNamed(app, ids);
    return id && !rival ? { id, name: app } : undefined;
  }

  /** Appium knows no display names, so the icon is tapped: on the home screen, else in the app drawer. */
  async function tapIcon(app: string, hands: Hands): Promise<void> {
    await hands.act(home);
    if (!(await hands.isVisible(app))) {
      await hands.act((progress) => touch(progress, OPEN_DRAWER));
      await hands.scrollTo(app);
    }
    await hands.tap(app);
  }

  async function packageOf(progress: Progress, app: string): Promise<string> {
    const found = await resolve(progress, app);
    if (found) return found.id;
    throw new MirroirError('step_failed', `Appium cannot tell which package "${app}" is`, {
      hint: 'Use its package name, or add the name to "apps" of the target in targets.json.',
    });
  }
  const onApp = (name: string) => async (progress: Progress, app: string) => {
    await mobile(progress, name, { appId: await packageOf(progress, app) }, { hint: `Check that ${app} is installed.` });
  };

  return {
    platform: 'android',
    touch,
    key: async (progress, key) => mobile(progress, 'pressKey', androidKey(key)),
    /** Key events reach ASCII only. Appium types the rest by switching to a keyboard of its own, which is slower. */
    async type(progress, text) {
      assertTypable(text);
      const typing = { secret: true, hint: FOCUS_A_FIELD };
      if (/^[ -~]*$/.test(text)) await perform(progress, keyActions([...text]), typing);
      else await mobile(progress, 'type', { text }, typing);
    },
    home,
    back: press(BUTTONS.back),
    appSwitcher: press(BUTTONS.appSwitcher),
    hideKeyboard: (progress) => mobile(progress, 'hideKeyboard'),
    async launch(progress, app, hands) {
      const found = await resolve(progress, app);
      await (found ? onApp('activateApp')(progress, found.id) : tapIcon(app, hands));
    },
    resetApp: onApp('terminateApp'),
    clearState: onApp('clearApp'),
    uninstallApp: onApp('removeApp'),
    installApp: (progress, file) => mobile(progress, 'installApp', { appPath: file }, INSTALLING),
    resolveApp: resolve,
    listApps,
    async currentApp(progress) {
      const id = await mobile<string | null>(progress, 'getCurrentPackage');
      return id ? (known.find((app) => app.id === id) ?? { id }) : undefined;
    },
    async grantPermission(progress, app, permission) {
      const permissions = permissionsFor(permission, Number(session.capabilities.deviceApiLevel) || undefined);
      if (!permissions.length) return;
      const hint = "Name a permission from the app's manifest, such as CAMERA or ACCESS_FINE_LOCATION.";
      await mobile(
        progress,
        'changePermissions',
        { permissions, appPackage: await packageOf(progress, app), action: 'grant' },
        { hint },
      );
    },
    openUrl: (progress, url) => mobile(progress, 'deepLink', { url }, { hint: 'Check that an installed app opens such links.' }),
    setNetwork: (progress, mode) => mobile(progress, 'setConnectivity', CONNECTIVITY[mode]),
    async rotate(progress, orientation) {
      const hint = 'The app in front may not allow that orientation.';
      await call(progress, 'Rotating', (browser) => browser.rotateDevice(0, 0, DEGREES[orientation]), { hint }).finally(
        forgetSize,
      );
    },
    recordVideo: videoRecorder(session, {}),
  };
};
