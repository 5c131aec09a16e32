import type { App, Driver, DriverContext } from '../../core/driver.ts';
import { MirroirError, messageOf } from '../../core/errors.ts';
import type { Size } from '../../core/geometry.ts';
import type { Progress } from '../../core/progress.ts';
import type { Settings } from '../../core/settings.ts';
import { IosApps } from '../shared/ios-apps.ts';
import {
  HIDE_KEYBOARD,
  iosControls,
  iosNetwork,
  NO_IDLE_WAITS,
  XCTEST_ORIENTATIONS,
  type XcTest,
} from '../shared/ios-controls.ts';
import { holdMsOf, touchActions } from '../shared/w3c-actions.ts';
import { WindowSize } from '../shared/window-size.ts';
import { type Located, locate } from './locate.ts';
import type { IosTarget } from './options.ts';
import { DEFAULT_STREAM_SETTINGS, Screen, streamSettings } from './screen.ts';
import { simulatorApps, simulatorControls } from './simctl.ts';
import type { Env } from './tools.ts';
import { hasGoIos, phoneApps, phoneControls } from './usb.ts';
import { Wda } from './wda.ts';

const CLEANUP_MS = 5000;
const LAUNCH_MS = 60_000;
/** The default, HEIC, blurs small text. */
const LOSSLESS = { screenshotQuality: 0 };
const FOCUS_A_FIELD = 'Tap a text field first.';

export const UNLOCK = 'Unlock it, and set Auto-Lock to Never under Settings > Display & Brightness.';

function xcTest(wda: Wda, screen: Screen, settings: Settings): XcTest {
  const window = new WindowSize((progress) => wda.inSession<Size>(progress, '/window/size'));
  const post = (progress: Progress, path: string, body = {}) => wda.inSession(progress, path, { body });
  const frequency = settings.keystrokeDelayUs ? Math.max(1, Math.round(1e6 / settings.keystrokeDelayUs)) : undefined;
  return {
    // WebDriverAgent plays a gesture whole, so the finger lifts even when the call is abandoned.
    async touch(progress, gesture) {
      const size = await window.under(progress, await screen.size(progress));
      const { sources, ms } = touchActions(gesture, size, { holdMs: holdMsOf(settings) });
      await wda.inSession(progress, '/actions', { body: { actions: sources }, extraMs: ms });
    },
    async type(progress, text) {
      const extraMs = text.length * (100 + 1000 / (frequency ?? 60));
      await wda.inSession(progress, '/wda/keys', {
        body: { value: [text], frequency },
        extraMs,
        secret: true,
        hint: FOCUS_A_FIELD,
      });
    },
    pressButton: (progress, name) => post(progress, '/wda/pressButton', { name }),
    toggleLock: async (progress) => post(progress, (await wda.call(progress, '/wda/locked')) ? '/wda/unlock' : '/wda/lock'),
    typeKey: (progress, key) => post(progress, '/wda/element/0/keyboardInput', { keys: [key] }),
    launch: (progress, bundleId) =>
      wda.inSession(progress, '/wda/apps/launch', {
        body: { bundleId, shouldWaitForQuiescence: false },
        extraMs: LAUNCH_MS,
        hint: `Check that ${bundleId} is installed, and that its developer is trusted.`,
      }),
    terminate: (progress, bundleId) => post(progress, '/wda/apps/terminate', { bundleId }),
    activeApp: (progress) => wda.inSession(progress, '/wda/activeAppInfo'),
  };
}

function appLister({ simulator, phone }: Located, env: Env): ((progress: Progress) => Promise<App[]>) | undefined {
  if (simulator) return (progress) => simulatorApps(progress, simulator, env);
  return phone && hasGoIos(env) ? (progress) => phoneApps(progress, phone, env) : undefined;
}

/** Wakes a phone that has no passcode. */
async function wake(progress: Progress, wda: Wda, { description }: Located): Promise<void> {
  if (!(await wda.call(progress, '/wda/locked'))) return;
  await wda.call(progress, '/wda/unlock', { body: {} }).catch((error: unknown) => progress.log(messageOf(error)));
  if (await wda.call(progress, '/wda/locked')) throw new MirroirError('setup', `${description} is locked`, { hint: UNLOCK });
}

export async function connect(progress: Progress, target: IosTarget, context: DriverContext): Promise<Driver> {
  const { env } = context;
  const { alerts, stream = true } = target.options;
  const located = await locate(progress, target, context);
  const wda = new Wda(located.url, {
    capabilities: { ...(alerts && { defaultAlertAction: alerts }) },
    settings: { ...NO_IDLE_WAITS, ...LOSSLESS, ...(stream && streamSettings(located.stream)) },
  });
  const screen = new Screen(wda);
  const xc = xcTest(wda, screen, context.settings);
  const listApps = appLister(located, env);
  const apps = new IosApps(target.options.apps, listApps);
  const { stopRecordings, ...simulated } = located.simulator
    ? simulatorControls(located.simulator, apps, env)
    : { stopRecordings: undefined };
  const controls = iosControls(xc, apps);
  let firstOrientation: string | undefined;
  let closing: Promise<void> | undefined;

  const turn = (progress: Progress, orientation: string) =>
    wda
      .inSession(progress, '/orientation', { body: { orientation }, hint: 'The app in front may not allow that orientation.' })
      .finally(() => screen.forgetSize());

  async function shutDown(progress: Progress): Promise<void> {
    const attempt = (work: (progress: Progress) => Promise<unknown>) =>
      progress.within(CLEANUP_MS, 'Closing', work).catch((error: unknown) => progress.log(messageOf(error)));
    screen.close();
    if (stopRecordings) await attempt(stopRecordings);
    await attempt(async (progress) => {
      if (firstOrientation) await turn(progress, firstOrientation).catch((error: unknown) => progress.log(messageOf(error)));
      await wda.endSession(progress, stream ? DEFAULT_STREAM_SETTINGS : {});
    });
    await located.release(progress);
  }

  let streams = false;
  try {
    await wake(progress, wda, located);
    await screen.size(progress);
    const trouble = stream ? await screen.watch(progress, located.stream) : undefined;
    streams = stream && trouble === undefined;
    if (trouble)
      context.notify(`No video on port ${located.stream.port} (${trouble}). Taking screenshots instead, which is slower.`);
  } catch (error) {
    await shutDown(progress.detached());
    throw error;
  }

  return {
    platform: 'ios',
    capture: (progress, options) => screen.capture(progress, options),
    ...(streams && { nextFrame: () => screen.nextFrame() }),
    touch: xc.touch,
    type: xc.type,
    ...controls,
    ...(located.isOnCable && iosNetwork(xc, controls)),
    ...simulated,
    ...(listApps && { listApps }),
    ...(located.phone && listApps && phoneControls(located.phone, apps, env)),
    uiDump: (progress) => wda.inSession(progress, '/source', { extraMs: 30_000 }),

    async openUrl(progress, url) {
      await wda.inSession(progress, '/url', { body: { url }, hint: 'Check that an installed app opens such links.' });
    },
    async clearText(progress) {
      const { ELEMENT } = await wda.inSession<{ ELEMENT: string }>(progress, '/element/active', { hint: FOCUS_A_FIELD });
      await wda.inSession(progress, `/element/${encodeURIComponent(ELEMENT)}/clear`, {
        body: {},
        secret: true,
        hint: FOCUS_A_FIELD,
      });
    },
    async hideKeyboard(progress) {
      await wda.inSession(progress, '/wda/keyboard/dismiss', {
        body: { keyNames: HIDE_KEYBOARD.keys },
        hint: HIDE_KEYBOARD.hint,
      });
    },
    async rotate(progress, orientation) {
      firstOrientation ??= await wda.inSession<string>(progress, '/orientation');
      await turn(progress, XCTEST_ORIENTATIONS[orientation]);
    },
    close(progress) {
      closing ??= shutDown(progress.detached());
      return closing;
    },
  };
}
