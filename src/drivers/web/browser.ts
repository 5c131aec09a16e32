import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { findProgram } from '../../core/programs.ts';

type Env = Record<string, string | undefined>;

const ON_PATH = [
  'chromium',
  'chromium-browser',
  'google-chrome',
  'google-chrome-stable',
  'microsoft-edge',
  'microsoft-edge-stable',
];
const ON_MACOS = ['Google Chrome', 'Chromium', 'Microsoft Edge'].map(
  (name) => `/Applications/${name}.app/Contents/MacOS/${name}`,
);
const ON_WINDOWS = ['Google/Chrome/Application/chrome.exe', 'Microsoft/Edge/Application/msedge.exe'];

export const INSTALL_BROWSER =
  'Install Chrome, Chromium or Edge (Debian: apt-get install chromium; anywhere: npx playwright-core install chromium), or set "browser" in settings.json.';

/** The browser that the settings name, else the one on this computer, else the one that Playwright's installer fetched. */
export async function findBrowser(named: string | undefined, env: Env): Promise<string | undefined> {
  if (named) return findProgram([named], env);
  const roots = [env.PROGRAMFILES, env['PROGRAMFILES(X86)'], env.LOCALAPPDATA].filter((root) => root !== undefined);
  const found = findProgram(
    [...ON_PATH, ...ON_MACOS, ...roots.flatMap((root) => ON_WINDOWS.map((path) => join(root, path)))],
    env,
  );
  if (found) return found;
  const fetched = (await import('playwright-core')).chromium.executablePath();
  return existsSync(fetched) ? fetched : undefined;
}
