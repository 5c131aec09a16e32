import os from 'node:os';
import { Type } from '@sinclair/typebox';
import { type Driver, defineDriver } from '../../core/driver.ts';
import type { Gesture } from '../../core/gestures.ts';
import { parseKeyPress } from '../../core/keys.ts';
import type { Progress } from '../../core/progress.ts';
import { iphoneScreens } from '../shared/iphone-screens.ts';
import { NOT_A_MAC, permissionCheck, verdict } from '../window/checks.ts';
import { withHost } from '../window/host-process.ts';
import { selectorOptions } from '../window/options.ts';
import { requirePermissions } from '../window/permissions.ts';
import { Surface } from '../window/surface.ts';
import { windowDriver } from '../window/window-driver.ts';
import { BLOCKED, choosePhone, findPhone, requireLive, resume, stateOf, systemProblem } from './session.ts';

/** A slower drag neither flings a list nor turns a page. */
const FLICK_MS = 100;

const asFlick = (gesture: Gesture): Gesture =>
  gesture.kind === 'swipe' ? { ...gesture, ms: Math.min(gesture.ms, FLICK_MS) } : gesture;

function requireSystem(): void {
  const problem = systemProblem();
  if (problem) throw problem;
}

export default defineDriver({
  summary: "An iPhone through a Mac's iPhone Mirroring, with nothing installed on it",
  options: Type.Object({
    ...selectorOptions,
    layout: Type.Optional(
      Type.String({
        minLength: 1,
        description: "The phone's hardware keyboard layout by its macOS name, such as Canadian-CSA. US by default.",
      }),
    ),
    wheel_scale: Type.Optional(
      Type.Number({
        exclusiveMinimum: 0,
        maximum: 20,
        description: 'Wheel pixels for each point that a list should move. 3 by default.',
      }),
    ),
  }),
  capabilities: [
    'home',
    'appSwitcher',
    'spotlight',
    'shake',
    'clearText',
    'launch',
    'openUrl',
    'resetApp',
    'setNetwork',
    'observe',
  ],
  // A Mac mirrors one phone at a time.
  identify: async () => 'iPhone Mirroring',

  async connect(progress, { options }, context): Promise<Driver> {
    requireSystem();
    const surface = await Surface.open(progress, context, (windows) => choosePhone(windows, options));
    const { host, id } = surface;
    const keys = {
      home: parseKeyPress('cmd+1'),
      appSwitcher: parseKeyPress('cmd+2'),
      spotlight: parseKeyPress('cmd+3'),
      shake: parseKeyPress('ctrl+cmd+z'),
    };
    const phone = {
      layout: options.layout ?? (context.env.IPHONE_KEYBOARD_LAYOUT || 'US'),
      requireLive: async (progress: Progress) => requireLive(await stateOf(progress, host, id)),
    };
    const { driver: window, pressShortcut } = windowDriver(surface, context, {
      keys,
      phone,
      wheelFor: ['scroll'],
      wheelScale: options.wheel_scale ?? 3,
    });
    try {
      // A misspelt layout should stop the run before its first gesture.
      await host.call(progress, 'layout', phone.layout);
    } catch (error) {
      await window.close(progress);
      throw error;
    }

    const whenLive =
      <Args extends unknown[], Result>(act: (progress: Progress, ...args: Args) => Promise<Result>) =>
      async (progress: Progress, ...args: Args) => {
        await resume(progress, host, id);
        return act(progress, ...args);
      };
    const shortcut = (name: keyof typeof keys) => whenLive((progress) => pressShortcut(progress, keys[name]));
    const input = {
      touch: whenLive((progress, gesture: Gesture) => window.touch(progress, asFlick(gesture))),
      key: whenLive(window.key),
      type: whenLive(window.type),
      home: shortcut('home'),
      appSwitcher: shortcut('appSwitcher'),
    };
    return {
      ...window,
      ...input,
      ...iphoneScreens({ ...input, openSpotlight: shortcut('spotlight') }),
      platform: 'ios',
      // A picture of the paused screen would pass for proof that some text is gone.
      capture: whenLive(window.capture),
      spotlight: shortcut('spotlight'),
      shake: shortcut('shake'),
    };
  },

  async discover(progress, { env }) {
    if (systemProblem()) return [];
    return withHost(progress, env, async (host) => {
      const window = findPhone(await host.call(progress, 'windows'));
      if (!window) return [];
      const listing = { device: 'mirroring', description: 'iPhone Mirroring' };
      const granted = await host.call(progress, 'permissions');
      if (!granted?.accessibility || !granted.screenRecording)
        return [{ ...listing, problem: { state: 'not permitted', hint: 'Run mirroir doctor to see what macOS must allow.' } }];
      const state = await stateOf(progress, host, window.id);
      return [state === 'live' || state === 'paused' ? listing : { ...listing, problem: { state, hint: BLOCKED[state] } }];
    });
  },

  checks: [
    {
      id: 'macos',
      run: async (_, context) =>
        os.platform() !== 'darwin' && context.targets.length === 0
          ? NOT_A_MAC
          : verdict(context, async () => {
              requireSystem();
              return 'macOS 15 or later';
            }),
    },
    permissionCheck('accessibility', 'accessibility'),
    permissionCheck('screen-recording', 'screenRecording'),
    {
      id: 'mirroring',
      run: async (progress, context) =>
        systemProblem()
          ? { status: 'skip', message: 'This computer has no iPhone Mirroring' }
          : verdict(context, () =>
              withHost(progress, context.env, async (host) => {
                await requirePermissions(progress, host);
                const { id } = choosePhone(await host.call(progress, 'windows'), context.targets[0]?.options);
                requireLive(await stateOf(progress, host, id));
                return 'iPhone Mirroring shows the phone';
              }),
            ),
    },
  ],
});
