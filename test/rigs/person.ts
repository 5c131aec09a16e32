import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { availableParallelism, loadavg } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { chromium } from 'playwright-core';
import { expect, onTestFinished, vi } from 'vitest';
import { findBrowser } from '../../src/drivers/web/browser.ts';
import { openAndroid } from './android/index.ts';
import { mirroir } from './cli.ts';
import { scratch } from './context.ts';
import { openDesktop } from './desktop/x11.ts';
import { DEMO_PHONE } from './phone.ts';

export const PASSWORD = 'tr0ubador';
/** Where the label of a playground pad is. */
const UNDER_ICON = { y: 0.565 };
/** The recorder needs a frame of each screen, and gets fewer the busier the computer is. */
const pauseMs = () => 500 + (250 * loadavg()[0]) / availableParallelism();
const until = (attempt) => vi.waitFor(attempt, { timeout: 100_000, interval: 100 });

/** The demo phone's address, and the controls that were activated on it, soft keys aside. */
async function loggedPhone(query = '') {
  const events = [];
  const server = createServer(async (request, response) => {
    const name = Buffer.concat(await request.toArray()).toString();
    if (!/^key\b/.test(name)) events.push(name);
    response.end();
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return { events, url: `${DEMO_PHONE}?log=http://127.0.0.1:${server.address().port}/${query}` };
}

async function startAfresh(page, url) {
  await page.evaluate(() => localStorage.clear());
  await page.goto(url);
}

/** Real pointer and key events on an X display. `moveTo` gives the xdotool words that put the pointer at a place. */
const mouseAndKeys = ({ xdotool }, moveTo) => ({
  down: (at) => xdotool(...moveTo(at), 'mousedown', 1),
  move: (at) => xdotool(...moveTo(at)),
  up: () => xdotool('mouseup', 1),
  tap: (at, times = 1) => xdotool(...moveTo(at), 'click', '--repeat', times, '--delay', 10, 1),
  scroll: () => xdotool(...moveTo({ x: 0.5, y: 0.6 }), 'click', '--repeat', 4, '--delay', 30, 5),
  type: (text) => xdotool('type', '--delay', 60, text),
  key: (name) => xdotool('key', name),
  home: () => xdotool('key', 'ctrl+1'),
});

/** Each opens a device that shows the demo phone, and gives `attach`, for the page and the hands once recording is on. */
export const SOURCES = {
  async window() {
    const [{ url, events }, desktop] = await Promise.all([loggedPhone(), openDesktop()]);
    onTestFinished(() => desktop.close());
    const { page, moveTo, focus } = await desktop.showPage({ url });
    await focus();
    const attach = async () => ({ page, ...mouseAndKeys(desktop, moveTo) });
    return { device: 'window:Demo Phone', env: desktop.env, events, desktop, attach, reset: () => startAfresh(page, url) };
  },

  async web() {
    const [{ url, events }, desktop] = await Promise.all([loggedPhone(), openDesktop({ size: '1000x1200' })]);
    onTestFinished(() => desktop.close());
    // The test needs to know where the controls are, so this browser also takes a second client, on a port of its choosing.
    const [browser, log] = ['browser', 'log'].map((name) => join(scratch(), name));
    const program = await findBrowser(undefined, process.env);
    writeFileSync(browser, `#!/bin/sh\nexec '${program}' "$@" --remote-debugging-port=0 --disable-gpu 2>'${log}'\n`, {
      mode: 0o755,
    });
    async function attach() {
      const client = await chromium.connectOverCDP(/ws:\/\/127\.0\.0\.1:\S+/.exec(readFileSync(log, 'utf8'))[0]);
      const page = client
        .contexts()
        .flatMap((context) => context.pages())
        .find((each) => each.url().includes('demo-phone'));
      // Where the page lies on the display: a wheel event that moves nothing gives a point in both of their terms.
      const id = await desktop.windowNamed('^Home');
      await page.evaluate(() => addEventListener('wheel', (event) => (window.spot ??= [event.clientX, event.clientY])));
      const probe = ['mousemove', '--window', id, 200, 500, 'keydown', 'ctrl', 'click', 6, 'keyup', 'ctrl'];
      const [x, y] = await until(async () => {
        await desktop.xdotool(...probe);
        return [...(await page.evaluate(() => window.spot))];
      });
      const moveTo = (at) => ['mousemove', '--window', id, Math.round(200 - x + at.x * 390), Math.round(500 - y + at.y * 844)];
      return { page, ...mouseAndKeys(desktop, moveTo) };
    }
    return { device: `web:${url}`, env: { ...desktop.env, MIRROIR_BROWSER: browser }, events, desktop, attach, reset() {} };
  },

  async android() {
    const { url, events } = await loggedPhone('&keyboard=1');
    const phone = await openAndroid({ url });
    onTestFinished(() => phone.close());
    const { finger, glass } = phone;
    const softKey = (name) => glass.page.locator('#keyboard').getByLabel(name, { exact: true });
    async function press(name) {
      for (const layout of ['123', 'ABC'])
        if (!(await softKey(name).count()) && (await softKey(layout).count())) await press(layout);
      await finger.tap(await placeOf(softKey(name)));
      await sleep(80);
    }
    const captures = () => phone.calls.filter(([name]) => name === 'screencap').length;
    const attach = async () => ({
      ...finger,
      page: glass.page,
      tap: (at, times = 1) => Promise.all(Array.from({ length: times }, () => finger.tap(at))),
      scroll: () => finger.swipe({ x: 0.5, y: 0.8 }, { x: 0.5, y: 0.25 }, { restMs: 150 }),
      async type(text) {
        for (const letter of text) await press(letter);
      },
      key: (name) => press({ BackSpace: 'delete', Return: 'return' }[name]),
      home: () => finger.press('home'),
      // On a busy computer the simulated phone is far slower to capture than a real one.
      async seen() {
        const before = captures();
        await until(() => expect(captures()).toBeGreaterThan(before + 1));
      },
    });
    return { device: phone.device, env: phone.env, events, phone, attach, reset: () => startAfresh(glass.page, url) };
  },
};

/** A place in a control, by default its middle, in screen fractions. */
async function placeOf(locator, { x = 0.5, y = 0.5 } = {}) {
  const [box, [width, height]] = await Promise.all([
    locator.boundingBox(),
    locator.page().evaluate(() => [innerWidth, innerHeight]),
  ]);
  return { x: (box.x + x * box.width) / width, y: (box.y + y * box.height) / height };
}

/** Someone who lets the screen come to rest after each thing that they do. Controls go by their accessible names. */
function personWith(hands) {
  const { page } = hands;
  const control = (name) => page.getByLabel(name, { exact: true }).filter({ visible: true }).last();
  const textAt = (text, where = undefined) => placeOf(page.getByText(text, { exact: true }).last(), where);
  const deeds = {
    tap: async (name, where) => hands.tap(await placeOf(control(name), where)),
    doubleTap: async (text) => hands.tap(await textAt(text, UNDER_ICON), 2),
    async hold(text) {
      await hands.down(await textAt(text, UNDER_ICON));
      await sleep(900);
      await hands.up();
    },
    async drag(one, other) {
      const [from, to] = [await textAt(one), await textAt(other)];
      await hands.down(from);
      await sleep(800);
      for (const part of [0.3, 0.6, 1])
        await hands.move({ x: from.x + (to.x - from.x) * part, y: from.y + (to.y - from.y) * part });
      await hands.up();
    },
    async scrollTo(name) {
      while ((await placeOf(control(name))).y > 0.85) await person.scroll();
    },
    scroll: hands.scroll,
    type: hands.type,
    key: hands.key,
    home: hands.home,
  };
  const rest = async () => {
    await sleep(400);
    await page.evaluate(() => Promise.allSettled(document.getAnimations().map(({ finished }) => finished)));
    await page.evaluate(() => new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn))));
    await (hands.seen?.() ?? sleep(pauseMs()));
  };
  const person = Object.fromEntries(Object.entries(deeds).map(([name, deed]) => [name, (...args) => deed(...args).then(rest)]));
  return person;
}

/** Starts `mirroir record`, and gives the person who uses the device meanwhile. */
export async function startRecording(source, args = []) {
  const cwd = scratch();
  const run = mirroir(['record', '--device', source.device, ...args], { cwd, env: source.env, timeoutMs: 900_000 });
  onTestFinished(() => void run.child.kill('SIGKILL'));
  await Promise.race([until(() => expect(run.output.stderr).toContain('Recording')), run]);
  expect(run.child.exitCode, run.output.stderr).toBeNull();
  const saved = () => readFileSync(join(cwd, 'recorded-scenario.yaml'), 'utf8');
  return { cwd, run, saved, person: personWith(await source.attach()) };
}

/** Records a flow, and checks that the file, unedited, works the same controls live and compiled. Gives its text. */
export async function recordAndReplay(source, flow) {
  const { cwd, run, saved, person } = await startRecording(source);
  await flow(person);
  run.child.kill('SIGINT');
  const { exit, stderr } = await run;
  expect(exit, stderr).toBe(0);
  const text = saved();
  expect(text).not.toContain('FIXME');
  expect(text + stderr).not.toContain(PASSWORD);
  const done = source.events.splice(0);

  for (const [flag, mode] of [
    ['--update-compiled', 'live'],
    ['--verbose', 'compiled'],
  ]) {
    await source.reset();
    const args = ['test', 'recorded-scenario.yaml', '--device', source.device, '--timeout', '60', '--json', 'run.json', flag];
    const replay = await mirroir(args, { cwd, env: { ...source.env, PASSWORD }, timeoutMs: 900_000 });
    expect(replay.exit, text + replay.stdout + replay.stderr).toBe(0);
    expect(JSON.parse(readFileSync(join(cwd, 'run.json'), 'utf8')).scenarios[0].mode).toBe(mode);
    await expect.poll(() => source.events, { message: text }).toEqual(done);
    source.events.length = 0;
  }
  return text;
}
