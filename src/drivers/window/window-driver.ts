import os from 'node:os';
import type { Driver, DriverContext } from '../../core/driver.ts';
import type { Gesture } from '../../core/gestures.ts';
import type { KeyPress } from '../../core/keys.ts';
import type { Progress } from '../../core/progress.ts';
import { launchThroughSpotlight } from '../shared/spotlight.ts';
import type { Chord } from './desktop.ts';
import { chordForKey, keysForText } from './keyboard.ts';
import { observeWindow } from './observe.ts';
import { playWithButton, playWithWheel } from './pointer.ts';
import type { Surface } from './surface.ts';

export const SHORTCUTS = ['home', 'back', 'appSwitcher', 'spotlight', 'shake'] as const;

/** How a kind of window takes input. */
export interface Manners {
  /** The gestures that go as wheel events. */
  wheelFor: readonly Gesture['kind'][];
  wheelScale: number;
  /** The window's shortcuts for the phone's buttons. */
  keys: Partial<Record<(typeof SHORTCUTS)[number], KeyPress>>;
  /** Set for a mirrored phone, which reads key codes with its own layout. */
  phone?: {
    layout: string;
    /** Throws unless the window shows the phone. */
    requireLive(progress: Progress): Promise<void>;
  };
}

const CLICK_HOLD_US = 50_000;
const KEYSTROKE_DELAY_US = 15_000;
const DEAD_KEY_MS = 30;

export function windowDriver(surface: Surface, { settings, env }: DriverContext, manners: Manners) {
  const { host, id } = surface;
  const { keys, phone, wheelScale } = manners;
  const holdMs = (settings.clickHoldUs ?? CLICK_HOLD_US) / 1000;
  const keystrokeMs = (settings.keystrokeDelayUs ?? KEYSTROKE_DELAY_US) / 1000;
  const layout = (progress: Progress) => host.call(progress, 'layout', phone?.layout);
  const press = (progress: Progress, key: Chord | string) =>
    surface.deliver(progress, async () => {
      await phone?.requireLive(progress);
      return host.call(progress, 'press', id, key);
    });
  /** The window's own shortcuts follow the desktop's layout, even where other keys go on to a phone. */
  const pressShortcut = async (progress: Progress, key: KeyPress) =>
    press(progress, chordForKey(await host.call(progress, 'layout', undefined), key));

  const driver: Driver = {
    platform: 'desktop',
    capture: (progress) => surface.capture(progress),
    touch: (progress, gesture) =>
      'from' in gesture && manners.wheelFor.includes(gesture.kind)
        ? playWithWheel(progress, surface, gesture, wheelScale)
        : playWithButton(progress, surface, gesture, holdMs),
    key: async (progress, key) => press(progress, chordForKey(await layout(progress), key)),
    async type(progress, text) {
      const characters = keysForText(await layout(progress), text, Boolean(phone));
      const keyless = characters.flat().filter((key) => typeof key === 'string');
      for (const character of characters) {
        for (const [index, key] of character.entries()) {
          if (typeof key === 'string') {
            await host.call(progress, 'lendKeys', [...new Set(keyless)]);
            keyless.shift();
          }
          await press(progress, key);
          await progress.sleep(index < character.length - 1 ? DEAD_KEY_MS : keystrokeMs);
        }
      }
    },
    async clearText(progress) {
      await driver.key(progress, { key: 'a', modifiers: [os.platform() === 'darwin' ? 'command' : 'control'] });
      await driver.key(progress, { key: 'backspace', modifiers: [] });
    },
    observe: observeWindow(env, id, { layout: phone?.layout, wheelScale, onlyWhileBare: Boolean(phone) }, keys),
    close: (progress) => host.close(progress),
  };
  for (const name of SHORTCUTS) {
    const key = keys[name];
    if (key) driver[name] = (progress) => pressShortcut(progress, key);
  }
  const { spotlight } = keys;
  if (spotlight) {
    driver.launch = (_, app, hands) =>
      launchThroughSpotlight(hands, { ...driver, openSpotlight: (progress) => pressShortcut(progress, spotlight) }, app);
  }
  return { driver, pressShortcut };
}
