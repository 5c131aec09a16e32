// What --html adds to a compiled run, and how soon a report of 300 scenarios is ready for use.
import { cpSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { packageFile } from '../../dist/core/package-files.js';
import { findBrowser } from '../../dist/drivers/web/browser.js';
import { goal, median, timed, workshop } from './kit.mjs';

const RUNS = 5;
const SCENARIOS = 300;
const { cwd, mirroir, write } = workshop();
const device = ['--device', `web:${packageFile('examples/demo-phone/index.html')}`];

async function costOfHtml(title, scenarios) {
  const test = (...more) => timed(1, () => mirroir(['test', scenarios, ...device, '--json', 'run.json', ...more]));
  const [plain, html] = [[], []];
  for (let i = 0; i < RUNS; i++) {
    plain.push(await test());
    html.push(await test('--html', 'run.html'));
  }
  goal(`--html on ${title} (${Math.round(median(plain))} ms)`, 100 * (median(html) / median(plain) - 1), 10, '%');
}

/** Copies of the last run, each frame with bytes of its own so that none is stored only once. */
function writeLargeRun() {
  const run = JSON.parse(readFileSync(join(cwd, 'run.json'), 'utf8'));
  const scenarios = Array.from({ length: SCENARIOS }, (_, i) => {
    const scenario = structuredClone(run.scenarios[0]);
    for (const [j, { frame }] of scenario.steps.entries()) {
      const path = `${i}-${j}.jpg`;
      write(path, Buffer.concat([readFileSync(join(cwd, frame.path)), Buffer.from(path)]));
      frame.path = path;
    }
    return { ...scenario, name: `Scenario ${i + 1}` };
  });
  write('large.json', JSON.stringify({ ...run, scenarios }));
}

cpSync(packageFile('scenarios/demo'), join(cwd, 'demo'), { recursive: true });
await mirroir(['compile', 'demo', ...device]);
await costOfHtml('the demos, with a password', 'demo');
await costOfHtml('one scenario, with no secret', 'demo/shop.yaml');

writeLargeRun();
await mirroir(['merge-reports', 'large.json', '--html', 'large.html']);
const browser = await chromium.launch({ executablePath: await findBrowser(process.env.MIRROIR_BROWSER, process.env) });
const page = await browser.newPage();
await page.goto(pathToFileURL(join(cwd, 'large.html')).href, { timeout: 120_000 });
await page.waitForFunction(() => performance.getEntriesByName('first-contentful-paint').length);
const [listMs, allMs] = await page.evaluate(() => [
  performance.getEntriesByName('first-contentful-paint')[0].startTime,
  performance.getEntriesByType('navigation')[0].domContentLoadedEventEnd,
]);
await browser.close();
goal(`the list of ${SCENARIOS} scenarios shows`, listMs, 2000, ' ms');
console.log(`its last picture has loaded after ${Math.round(allMs)} ms, of ${statSync(join(cwd, 'large.html')).size >> 20} MiB`);
