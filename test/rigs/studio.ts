import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { chromium } from 'playwright-core';
import { expect } from 'vitest';
import { findBrowser } from '../../src/drivers/web/browser.ts';
import { mirroir } from './cli.ts';
import { DEMO_PHONE } from './phone.ts';

export const browserPath = await findBrowser(undefined, process.env);
export const lacksBrowser = !browserPath && !process.env.CI;

/** Polls for as long as a busy computer may need. */
export const eventually = (read) => expect.poll(read, { timeout: 30_000, interval: 50 });

/** The demo phone's address, and the name of each control that is then activated on it. */
export async function reportingPhone() {
  const events = [];
  const server = createServer(async (request, response) => {
    events.push(await text(request));
    response.writeHead(204, { 'access-control-allow-origin': '*' }).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const address = `${DEMO_PHONE}?log=http://127.0.0.1:${server.address().port}/`;
  return { events, address, close: () => server.close().closeAllConnections() };
}

/** The studio's HTTP interface, from the address that it printed. */
export function clientOf(url) {
  const at = (path, query = {}) => `${new URL(url).origin}/${path}${new URL(url).search}&${new URLSearchParams(query)}`;
  const call = async (name, request = {}) => (await fetch(at(name), { method: 'POST', body: JSON.stringify(request) })).json();
  return { url, at, call };
}

/** Starts the built `mirroir studio`, which never opens the user's browser unless `open` is set. */
export async function startStudio(args, { open = false, ...options } = {}) {
  const run = mirroir(['studio', ...(open ? [] : ['--no-open']), ...args], { timeoutMs: 600_000, ...options });
  await Promise.race([once(run.child.stdout, 'data'), run]);
  expect(run.output.stdout, run.output.stderr).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/\?token=[\w-]{32}\n$/);
  const close = () => {
    run.child.kill('SIGINT');
    return run;
  };
  return { ...clientOf(run.output.stdout.trim()), output: run.output, close };
}

/** The page in a real browser, once it shows the device. `errors` holds what its script threw and what its policy refused. */
export async function openStudioPage(client, device) {
  const browser = await chromium.launch({ executablePath: browserPath, args: ['--disable-gpu'] });
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  page.setDefaultTimeout(30_000);
  const errors = [];
  page.on('pageerror', (error) => errors.push(error.message));
  page.on('console', (message) => message.text().includes('Content Security Policy') && errors.push(message.text()));
  page.on('dialog', (dialog) => dialog.accept());
  await page.goto(client.url);
  await page.waitForSelector('canvas[data-frames]');
  const screen = page.getByRole('application');

  /** The page's pixel for a place in screen fractions. */
  async function place(x, y) {
    const box = await screen.boundingBox();
    return [box.x + x * box.width, box.y + y * box.height];
  }
  /** Waits for a label to show and hold still, and gives the page's pixel for it. */
  async function label(wanted) {
    let [box, last] = [];
    await eventually(async () => {
      [last, box] = [box, (await client.call('read', { device })).find(({ text }) => text === wanted)?.box];
      return box !== undefined && box.left === last?.left && box.top === last.top;
    }).toBe(true);
    const [, , width, height] = (await screen.locator('svg').getAttribute('viewBox')).split(' ');
    return place((box.left + box.right) / 2 / width, (box.top + box.bottom) / 2 / height);
  }
  async function drag(...points) {
    await page.mouse.move(...points[0]);
    await page.mouse.down();
    for (const point of points.slice(1)) await page.mouse.move(...point, { steps: 4 });
    await page.mouse.up();
  }
  return {
    page,
    errors,
    screen,
    place,
    label,
    drag,
    editor: page.getByLabel('Scenario YAML'),
    press: (name) => page.getByRole('button', { name, exact: true }).click(),
    click: async (wanted) => page.mouse.click(...(await label(wanted))),
    textOf: (selector) => () => page.locator(selector).innerText(),
    close: () => browser.close(),
  };
}
