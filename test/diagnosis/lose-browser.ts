import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { vi } from 'vitest';
import { findBrowser } from '../../src/drivers/web/browser.ts';
import { brokenPhone } from '../rigs/broken-phone.ts';

/** The result of a scenario whose browser is killed while a step waits. */
export async function loseBrowser() {
  const waiting = { name: 'waiting', app: 'settings', steps: ['wait_for: Never'] };
  const { cwd, start, results } = brokenPhone([waiting]);
  const [wrapper, pidFile] = [join(cwd, 'browser'), join(cwd, 'pid')];
  const browser = await findBrowser(undefined, process.env);
  writeFileSync(wrapper, `#!/bin/sh\necho $$ > '${pidFile}'\nexec '${browser}' "$@"\n`, { mode: 0o755 });
  const run = start('test', [waiting], ['--json', 'run.json', '--verbose', '--timeout', '90'], { MIRROIR_BROWSER: wrapper });
  await vi.waitUntil(() => run.output.stderr.includes('is not on the screen'), { timeout: 80_000 });
  process.kill(Number(readFileSync(pidFile, 'utf8')), 'SIGKILL');
  return { ...(await run), scenario: results()[0] };
}
