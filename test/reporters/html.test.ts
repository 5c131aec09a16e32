import { copyFileSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { findBrowser } from '../../src/drivers/web/browser.ts';
import { brokenPhone } from '../rigs/broken-phone.ts';
import { mirroir } from '../rigs/cli.ts';
import { scratch } from '../rigs/context.ts';

const MARKUP = '</script><!--<img src=x onerror="document.title=1">';
// It has no label, for which a replay on a slow machine might turn to OCR.
const passing = { name: 'passing', app: 'settings', steps: ['tap: { point: [0.3, 0.42] }', 'screenshot', 'swipe: up'] };
const failing = {
  name: 'failing',
  app: 'settings',
  steps: ['tap: { text: General, timeout: 1 }', `wait_for: { text: '${MARKUP}', optional: true }`],
  script: `rename('General', 'Basics'); console.error(${JSON.stringify(MARKUP)})`,
};

let browser;
let phone;
let scenarios;
beforeAll(async () => {
  phone = brokenPhone([passing, failing]);
  expect((await phone.start('compile', [failing])).exit).toBe(0);
  phone.breakAll();
  ({ scenarios } = await phone.test([passing, failing], ['--html', 'run.html']));
  browser = await chromium.launch({ executablePath: await findBrowser(undefined, process.env) });
});
afterAll(() => browser?.close());

/** Opens a copy that has nothing beside it. The page must fetch nothing and log no error. */
async function open(file, hash = '', options = {}) {
  const copy = join(scratch(), 'report.html');
  copyFileSync(file, copy);
  const page = await browser.newPage({ offline: true, ...options });
  const trouble = [];
  page.on('pageerror', (error) => trouble.push(error.message));
  page.on('console', (message) => trouble.push(message.text()));
  page.on(
    'request',
    (request) => request.isNavigationRequest() || request.url().startsWith('data:') || trouble.push(request.url()),
  );
  onTestFinished(async () => {
    await page.close();
    expect(trouble).toEqual([]);
  });
  await page.goto(pathToFileURL(copy).href + hash);
  return page;
}
const openRun = (hash, options) => open(join(phone.cwd, 'run.html'), hash, options);
const widthsOf = (images) =>
  images.evaluateAll((all) =>
    Promise.all(
      all.map((image) =>
        Object.assign(image, { loading: 'eager' })
          .decode()
          .then(() => image.naturalWidth),
      ),
    ),
  );

test('frames cost no OCR', () => {
  expect(scenarios[0]).toMatchObject({ status: 'passed', ocrCalls: 0 });
  expect(scenarios[0].steps.map(({ frame }) => frame.gestures?.[0].kind)).toEqual([undefined, 'tap', undefined, 'swipe']);
});

test('the list puts failures first, and is narrowed by status and by words', async () => {
  const page = await openRun();
  const names = () => page.locator('.row b').allTextContents();
  expect(await page.textContent('h1')).toBe('1 of 2 scenarios passed');
  expect(await names()).toEqual(['failing', 'passing']);
  await page.fill('#search', 'LABEL_changed basics');
  expect(await names()).toEqual(['failing']);
  await page.fill('#search', '');
  await page.getByRole('button', { name: 'passed' }).click();
  await page.reload();
  expect(await names()).toEqual(['passing']);
});

test('a failure shows expected beside actual, its YAML, the edit and the log, with markup as text', async () => {
  const page = await openRun('#scenario=2');
  expect(await page.textContent('.failure h2')).toContain('"Basics" now stands where "General" did');
  expect(await page.textContent('.source')).toBe('  - tap: { text: General, timeout: 1 }');
  expect(await page.textContent('.added')).toContain('Basics');
  expect((await widthsOf(page.locator('.comparison img'))).map(Boolean)).toEqual([true, true]);
  expect(await page.textContent('.log')).toContain(MARKUP);
  expect(await page.locator('.tile-title').last().textContent()).toContain('</script><!--<img src=x');
  expect([await page.title(), await page.locator('img[src=x]').count()]).toEqual(['failing · mirroir', 0]);
});

test('the wall draws each gesture where it landed', async () => {
  const page = await openRun('#scenario=1');
  expect(await widthsOf(page.locator('.tile img'))).toEqual([390, 390, 390, 390]);
  const [dot, screen] = await Promise.all(
    ['[data-kind=tap] circle', '.screen:has([data-kind=tap])'].map((each) => page.locator(each).boundingBox()),
  );
  expect((dot.y + dot.height / 2 - screen.y) / screen.height).toBeCloseTo(scenarios[0].steps[1].frame.gestures[0].at.y, 2);
  expect(await page.locator('[data-kind=swipe] polyline').count()).toBe(2);
});

test('all of it works by keyboard', async () => {
  const page = await openRun();
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  const shows = (selector, text) => expect.poll(() => page.textContent(selector), { timeout: 30_000 }).toContain(text);
  await press('/', 'ArrowDown', 'Enter');
  await shows('h1', 'failing');
  await press('j');
  await shows('h1', 'passing');
  await press('Tab', 'ArrowRight', 'Enter');
  await shows('dialog[open] h3', 'tap (0.3, 0.42)');
  await press('ArrowRight');
  await shows('dialog[open] h3', 'screenshot');
  await press('Escape');
  await shows('.tile:focus', 'screenshot');
  await press('Escape');
  await shows('.row:focus', 'passing');
});

test("it follows the system's theme, until switched", async () => {
  const page = await openRun('', { colorScheme: 'dark' });
  const red = () => page.evaluate(() => Number(/\d+/.exec(getComputedStyle(document.documentElement).backgroundColor)));
  expect(await red()).toBeLessThan(50);
  await page.getByRole('button', { name: 'light and dark' }).click();
  expect(await red()).toBeGreaterThan(200);
});

test("merge-reports finds a shard's pictures beside its report, and goes on without missing ones", async () => {
  const cwd = scratch();
  mkdirSync(join(cwd, 'one'));
  for (const name of ['run.json', 'mirroir-test-results']) renameSync(join(phone.cwd, name), join(cwd, 'one', name));
  writeFileSync(
    join(cwd, 'two.json'),
    readFileSync(join(cwd, 'one/run.json'), 'utf8').replaceAll('mirroir-test-results', 'lost'),
  );
  expect((await mirroir(['merge-reports', 'one/run.json', 'two.json', '--html', 'all.html'], { cwd })).exit).toBe(1);
  const page = await open(join(cwd, 'all.html'), '#scenario=1');
  expect(await widthsOf(page.locator('.tile img'))).toHaveLength(4);
  await page.keyboard.press('j');
  await page.getByAltText('Not in this report: lost').first().waitFor();
});
