import type { Browser } from 'playwright-core';
import type { Driver } from '../../core/driver.ts';
import { MirroirError, messageOf } from '../../core/errors.ts';
import { type Size, toPixels } from '../../core/geometry.ts';
import { strokesOf } from '../../core/gestures.ts';
import { isNamedKey, type Modifier, type NamedKey } from '../../core/keys.ts';
import type { Progress } from '../../core/progress.ts';
import type { Settings } from '../../core/settings.ts';
import { observe } from './observe.ts';
import { Tab } from './tab.ts';
import { playStrokes, quickTap } from './touch.ts';

/** Playwright's names. Command is the key that makes shortcuts on this computer. */
const KEYS: Record<NamedKey | Modifier, string | undefined> = {
  return: 'Enter',
  tab: 'Tab',
  space: 'Space',
  backspace: 'Backspace',
  forward_delete: 'Delete',
  escape: 'Escape',
  up: 'ArrowUp',
  down: 'ArrowDown',
  left: 'ArrowLeft',
  right: 'ArrowRight',
  volume_up: 'AudioVolumeUp',
  volume_down: 'AudioVolumeDown',
  power: undefined,
  command: 'ControlOrMeta',
  control: 'Control',
  option: 'Alt',
  shift: 'Shift',
};

interface WebOptions {
  url: string;
  viewport: Size;
  scale: number;
  settings: Settings;
}

/** The driver over a running browser. It sees pixels only: nothing here reads the DOM. */
export async function webDriver(browser: Browser, { url, viewport, scale, settings }: WebOptions): Promise<Driver> {
  let tab = await Tab.open(browser, viewport, scale);
  // The start page loads on first use, so that a scenario sees it from its first moment.
  let state: 'empty' | 'untouched' | 'used' = 'empty';
  /** A watcher's capture may overlap a step's call, and a second navigation would fail the first. */
  let loading: Promise<void> | undefined;

  /** Runs a browser call, and turns Playwright's errors into ours. */
  async function call<T>(progress: Progress, work: () => Promise<T>): Promise<T> {
    try {
      while (state === 'empty') {
        const loaded = tab;
        loading ??= loaded
          .goto(progress.detached(), url)
          .then(() => {
            if (tab === loaded) state = 'untouched';
          })
          .finally(() => {
            loading = undefined;
          });
        await progress.race(loading);
      }
      return await progress.race(work());
    } catch (cause) {
      if (!browser.isConnected()) throw new MirroirError('device_lost', 'The browser has closed', { cause });
      if (cause instanceof MirroirError) throw cause;
      throw new MirroirError(
        tab.crash ? 'app_crashed' : 'device_error',
        tab.crash ?? `The browser failed: ${messageOf(cause).split('\n')[0]}`,
        { cause },
      );
    }
  }

  const input = (progress: Progress, work: () => Promise<unknown>) =>
    call(progress, async () => {
      state = 'used';
      await work();
    });

  async function home(progress: Progress): Promise<void> {
    if (state === 'used') state = 'empty';
    await call(progress, async () => {});
  }

  async function startAfresh(progress: Progress, size: Size): Promise<void> {
    if (state !== 'empty') {
      const old = tab;
      tab = await call(progress, () => Tab.open(browser, size, scale));
      state = 'empty';
      old.page
        .context()
        .close()
        .catch(() => {});
    }
    await home(progress);
  }

  const openUrl = (progress: Progress, address: string) => input(progress, () => tab.goto(progress, new URL(address, url).href));

  return {
    platform: 'web',
    capture: (progress, options) => call(progress, () => tab.capture(progress, options?.fresh ?? false)),
    nextFrame: () => tab.frames.next(),
    touch: (progress, gesture) =>
      input(progress, async () => {
        const [size, holdMs] = [await tab.cssViewport(), (settings.clickHoldUs ?? 0) / 1000];
        if (gesture.kind === 'tap' && !holdMs) await quickTap(progress, tab.cdp, toPixels(gesture.at, size));
        else await playStrokes(progress, tab.cdp, size, strokesOf(gesture, holdMs));
      }),

    async key(progress, { key, modifiers }) {
      const name = isNamedKey(key) ? KEYS[key] : key;
      if (!name) throw new MirroirError('unsupported', `A browser has no ${key} key`);
      await input(progress, () => tab.page.keyboard.press([...modifiers.map((modifier) => KEYS[modifier]), name].join('+')));
    },

    type: (progress, text) =>
      input(progress, async () => {
        for (const character of text) {
          progress.signal.throwIfAborted();
          await tab.page.keyboard.type(character, { delay: (settings.keystrokeDelayUs ?? 0) / 1000 });
        }
      }),

    clearText: (progress) =>
      input(progress, async () => {
        await tab.page.keyboard.press('ControlOrMeta+a');
        await tab.page.keyboard.press('Backspace');
      }),

    // A browser on a computer raises no soft keyboard, so it is hidden already.
    hideKeyboard: async () => {},

    reset: (progress) => startAfresh(progress, viewport),
    clearState: (progress) => startAfresh(progress, tab.viewport),
    home,
    resetApp: home,
    openUrl,
    back: (progress) => input(progress, () => tab.page.goBack({ waitUntil: 'commit' })),

    /** The start page stands for the home screen, and an app is a label on it. */
    async launch(progress, app, hands) {
      if (/^(https?|file):\/\//i.test(app)) return openUrl(progress, app);
      if (state === 'used') await hands.act(home);
      await hands.tap(app);
    },

    grantPermission: (progress, _app, permission) => input(progress, () => tab.page.context().grantPermissions([permission])),
    setNetwork: (progress, mode) =>
      input(progress, () => tab.page.context().setOffline(mode === 'airplane_on' || /^(wifi|cellular)_off$/.test(mode))),

    rotate(progress, orientation) {
      const [short, long] = [Math.min(viewport.width, viewport.height), Math.max(viewport.width, viewport.height)];
      return input(progress, async () => {
        await tab.resize(orientation.startsWith('landscape') ? { width: long, height: short } : { width: short, height: long });
        await tab.capture(progress, true);
      });
    },

    async currentApp(progress) {
      const { currentIndex, entries } = await call(progress, () => tab.cdp.send('Page.getNavigationHistory'));
      const entry = entries[currentIndex];
      return entry && { id: entry.url, name: entry.title };
    },

    observe: (progress, onInput, onEnd) =>
      call(progress, () => {
        state = 'used';
        return observe(progress, tab, onInput, onEnd);
      }),
    deviceLog: async () => ({ text: tab.log.join('\n'), crash: tab.crash }),
    close: (progress) => progress.race(browser.close()),
  };
}
