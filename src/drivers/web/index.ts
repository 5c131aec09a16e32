import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Type } from '@sinclair/typebox';
import { defineDriver } from '../../core/driver.ts';
import { MirroirError, messageOf } from '../../core/errors.ts';
import { loadSharp } from '../../core/picture.ts';
import { findBrowser, INSTALL_BROWSER } from './browser.ts';
import { webDriver } from './driver.ts';
import { DISABLED_FEATURES } from './features.ts';

const LAUNCH_TIMEOUT_MS = 60_000;
/** Playwright needs this thread for so long to spawn the browser. */
const SPAWN_MS = 30;

/** A URL, a file (with its query or fragment), or a host such as `localhost:3000`. */
function startUrl(address: string | undefined, cwd: string): string {
  const hint = 'Use --device web:https://example.com or web:path/to/page.html.';
  if (!address) throw new MirroirError('bad_input', 'The web device needs a URL or a file', { hint });
  if (/^(https?|file):\/\/|^(about|data):/i.test(address)) return address;
  if (existsSync(resolve(cwd, address))) return pathToFileURL(resolve(cwd, address)).href;
  const [, path = '', rest = ''] = /^([^?#]*)(.*)$/s.exec(address) ?? [];
  if (path && existsSync(resolve(cwd, path))) return pathToFileURL(resolve(cwd, path)).href + rest;
  if (/^(localhost|[\w.-]+:\d+)([:/]|$)/.test(address)) return `http://${address}`;
  throw new MirroirError('bad_input', `${address} is neither a URL nor a file`, { hint });
}

const Side = (description: string) => Type.Optional(Type.Integer({ minimum: 100, maximum: 4096, description }));

export default defineDriver({
  summary: 'A touch page in the Chrome, Chromium or Edge on this computer',
  options: Type.Object({
    url: Type.Optional(Type.String({ description: 'The URL or file that each scenario starts on.' })),
    width: Side('The viewport width in CSS pixels (390).'),
    height: Side('The viewport height in CSS pixels (844).'),
    scale: Type.Optional(
      Type.Number({ minimum: 1, maximum: 4, description: 'The pixel ratio (1). Higher reads tiny text better, and is slower.' }),
    ),
  }),
  capabilities: [
    'nextFrame',
    'reset',
    'home',
    'back',
    'hideKeyboard',
    'clearText',
    'launch',
    'resetApp',
    'clearState',
    'grantPermission',
    'openUrl',
    'setNetwork',
    'rotate',
    'currentApp',
    'deviceLog',
    'observe',
  ],

  async connect(progress, { address, options }, { settings, env, cwd, addSecret }) {
    const { width = 390, height = 844, scale = 1 } = options;
    const url = startUrl(address ?? options.url, cwd);
    addSecret(URL.parse(url)?.password ?? '');
    const executablePath = await findBrowser(settings.browser, env);
    if (!executablePath)
      throw new MirroirError('setup', `Found no browser${settings.browser ? ` at ${settings.browser}` : ''}`, {
        hint: INSTALL_BROWSER,
      });
    const { chromium } = await import('playwright-core');
    const launching = chromium.launch({
      executablePath,
      headless: !settings.headed,
      args: [
        `--force-device-scale-factor=${scale}`,
        `--window-size=${width},${height + 140}`,
        `--disable-features=${DISABLED_FEATURES.join(',')}`,
      ],
      timeout: LAUNCH_TIMEOUT_MS,
      // The CLI handles signals, so that reports are written before the browser goes.
      handleSIGINT: false,
      handleSIGTERM: false,
      handleSIGHUP: false,
    });
    try {
      // The decoder loads while the browser starts.
      const [browser] = await progress.race(Promise.all([launching, progress.sleep(SPAWN_MS).then(loadSharp)]));
      return await progress.race(webDriver(browser, { url, viewport: { width, height }, scale, settings }));
    } catch (cause) {
      await launching.then((browser) => browser.close()).catch(() => {});
      progress.signal.throwIfAborted();
      throw new MirroirError('setup', `Cannot start ${executablePath}: ${messageOf(cause).split('\n').slice(0, 4).join(' ')}`, {
        cause,
        hint: settings.headed ? 'A headed browser needs a display. Leave out --headed, or use xvfb-run.' : INSTALL_BROWSER,
      });
    }
  },

  checks: [
    {
      id: 'browser',
      async run(_progress, { settings, env, targets }) {
        const found = await findBrowser(settings.browser, env);
        if (found) return { status: 'pass', message: found };
        const needed = settings.browser !== undefined || targets.length > 0;
        return { status: needed ? 'fail' : 'warn', message: 'No browser for web: devices and the demo', hint: INSTALL_BROWSER };
      },
    },
  ],
});
