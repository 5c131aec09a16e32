import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { packageFile } from '../../../src/core/package-files.ts';
import { findProgram } from '../../../src/core/programs.ts';

const HOME = packageFile('test/rigs/appium');
const APPIUM = `${HOME}/node_modules/appium/index.js`;
export const CHROMEDRIVER = findProgram(['chromedriver'], process.env);
const CHROMIUM = findProgram(['chromium', 'chromium-browser', 'google-chrome'], process.env);

/** `.ci/setup/appium.sh` installs it. */
export const lacksAppium = !process.env.CI && !(existsSync(APPIUM) && CHROMEDRIVER && CHROMIUM);

export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** Chromium as a 390x844 phone. */
export const PHONE_BROWSER = {
  browserName: 'chrome',
  'goog:chromeOptions': {
    binary: CHROMIUM,
    args: [
      '--headless=new',
      '--disable-gpu',
      '--disable-background-networking',
      '--disable-component-update',
      '--hide-scrollbars',
      ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
    ],
    mobileEmulation: { deviceMetrics: { width: 390, height: 844, pixelRatio: 2, touch: true } },
  },
};

/** Runs a WebDriver server in a process group of its own, until it says that it is ready. */
export async function startServer(url, [program, ...args], { env = {}, login = undefined }) {
  const child = spawn(program, args, { env: { ...process.env, ...env }, detached: true });
  let log = '';
  for (const stream of [child.stdout, child.stderr]) {
    stream.on('data', (more) => {
      log += more;
    });
  }
  const headers = login && { Authorization: `Basic ${btoa(login)}` };
  const ask = async (path) => (await (await fetch(`${url}${path}`, { headers })).json()).value;
  while (!(await ask('/status').catch(() => undefined))?.ready) {
    if (child.exitCode !== null) throw new Error(`${program} did not start:\n${log}`);
    await sleep(100);
  }
  return { url, ask, close: () => process.kill(-child.pid, 'SIGKILL') };
}

/** A real Appium 3 server that drives this computer's Chromium, and downloads nothing. */
export async function startAppium() {
  const port = await freePort();
  const args = ['--address', '127.0.0.1', '--port', `${port}`, '--log-level', 'warn', '--allow-insecure', '*:session_discovery'];
  const server = await startServer(`http://127.0.0.1:${port}`, [process.execPath, APPIUM, ...args], {
    env: { APPIUM_HOME: HOME },
  });
  return {
    ...server,
    sessions: () => server.ask('/appium/sessions'),
    capabilities: async () => ({
      ...PHONE_BROWSER,
      platformName: { darwin: 'mac', win32: 'windows' }[process.platform] ?? 'linux',
      'appium:automationName': 'Chromium',
      'appium:executable': CHROMEDRIVER,
      'appium:autodownloadEnabled': false,
      'appium:chromedriverPort': await freePort(),
    }),
  };
}
