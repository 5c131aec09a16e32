import type { App } from '../../core/driver.ts';
import { MirroirError } from '../../core/errors.ts';
import type { Size } from '../../core/geometry.ts';
import type { Modifier } from '../../core/keys.ts';
import type { Progress } from '../../core/progress.ts';
import { type Actions, assertTypable, holdMsOf, keyActions, touchActions } from '../shared/w3c-actions.ts';
import type { Dialect } from './dialect.ts';

const KEYS: Record<string, string> = {
  return: '\uE006',
  tab: '\uE004',
  space: ' ',
  backspace: '\uE003',
  forward_delete: '\uE017',
  escape: '\uE00C',
  left: '\uE012',
  up: '\uE013',
  right: '\uE014',
  down: '\uE015',
};
const MODIFIERS: Record<Modifier, string> = { shift: '\uE008', control: '\uE009', option: '\uE00A', command: '\uE03D' };
const TYPED_KEYS: Record<string, string | undefined> = { '\n': KEYS.return, '\t': KEYS.tab };

const STEP_MS = 25;
const VIEWPORT = 'return { width: innerWidth, height: innerHeight }';
const CLEAR_STORAGE = 'try { localStorage.clear(); sessionStorage.clear(); } catch {}';

/** A browser on a computer, best with mobile emulation. Its start page plays the home screen. */
export const desktopBrowser: Dialect = async (progress, { session, target, context }) => {
  const { call } = session;
  const { url: start, apps = {} } = target.options;
  const gapMs = (context.settings.keystrokeDelayUs ?? 0) / 1000;
  const open = (progress: Progress, url: string) =>
    call(progress, 'Opening the page', (browser) => browser.navigateTo(url), {
      hint: "Check that the browser's computer can reach it.",
    });
  const script = <T>(progress: Progress, source: string): Promise<T> =>
    call(progress, 'A script', (browser) => browser.executeScript(source, []));

  /** The server plays actions to their end, so finger and keys come up even when the call is abandoned. */
  const perform = (progress: Progress, actions: Actions, secret = false) => session.perform(progress, actions, { secret });

  if (start) await open(progress, start);
  return {
    platform: 'web',
    // Each page has a scale of its own, so the viewport is measured every time.
    async touch(progress, gesture) {
      const size = await script<Size>(progress, VIEWPORT);
      await perform(progress, touchActions(gesture, size, { holdMs: holdMsOf(context.settings), stepMs: STEP_MS }));
    },
    async type(progress, text) {
      assertTypable(text);
      const keys = [...text].map((character) => TYPED_KEYS[character] ?? character);
      await perform(progress, keyActions(keys, { gapMs }), true);
    },
    async key(progress, { key, modifiers }) {
      const code = key.length === 1 ? key : KEYS[key];
      if (!code) throw new MirroirError('unsupported', `A browser has no ${key} key`, { hint: 'Run this scenario on a phone.' });
      await perform(progress, keyActions([code], { held: modifiers.map((name) => MODIFIERS[name]) }));
    },
    openUrl: (progress, url) => open(progress, URL.canParse(url, start) ? new URL(url, start).href : url),
    // A browser on a computer raises no soft keyboard.
    hideKeyboard: async () => {},
    back: (progress) => call(progress, 'Going back', (browser) => browser.back()),

    async launch(progress, app, hands) {
      const url = Object.entries(apps).find(([name]) => name.toLowerCase() === app.toLowerCase())?.[1] ?? app;
      if (/^(?:https?|file):\/\//.test(url)) return open(progress, url);
      if (!start) {
        throw new MirroirError('step_failed', `A browser has no app named "${app}"`, {
          hint: 'Launch a URL, or give the target "apps" or a start "url" in targets.json.',
        });
      }
      await hands.act((progress) => open(progress, start));
      return hands.tap(app);
    },

    currentApp: (progress) => script<App>(progress, 'return { id: location.href, name: document.title }'),

    ...(start && {
      home: (progress) => open(progress, start),
      resetApp: (progress) => open(progress, start),
      /** WebDriver clears only the open page's site, so both the last site and the first are cleared. */
      async reset(progress) {
        for (let site = 0; site < 2; site++) {
          await script(progress, CLEAR_STORAGE);
          await call(progress, 'Deleting cookies', (browser) => browser.deleteAllCookies());
          await open(progress, start);
        }
      },
    }),
  };
};
