// Compiled replay on the simulated phone with a real phone's delays, beside a loop that spawns adb.
import { execFile } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { createServer } from 'vite';
import { packageFile } from '../../dist/core/package-files.js';
import { Progress } from '../../dist/core/progress.js';
import android from '../../dist/drivers/android/index.js';

const GOAL_MS = 220;
const RUNS = 3;
const FLOW = `name: Bench
steps:
  - launch: Settings
  - tap: General
  - tap: About
  - assert_visible: Model Name
  - launch: Login
  - tap: Email
  - type: demo@example.com
  - tap: Password
  - type: correct-horse-42
  - tap: Sign In
  - wait_for: Welcome
  - tap: Sign Out
  - tap: Confirm
  - wait_for: Sign In
  - home
`;

// The rig is TypeScript, which Node 20 cannot load by itself.
const vite = await createServer({
  root: packageFile('.'),
  configFile: false,
  server: { middlewareMode: true, ws: false, watch: null },
  optimizeDeps: { noDiscovery: true },
});
const { openAndroid, REAL_PHONE } = await vite.ssrLoadModule('/test/rigs/android/index.ts');
const rig = await openAndroid(REAL_PHONE);
const folder = mkdtempSync(join(tmpdir(), 'mirroir-bench-'));
const env = { ...process.env, ...rig.env, HOME: folder };
const run = (program, ...args) =>
  promisify(execFile)(program, args, { cwd: folder, env, maxBuffer: 64 << 20, encoding: 'buffer' });
const mirroir = (...args) => run(process.execPath, packageFile('dist/cli/main.js'), ...args, '--device', rig.device);
const adb = (...args) => run(rig.env.ADB_PATH, '-s', rig.serial, ...args);

async function median(measure, key = (value) => value) {
  const values = [];
  for (let i = 0; i < RUNS; i++) values.push(await measure());
  return values.sort((a, b) => key(a) - key(b))[RUNS >> 1];
}

const timed = (work) =>
  median(async () => {
    const start = performance.now();
    await work();
    return performance.now() - start;
  });

async function singleCalls() {
  const progress = new Progress();
  const driver = await android.connect(progress, { address: rig.serial, options: {} }, { env, settings: {} });
  const times = {
    'whole frame': await timed(() => driver.capture(progress)),
    'the rows of one guard': await timed(() => driver.capture(progress, { rows: [{ top: 900, bottom: 990 }] })),
    tap: await timed(() => driver.touch(progress, { kind: 'tap', at: { x: 0.5, y: 0.01 } })),
  };
  await driver.close(progress);
  return times;
}

/** The app's own time is the time during which it was animating. */
function noteAnimations() {
  const { animate } = Element.prototype;
  let until = 0;
  Element.prototype.animate = function (frames, options) {
    const end = performance.now() + options.duration;
    globalThis.animatedMs += Math.max(0, end - Math.max(until, performance.now()));
    until = Math.max(until, end);
    return animate.call(this, frames, options);
  };
}

async function replay() {
  await rig.glass.page.evaluate('animatedMs = 0');
  rig.calls.length = 0;
  await mirroir('test', 'flow.yaml', '--json', 'report.json');
  const [{ mode, ocrCalls, steps }] = JSON.parse(readFileSync(join(folder, 'report.json'))).scenarios;
  if (mode !== 'compiled' || ocrCalls > 0) throw new Error(`The replay was ${mode}, with ${ocrCalls} OCR calls`);
  const total = steps.reduce((sum, { durationMs }) => sum + durationMs, 0);
  const captures = rig.calls.filter(([name]) => name === 'screencap').length;
  const own = await rig.glass.page.evaluate('animatedMs');
  return { all: total / steps.length, beyond: (total - own) / steps.length, captures: captures / steps.length };
}

try {
  const calls = await singleCalls();
  const spawning = await timed(async () => {
    await adb('exec-out', 'screencap', '-p');
    await adb('shell', 'input', 'tap', '540', '24');
  });
  writeFileSync(join(folder, 'flow.yaml'), FLOW);
  await mirroir('compile', 'flow.yaml');
  await rig.glass.page.evaluate(noteAnimations);
  const { all, beyond, captures } = await median(replay, (result) => result.beyond);
  const rows = {
    ...calls,
    'spawning adb: a screenshot and a tap': spawning,
    'compiled step, in all': all,
    [`compiled step, beyond the app's own time (goal ${GOAL_MS})`]: beyond,
  };
  console.table(Object.fromEntries(Object.entries(rows).map(([name, ms]) => [name, { ms: Math.round(ms) }])));
  console.log(`${captures.toFixed(2)} captures a step`);
  if (beyond > GOAL_MS) process.exitCode = 1;
} finally {
  await rig.close();
  await vite.close();
  rmSync(folder, { recursive: true, force: true });
}
