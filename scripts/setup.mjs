// Gets a fresh clone ready: the dependencies, the build and a browser. `npm test` and `npm run demo` start with it.
import { spawnSync } from 'node:child_process';
import { statSync } from 'node:fs';

const APT_PACKAGES = ['chromium', 'fonts-inter', 'fonts-roboto-unhinted'];

/** npm and npx are batch files on Windows, which only a shell can run. */
const run = (program, ...args) =>
  spawnSync(program, args, { stdio: 'inherit', shell: process.platform === 'win32' }).status === 0;
const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

function stop(message) {
  console.error(message);
  process.exit(3);
}

// Installing builds too, through the `prepare` script.
const installed = changedAt('node_modules/.package-lock.json') >= changedAt('package-lock.json');
if (!(installed ? run('npm', 'run', '--silent', 'build') : run('npm', 'ci'))) stop('The install or the build failed; see above.');

const { findBrowser, INSTALL_BROWSER } = await import('../dist/drivers/web/browser.js');
const hasBrowser = () => findBrowser(process.env.MIRROIR_BROWSER, process.env);

if (!(await hasBrowser())) {
  const apt = process.getuid?.() === 0 ? ['apt-get'] : ['sudo', '-n', 'apt-get'];
  if (process.platform === 'linux' && run(...apt, 'update', '-qq')) run(...apt, 'install', '-y', '-qq', ...APT_PACKAGES);
  if (!(await hasBrowser())) run('npx', 'playwright-core', 'install', '--no-shell', 'chromium');
  if (!(await hasBrowser())) stop(`No browser could be installed. ${INSTALL_BROWSER}`);
}
