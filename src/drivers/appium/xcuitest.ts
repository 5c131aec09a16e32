import type { Progress } from '../../core/progress.ts';
import { appsFromPlists, IosApps } from '../shared/ios-apps.ts';
import { HIDE_KEYBOARD, iosControls, NO_IDLE_WAITS, XCTEST_ORIENTATIONS, type XcTest } from '../shared/ios-controls.ts';
import { assertTypable, holdMsOf, keyActions, touchActions } from '../shared/w3c-actions.ts';
import { WindowSize } from '../shared/window-size.ts';
import { type Dialect, FOCUS_A_FIELD } from './dialect.ts';
import { INSTALLING, prepareNative, videoRecorder } from './native.ts';

const SIMULATORS_ONLY = { hint: 'Appium can do this only on a simulator.' };

export const xcuitest: Dialect = async (progress, { session, target, context, frameSize, forgetSize }) => {
  await prepareNative(progress, session, NO_IDLE_WAITS);
  const { call, mobile, perform } = session;
  const window = new WindowSize((progress) => call(progress, 'Measuring the window', (browser) => browser.getWindowRect()));
  const listApps = async (progress: Progress) =>
    appsFromPlists(
      await mobile(progress, 'listApps', { applicationType: 'User' }, { hint: 'Appium lists the apps of real phones only.' }),
    );
  const apps = new IosApps(target.options.apps, listApps);
  const xc: XcTest = {
    async touch(progress, gesture) {
      const size = await window.under(progress, await frameSize(progress));
      await perform(progress, touchActions(gesture, size, { holdMs: holdMsOf(context.settings) }));
    },
    // WebDriverAgent takes one whole character per key, an emoji with its modifiers included.
    async type(progress, text) {
      assertTypable(text);
      const keys = [...new Intl.Segmenter().segment(text)].map(({ segment }) => segment);
      await perform(progress, keyActions(keys), { secret: true, hint: FOCUS_A_FIELD });
    },
    pressButton: (progress, name) => mobile(progress, 'pressButton', { name }),
    toggleLock: async (progress) => mobile(progress, (await mobile(progress, 'isLocked')) ? 'unlock' : 'lock'),
    typeKey: (progress, key) => mobile(progress, 'keys', { keys: [key] }),
    launch: (progress, bundleId) => mobile(progress, 'launchApp', { bundleId }, { hint: `Check that ${bundleId} is installed.` }),
    terminate: (progress, bundleId) => mobile(progress, 'terminateApp', { bundleId }),
    activeApp: (progress) => mobile(progress, 'activeAppInfo'),
  };
  return {
    platform: 'ios',
    touch: xc.touch,
    type: xc.type,
    ...iosControls(xc, apps),
    listApps,
    recordVideo: videoRecorder(session, { videoType: 'libx264', pixelFormat: 'yuv420p' }),
    hideKeyboard: (progress) => mobile(progress, 'hideKeyboard', { keys: HIDE_KEYBOARD.keys }, { hint: HIDE_KEYBOARD.hint }),
    shake: (progress) => mobile(progress, 'shake', {}, SIMULATORS_ONLY),
    openUrl: (progress, url) => mobile(progress, 'deepLink', { url }, { hint: 'Check that an installed app opens such links.' }),
    async clearState(progress, app) {
      await mobile(progress, 'clearApp', { bundleId: await apps.idOf(progress, app) }, SIMULATORS_ONLY);
    },
    async grantPermission(progress, app, permission) {
      const bundleId = await apps.idOf(progress, app);
      await mobile(progress, 'setPermission', { bundleId, access: { [permission.toLowerCase()]: 'yes' } }, SIMULATORS_ONLY);
    },
    async installApp(progress, file) {
      await mobile(progress, 'installApp', { app: file }, INSTALLING);
      apps.forget();
    },
    async uninstallApp(progress, app) {
      await mobile(progress, 'removeApp', { bundleId: await apps.idOf(progress, app) });
      apps.forget();
    },
    async rotate(progress, orientation) {
      const hint = 'The app in front may not allow that orientation.';
      await call(progress, 'Rotating', (browser) => browser.setOrientation(XCTEST_ORIENTATIONS[orientation]), { hint }).finally(
        forgetSize,
      );
    },
  };
};
