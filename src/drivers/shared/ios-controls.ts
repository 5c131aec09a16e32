import type { Capabilities, Driver, Hands, Orientation } from '../../core/driver.ts';
import { MirroirError } from '../../core/errors.ts';
import type { Gesture } from '../../core/gestures.ts';
import type { KeyPress, Modifier } from '../../core/keys.ts';
import type { Progress } from '../../core/progress.ts';
import { type IosApps, SPRINGBOARD } from './ios-apps.ts';
import { setNetworkThroughSettings } from './iphone-screens.ts';
import { launchThroughSpotlight } from './spotlight.ts';

/** What XCTest offers, whether it is reached through WebDriverAgent itself or through Appium. */
export interface XcTest extends Pick<Driver, 'touch' | 'type'> {
  pressButton(progress: Progress, name: string): Promise<unknown>;
  toggleLock(progress: Progress): Promise<unknown>;
  /** Presses a key of a hardware keyboard. */
  typeKey(progress: Progress, key: string | { key: string; modifierFlags: number }): Promise<unknown>;
  launch(progress: Progress, bundleId: string): Promise<unknown>;
  terminate(progress: Progress, bundleId: string): Promise<unknown>;
  activeApp(progress: Progress): Promise<{ bundleId: string; name?: string }>;
}

/** The session settings that stop XCTest from waiting for the app: mirroir watches the screen itself. */
export const NO_IDLE_WAITS = { waitForIdleTimeout: 0, animationCoolOffTimeout: 0 };

/** Return would close a keyboard too, but it also submits the form. */
export const HIDE_KEYBOARD = {
  keys: ['Done', 'done'],
  hint: 'This keyboard has no key that hides it. Tap outside the field, or press return.',
};

export const XCTEST_ORIENTATIONS: Record<Orientation, string> = {
  portrait: 'PORTRAIT',
  landscape: 'LANDSCAPE',
  portrait_upside_down: 'UIA_DEVICE_ORIENTATION_PORTRAIT_UPSIDEDOWN',
  landscape_right: 'UIA_DEVICE_ORIENTATION_LANDSCAPERIGHT',
};

const BUTTONS: Record<string, string> = { volume_up: 'volumeUp', volume_down: 'volumeDown' };
/** Keys that the on-screen keyboard has, so they need no hardware keyboard. */
const TYPED: Record<string, string> = { return: '\n', tab: '\t', space: ' ', backspace: '\b' };
const KEY_NAMES: Record<string, string> = {
  return: 'Return',
  tab: 'Tab',
  space: 'Space',
  backspace: 'Delete',
  forward_delete: 'ForwardDelete',
  escape: 'Escape',
  up: 'UpArrow',
  down: 'DownArrow',
  left: 'LeftArrow',
  right: 'RightArrow',
};
const MODIFIER_FLAGS: Record<Modifier, number> = { shift: 1 << 1, control: 1 << 2, option: 1 << 3, command: 1 << 4 };

const BACK: Gesture = { kind: 'swipe', from: { x: 0.003, y: 0.5 }, to: { x: 0.8, y: 0.5 }, ms: 250 };
const PULL_DOWN: Gesture = { kind: 'swipe', from: { x: 0.5, y: 0.35 }, to: { x: 0.5, y: 0.7 }, ms: 200 };
/** Up from the bottom edge, then a rest: without the rest it would go home. */
const SWITCH_APPS: Gesture = { kind: 'draw', points: [0.998, 0.6, 0.6, 0.6].map((y) => ({ x: 0.5, y })), ms: 900 };

type IosControls = Pick<Driver, 'key'> &
  Pick<Capabilities, 'home' | 'back' | 'appSwitcher' | 'spotlight' | 'launch' | 'resetApp' | 'currentApp' | 'resolveApp'>;

/** An iPhone's keys, system gestures and apps. */
export function iosControls(xc: XcTest, apps: IosApps): IosControls {
  async function key(progress: Progress, { key, modifiers }: KeyPress): Promise<void> {
    const button = BUTTONS[key];
    const typed = key.length === 1 ? key : TYPED[key];
    const name = key in KEY_NAMES ? `XCUIKeyboardKey${KEY_NAMES[key]}` : key;
    const modifierFlags = modifiers.reduce((flags, modifier) => flags | MODIFIER_FLAGS[modifier], 0);
    if (key === 'power') await xc.toggleLock(progress);
    else if (button) await xc.pressButton(progress, button);
    else if (modifierFlags) await xc.typeKey(progress, { key: name, modifierFlags });
    else if (typed) await xc.type(progress, typed);
    else await xc.typeKey(progress, name);
  }

  async function home(progress: Progress): Promise<void> {
    await xc.pressButton(progress, 'home');
  }

  const openSpotlight = (progress: Progress) => xc.touch(progress, PULL_DOWN);

  async function search(app: string, hands: Hands): Promise<void> {
    await hands.act(home);
    await launchThroughSpotlight(hands, { openSpotlight, type: xc.type, key }, app);
  }

  return {
    key,
    home,
    back: (progress) => xc.touch(progress, BACK),
    appSwitcher: (progress) => xc.touch(progress, SWITCH_APPS),
    resolveApp: (progress, app) => apps.resolve(progress, app),

    async spotlight(progress, hands) {
      await hands.act(home);
      await openSpotlight(progress);
    },

    async currentApp(progress) {
      const { bundleId, name } = await xc.activeApp(progress);
      return { id: bundleId, name: apps.nameOf(bundleId) ?? (name?.trim() || undefined) };
    },

    async launch(progress, app, hands) {
      const found = await apps.resolveInstalled(progress, app);
      if (found) await xc.launch(progress, found.id);
      else await search(app, hands);
    },

    async resetApp(progress, app, hands) {
      let id = (await apps.resolveInstalled(progress, app))?.id;
      if (!id) {
        // Only an app in front tells its bundle id.
        await search(app, hands);
        id = (await xc.activeApp(progress)).bundleId;
      }
      if (id === SPRINGBOARD || id === 'com.apple.Spotlight') {
        throw new MirroirError('step_failed', `"${app}" is not an app that can be quit`, {
          hint: 'Use the bundle id of the app.',
        });
      }
      await xc.terminate(progress, id);
    },
  };
}

/** Only for a phone that is reached by cable: any other would cut its own connection. */
export function iosNetwork({ touch, type }: XcTest, { key, home, appSwitcher }: IosControls): Pick<Capabilities, 'setNetwork'> {
  return {
    setNetwork(_progress, mode, hands) {
      const goHome = (progress: Progress) => home(progress, hands);
      const controls = {
        touch,
        type,
        key,
        home: goHome,
        appSwitcher: (progress: Progress) => appSwitcher(progress, hands),
        openSpotlight: (progress: Progress) => goHome(progress).then(() => touch(progress, PULL_DOWN)),
      };
      return setNetworkThroughSettings(hands, controls, mode);
    },
  };
}
