import { spawn } from 'node:child_process';

const OPENERS: Partial<Record<NodeJS.Platform, string[]>> = {
  darwin: ['open'],
  win32: ['rundll32', 'url.dll,FileProtocolHandler'],
};

/** Shows the address in the user's browser, which `BROWSER` may name. The address is printed too, so a failure is only told. */
export function openInBrowser(url: string, env: NodeJS.ProcessEnv, notify: (message: string) => void): void {
  const [program = 'xdg-open', ...args] = env.BROWSER ? [env.BROWSER] : (OPENERS[process.platform] ?? []);
  const failed = () => notify('No browser could be started. Open that address in one.');
  spawn(program, [...args, url], { env, stdio: 'ignore', detached: true })
    .once('error', failed)
    .once('exit', (code) => code && failed())
    .unref();
}
