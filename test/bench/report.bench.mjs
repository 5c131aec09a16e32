// What --html adds to a compiled run, and how soon a report of 300 scenarios is ready for use.
import { execFile } from 'node:child_process';
import { cpSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { chromium } from 'playwright-core';
import { packageFile } from '../../dist/core/package-files.js';
import { findBrowser } from '../../dist/drivers/web/browser.js';

const GOALS = { cost: 0.1, openMs: 2000 };
const RUNS = Number(process.argv[2] ?? 5);
const SCENARIOS = 300;

const cwd = mkdtempSync(join(tmpdir(), 'mirroir-bench-'));
const device = ['--device', `web:${packageFile('examples/demo-phone/index.html')}`];
const mirroir = (...args) =>
  promisify(execFile)(process.execPath, [packageFile('dist/cli/main.js'), ...args], { cwd, env: { ...process.env, HOME: cwd } });
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

async function timed(work) {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

/** Copies of the last run, each frame with bytes of its own so that none is stored only once. */
function writeLargeRun() {
  const run = JSON.parse(readFileSync(join(cwd, 'run.json'), 'utf8'));
  const scenarios = Array.from({ length: SCENARIOS }, (_, i) => {
    const scenario = structuredClone(run.scenarios[0]);
    for (const [j, { frame }] of scenario.steps.entries()) {
      const path = `${i}-${j}.jpg`;
      writeFileSync(join(cwd, path), Buffer.concat([readFileSync(join(cwd, frame.path)), Buffer.from(path)]));
      frame.path = path;
    }
    return { ...scenario, name: `Scenario ${i + 1}` };
  });
  writeFileSync(join(cwd, 'large.json'), JSON.stringify({ ...run, scenarios }));
}

try {
  cpSync(packageFile('scenarios/demo/shop.yaml'), join(cwd, 'shop.yaml'));
  await mirroir('compile', 'shop.yaml', ...device);
  const [plain, html] = [[], []];
  for (let i = 0; i < RUNS; i++) {
    plain.push(await timed(() => mirroir('test', 'shop.yaml', ...device, '--json', 'run.json')));
    html.push(await timed(() => mirroir('test', 'shop.yaml', ...device, '--json', 'run.json', '--html', 'run.html')));
  }

  const { ocrCalls } = JSON.parse(readFileSync(join(cwd, 'run.json'), 'utf8')).scenarios[0];
  const cost = median(html) / median(plain) - 1;
  console.table({
    'compiled run': `${Math.round(median(plain))} ms`,
    'with --html': `${Math.round(median(html))} ms (${(100 * cost).toFixed(1)}% more; goal ${100 * GOALS.cost}%)`,
    'its OCR calls': ocrCalls,
  });

  writeLargeRun();
  await mirroir('merge-reports', 'large.json', '--html', 'large.html');
  const browser = await chromium.launch({ executablePath: await findBrowser(process.env.MIRROIR_BROWSER, process.env) });
  const page = await browser.newPage();
  await page.goto(pathToFileURL(join(cwd, 'large.html')).href, { timeout: 120_000 });
  await page.waitForFunction(() => performance.getEntriesByName('first-contentful-paint').length);
  const [listMs, allMs] = await page.evaluate(() => [
    performance.getEntriesByName('first-contentful-paint')[0].startTime,
    performance.getEntriesByType('navigation')[0].domContentLoadedEventEnd,
  ]);
  await browser.close();

  console.table({
    [`${SCENARIOS} scenarios`]: `${Math.round(statSync(join(cwd, 'large.html')).size / 2 ** 20)} MiB`,
    'list shown': `${Math.round(listMs)} ms (goal ${GOALS.openMs} ms)`,
    'every picture loaded': `${Math.round(allMs)} ms`,
  });
  process.exitCode = cost <= GOALS.cost && listMs <= GOALS.openMs ? 0 : 1;
} finally {
  rmSync(cwd, { recursive: true, force: true });
}
