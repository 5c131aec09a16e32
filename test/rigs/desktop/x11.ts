import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { chromium } from 'playwright-core';
import { expect, vi } from 'vitest';
import { findProgram } from '../../../src/core/programs.ts';
import { findBrowser } from '../../../src/drivers/web/browser.ts';
import { scratch } from '../context.ts';
import { DEMO_PHONE } from '../phone.ts';

export const eventually = (read) => expect.poll(read, { timeout: 30_000 });
const retry = (attempt) => vi.waitFor(attempt, { timeout: 60_000 });

/** For `describe.skipIf`: true where the rig's programs, or these others, are missing, but never in CI. */
export const lacksDesktop = (...others) =>
  !process.env.CI &&
  ['setpriv', 'Xvfb', 'openbox', 'xdotool', 'chromium', ...others].some((name) => !findProgram([name], process.env));

/** An Xvfb of its own on a free display, with a window manager. Give `env` to whatever should use it. */
export async function openDesktop({ size = '1400x1000', manager = true, serverArgs = [] } = {}) {
  // The server, and so its apps, end with the test process even if `close` is never reached.
  const server = spawn(
    'setpriv',
    [
      '--pdeathsig',
      'TERM',
      'Xvfb',
      '-displayfd',
      '3',
      '-screen',
      '0',
      `${size}x24`,
      '-nolisten',
      'tcp',
      '-noreset',
      ...serverArgs,
    ],
    {
      stdio: ['ignore', 'ignore', 'ignore', 'pipe'],
    },
  );
  const [number] = await once(server.stdio[3], 'data');
  const env = { DISPLAY: `:${String(number).trim()}`, WAYLAND_DISPLAY: '', XDG_SESSION_TYPE: 'x11' };
  const appEnv = {
    ...process.env,
    ...env,
    HOME: scratch(),
    DBUS_SESSION_BUS_ADDRESS: 'disabled:',
    NO_AT_BRIDGE: '1',
    LANG: 'C.UTF-8',
  };
  const children = [server];
  const browsers = [];

  const run = async (program, ...args) => (await promisify(execFile)(program, args.map(String), { env: appEnv })).stdout.trim();
  const xdotool = (...args) => run('xdotool', ...args);
  function start(program, ...args) {
    children.push(spawn(program, args, { env: appEnv, stdio: 'ignore' }));
    return children.at(-1);
  }

  /** Waits for the window whose title matches. */
  const windowNamed = async (pattern) =>
    Number.parseInt(await retry(() => xdotool('search', '--onlyvisible', '--name', pattern)), 10);

  /** Waits for the window manager to work off its events. Each change of the key map keeps it busy, and clicks wait for it. */
  async function managerIdle() {
    const count = (await xdotool('get_num_desktops')) === '2' ? '3' : '2';
    await xdotool('set_num_desktops', count);
    await retry(async () => expect(await xdotool('get_num_desktops')).toBe(count));
  }

  /** Shows a page, and nothing else, in a window. Its title stays `title`. Points are fractions of the window. */
  async function showPage({
    url = DEMO_PHONE,
    title = 'Demo Phone',
    width = 390,
    height = 844,
    left = 40,
    top = 40,
    scale = 1,
  } = {}) {
    const profile = scratch();
    mkdirSync(join(profile, 'Default'));
    const preferences = { browser: { custom_chrome_frame: false }, credentials_enable_service: false };
    writeFileSync(join(profile, 'Default', 'Preferences'), JSON.stringify(preferences));
    const browser = await chromium.launchPersistentContext(profile, {
      executablePath: await findBrowser(undefined, process.env),
      headless: false,
      viewport: null,
      env: appEnv,
      ignoreDefaultArgs: ['--enable-automation', 'about:blank'],
      args: [
        '--app=data:text/html,',
        '--test-type',
        '--disable-gpu',
        `--window-size=${width},${height}`,
        `--window-position=${left},${top}`,
        `--force-device-scale-factor=${scale}`,
      ],
    });
    browsers.push(browser);
    const page = browser.pages()[0] ?? (await browser.waitForEvent('page'));
    await page.addInitScript((fixed) => {
      addEventListener('DOMContentLoaded', () =>
        Object.defineProperty(Object.assign(document, { title: fixed }), 'title', { set() {} }),
      );
    }, title);
    await page.goto(url);
    const id = await windowNamed(`^${title}$`);
    await xdotool('windowsize', id, width * scale, height * scale);
    await retry(async () => expect(await page.evaluate(() => [innerWidth, innerHeight])).toEqual([width, height]));
    return {
      page,
      id,
      /** The xdotool words that put the pointer there. */
      moveTo: ({ x, y }) => ['mousemove', '--window', id, Math.round(x * width * scale), Math.round(y * height * scale)],
      /** The middle of a Playwright locator. */
      async placeOf(locator) {
        const box = await locator.boundingBox();
        return { x: (box.x + box.width / 2) / width, y: (box.y + box.height / 2) / height };
      },
      focus: () => xdotool('windowactivate', '--sync', id),
      close: () => browser.close(),
    };
  }

  async function close() {
    for (const browser of browsers) await browser.close();
    for (const child of children.reverse()) {
      if (child.exitCode !== null || child.signalCode) continue;
      // The server must tidy up its socket and lock.
      child.kill(child === server ? 'SIGTERM' : 'SIGKILL');
      child.kill('SIGCONT');
      await once(child, 'exit');
    }
  }

  if (manager) {
    start('openbox', '--sm-disable');
    await retry(() => xdotool('get_num_desktops'));
  }
  return { env, server, run, xdotool, start, managerIdle, windowNamed, showPage, close };
}
