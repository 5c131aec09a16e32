// The cost of a step on the WebDriverAgent stand-in, whose stream lags by 80 ms and whose screenshots take 200 ms.
import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { runnerImport } from 'vite';
import { packageFile } from '../../dist/core/package-files.js';

const GOAL_MS = 500;
const STEPS = [
  'launch: Settings',
  'tap: General',
  'tap: About',
  'assert_visible: Model Name',
  'launch: dev.mirroir.login',
  'tap: Email',
  'type: demo@example.com',
  'tap: Password',
  'type: correct-horse-42',
  'tap: Sign In',
  'wait_for: Welcome',
  'tap: Sign Out',
  'tap: Confirm',
  'wait_for: Sign In',
  'home',
];

const { startWda } = (await runnerImport(packageFile('test/rigs/wda/server.ts'))).module;
const wda = await startWda({ screenshotMs: 200 });
const cwd = mkdtempSync(join(tmpdir(), 'mirroir-bench-'));
const targets = { mjpeg: { type: 'ios', address: wda.url }, screenshots: { type: 'ios', address: wda.url, stream: false } };
mkdirSync(join(cwd, '.mirroir-mcp'));
writeFileSync(join(cwd, '.mirroir-mcp/targets.json'), JSON.stringify({ targets }));
writeFileSync(join(cwd, 'flow.yaml'), `name: Bench\nsteps:\n${STEPS.map((step) => `  - ${step}\n`).join('')}`);

const mirroir = (...args) =>
  promisify(execFile)(process.execPath, [packageFile('dist/cli/main.js'), ...args], { cwd, env: { HOME: cwd, PATH: cwd } });

/** The middle one of `runs` runs. */
async function measure(device, runs, ...flags) {
  const screenshots = () => wda.bodiesOf('GET /screenshot').length;
  const before = screenshots();
  await mirroir('test', 'flow.yaml', '--device', device, '--repeat-each', `${runs}`, '--json', 'report.json', ...flags);
  const { scenarios } = JSON.parse(readFileSync(join(cwd, 'report.json'), 'utf8'));
  const { mode, durationMs } = scenarios.toSorted((a, b) => a.durationMs - b.durationMs)[Math.floor(runs / 2)];
  return {
    frames: device,
    mode,
    'ms a step': Math.round(durationMs / STEPS.length),
    'OCR calls': Math.max(...scenarios.map(({ ocrCalls }) => ocrCalls)),
    screenshots: Math.round((screenshots() - before) / runs),
  };
}

try {
  await mirroir('compile', 'flow.yaml', '--device', 'mjpeg');
  const compiled = await measure('mjpeg', 3);
  console.table([compiled, await measure('screenshots', 1), await measure('mjpeg', 1, '--no-compiled')]);
  if (compiled['ms a step'] > GOAL_MS || compiled['OCR calls'] > 0) {
    console.error(`Missed: compiled replay over MJPEG must take at most ${GOAL_MS} ms a step, with no OCR call.`);
    process.exitCode = 1;
  }
} finally {
  await wda.close();
  rmSync(cwd, { recursive: true, force: true });
}
