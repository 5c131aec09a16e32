// Frames a second that the studio's page paints from a web: device that never holds still, and the server's memory
// while its only viewer has stopped reading.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { chromium } from 'playwright-core';
import { packageFile } from '../../dist/core/package-files.js';
import { findBrowser } from '../../dist/drivers/web/browser.js';

const GOAL_FPS = 20;
const GOAL_GROWTH_MB = 50;
const WATCH_MS = 5000;
const STALL_MS = 10_000;

const cwd = mkdtempSync(join(tmpdir(), 'mirroir-bench-'));
const rows = Array.from(
  { length: 200 },
  (_, i) => `<p style="border-top:1px solid #ccc;margin:0;padding:14px">Row ${i} of the list`,
);
writeFileSync(
  join(cwd, 'list.html'),
  `<!doctype html><meta name=viewport content="width=device-width"><body style="font:17px Inter,sans-serif">${rows.join('')}
  <script>(function roll(ms) { scrollTo(0, (ms / 5) % 8000); requestAnimationFrame(roll); })(0)</script>`,
);
const studio = spawn(process.execPath, [packageFile('dist/cli/main.js'), 'studio', '--no-open', '--device', 'web:list.html'], {
  cwd,
  env: { ...process.env, HOME: cwd, ADB_SERVER_SOCKET: `localfilesystem:${join(cwd, 'no-adb')}` },
  stdio: ['ignore', 'pipe', 'ignore'],
});
const closed = once(studio, 'close');
const megabytes = () => Number(execFileSync('ps', ['-o', 'rss=', '-p', String(studio.pid)])) / 1024;
// Emulating a graphics card for the viewer would take the cores from what is measured.
const browser = await chromium.launch({ executablePath: await findBrowser(undefined, process.env), args: ['--disable-gpu'] });
try {
  const url = new URL(String((await Promise.race([once(studio.stdout, 'data'), closed]))[0]));
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  await page.goto(url.href);
  const painted = () =>
    page.locator('canvas[data-frames]').evaluate(({ dataset }) => [Number(dataset.frames), performance.now()]);
  await painted();
  await sleep(2000);
  const [before, from] = await painted();
  await sleep(WATCH_MS);
  const [after, to] = await painted();
  const fps = ((after - before) * 1000) / (to - from);
  await page.close();

  const stalled = ['frame', 'news'].map((path) => {
    const socket = connect(Number(url.port), url.hostname).pause();
    socket.write(`GET /${path}${url.search} HTTP/1.1\r\nHost: ${url.host}\r\n\r\n`);
    return socket;
  });
  const start = megabytes();
  await sleep(STALL_MS);
  const growth = megabytes() - start;
  for (const socket of stalled) socket.destroy();

  console.table({
    'frames a second': { measured: Number(fps.toFixed(1)), goal: `>= ${GOAL_FPS}` },
    'MB gained with a stalled viewer': { measured: Math.round(growth), goal: `<= ${GOAL_GROWTH_MB}` },
  });
  process.exitCode = fps >= GOAL_FPS && growth <= GOAL_GROWTH_MB ? 0 : 1;
} finally {
  await browser.close();
  studio.kill('SIGINT');
  await closed;
  rmSync(cwd, { recursive: true, force: true });
}
