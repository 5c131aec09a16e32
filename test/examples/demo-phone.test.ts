import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { afterAll, afterEach, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { parse } from 'yaml';
import { packageFile } from '../../src/core/package-files.ts';
import { DEMO_PHONE, openPhone } from '../rigs/phone.ts';
import { fingerOn } from './finger.ts';

let glass;
let page;
let finger;
const errors = [];

beforeAll(async () => {
  glass = await openPhone({ scale: 1 });
  page = glass.page;
  finger = fingerOn(glass);
  page.on('pageerror', (error) => errors.push(error));
});
afterEach(() => expect(errors.splice(0)).toEqual([]));
afterAll(() => glass?.close());

async function fresh(suffix = '', size = { width: 390, height: 844 }) {
  await page.evaluate(() => localStorage.clear());
  await glass.resize(size);
  // A change of fragment alone would not load the page again.
  await page.goto('about:blank');
  await page.goto(DEMO_PHONE + suffix);
}
const call = (name, ...values) => page.evaluate(([member, list]) => phone[member](...list), [name, values]);
const events = () => page.evaluate(() => phone.events);
const eventually = (read) => expect.poll(read, { timeout: 20_000 });
const tapAll = async (...targets) => {
  for (const target of targets) await finger.tap(target);
};

describe('the demo scenarios', () => {
  const folder = packageFile('scenarios/demo');
  const STEPS = {
    home: () => call('home'),
    launch: (name) => call('home').then(() => finger.tap(name)),
    tap: (target) => finger.tap(target),
    type: (value) => page.keyboard.insertText(value.replace(/^\$\{\w+:-(.*)\}$/, '$1')),
    press_key: (key) => page.keyboard.press({ return: 'Enter' }[key]),
    scroll_to: (target) => page.getByText(target.text).evaluate((row) => row.scrollIntoView({ block: 'center' })),
    wait_for: (label) => finger.sees(label),
    assert_visible: (label) => finger.sees(label),
    assert_not_visible: async (label) => expect(await finger.find(label)).toEqual([]),
    screenshot: () => {},
  };

  it('find every label once and in view, upright and then on the same phone on its side', async () => {
    await fresh('?keyboard=1');
    for (const size of [
      { width: 360, height: 800 },
      { width: 800, height: 360 },
    ]) {
      await glass.resize(size);
      for (const file of readdirSync(folder).filter((name) => name.endsWith('.yaml'))) {
        for (const step of parse(readFileSync(join(folder, file), 'utf8')).steps) {
          const [name, value] = typeof step === 'string' ? [step] : Object.entries(step)[0];
          await STEPS[name](value);
        }
      }
    }
    expect(await events()).not.toContain('(nothing)');
  });
});

describe('apps', () => {
  it('signs up in Expo Go after a refusal, and stores no password', async () => {
    await fresh('#dev.mirroir.expo/signin');
    const submit = async (label) => {
      for (const [field, value] of Object.entries({ Email: 'a@example.com', Password: 'plum-tree' })) {
        await finger.tap(field);
        await page.keyboard.insertText(value);
      }
      await finger.tap(label);
    };
    await submit('Sign In');
    await finger.sees('Invalid');
    await finger.tap('Sign Up');
    await submit('Create Account');
    await finger.sees('Welcome');
    await finger.tap('Sign Out');
    await submit('Sign In');
    await finger.sees('Welcome');
    expect(await page.evaluate(() => JSON.stringify(localStorage))).not.toContain('plum');
  });

  it('keeps read and archived mail over a reload, until its state is cleared', async () => {
    await fresh('#dev.mirroir.mail');
    const first = { text: 'Unread', index: 0 };
    await tapAll(first, 'Archive', first);
    await finger.sees('Flagged');
    await finger.tap('< Back');
    await page.reload();
    await finger.tap('Mail');
    expect(await finger.find('Unread')).toHaveLength(1);
    await call('clearState', 'dev.mirroir.mail');
    await finger.tap('Mail');
    expect(await finger.find('Unread')).toHaveLength(3);
  });

  it('shows typed markup as text', async () => {
    await fresh('#dev.mirroir.messages/thread');
    await finger.tap('Text Message');
    await page.keyboard.insertText('<b>hi</b>');
    await page.getByLabel('Send').click();
    await finger.sees('Delivered');
    await finger.sees('<b>hi</b>');
  });

  it('tells the gestures of the Playground apart', async () => {
    await fresh('#dev.mirroir.playground/long-press');
    await glass.down(await finger.locate('Hold me'));
    await finger.sees('Rename');
    await glass.up();
    await finger.tap('Rename');
    await finger.sees('You chose Rename');
    await call('openUrl', 'playground://drag');
    await finger.drag(await finger.locate('Parcel'), await finger.locate('Basket'));
    await finger.sees('Delivered');
    for (const [screen, result] of Object.entries({ draw: 'Strokes: 1', carousel: 'Slide 2 of 3' })) {
      await call('openUrl', `playground://${screen}`);
      await finger.drag({ x: 0.8, y: 0.5 }, { x: 0.2, y: 0.5 });
      await finger.sees(result);
    }
    await call('openUrl', 'playground://double-tap');
    const pad = await finger.locate('Tap twice');
    await Promise.all([glass.down(pad), glass.up(), glass.down(pad), glass.up()]);
    await finger.sees('Double taps: 1');
    expect(await events()).toEqual(['Long press', 'Rename', 'Drop', 'Stroke', 'Swipe left', 'Tap twice', 'Double tap']);
  });
});

describe('the system', () => {
  it('walks back through a dialog, a screen and the app with the browser', async () => {
    await fresh();
    await tapAll('Messages', 'Family', 'Clear');
    for (const label of ['Text Message', 'Book Club', 'Playground']) {
      await page.goBack();
      await finger.sees(label);
    }
    expect(await page.title()).toBe('Home');
  });

  it('opens apps from Spotlight and quits them in the switcher', async () => {
    await fresh();
    await page.keyboard.press('Meta+3');
    await page.keyboard.insertText('regl');
    await page.keyboard.press('Enter');
    expect(await call('currentApp')).toEqual({ id: 'dev.mirroir.reglages', name: 'Réglages' });
    await page.keyboard.press('Control+2');
    await finger.drag({ x: 0.5, y: 0.6 }, { x: 0.5, y: 0.2 });
    await finger.sees('Playground');
    expect(await events()).toEqual(['Return', 'Quit Réglages']);
  });

  it('replaces the address in Safari', async () => {
    await fresh();
    await call('openUrl', 'https://example.com/old');
    await page.keyboard.press('Meta+l');
    await page.keyboard.insertText('example.org');
    await page.keyboard.press('Enter');
    expect(await page.locator('.notice p').textContent()).toBe('example.org');
  });

  it('types with the soft keyboard and keeps a password out of the log', async () => {
    await fresh('?keyboard=1#dev.mirroir.login');
    await tapAll('Email', 'q', '123', '@', 'return', 'z');
    expect(await page.locator('input').evaluateAll((inputs) => inputs.map(({ value }) => value))).toEqual(['q@', 'z']);
    expect((await events()).at(-1)).toBe('key');
    expect(await call('keyboardTop')).toBeCloseTo(0.67);
    await call('hideKeyboard');
    expect(await call('keyboardTop')).toBeUndefined();
  });

  it('takes edge swipes as Back and Home', async () => {
    await fresh('?edges=1#dev.mirroir.settings/about');
    await finger.drag({ x: 0.01, y: 0.5 }, { x: 0.7, y: 0.5 });
    await finger.sees('Airplane Mode');
    await finger.drag({ x: 0.5, y: 0.99 }, { x: 0.5, y: 0.6 });
    await eventually(() => page.title()).toBe('Home');
  });

  it('scrolls by mouse drag without pressing a row, and comes back to the same place', async () => {
    await fresh('#dev.mirroir.settings');
    await finger.settle();
    await page.mouse.move(200, 700);
    await page.mouse.down();
    await page.mouse.move(200, 300, { steps: 4 });
    await page.mouse.up();
    await tapAll('Battery', 'Back');
    await finger.settle();
    expect(await page.locator('.screen:not([inert]) .scroll').evaluate((list) => list.scrollTop)).toBe(400);
    expect(await events()).toEqual(['Battery', 'Back']);
  });

  it('follows the network and theme switches', async () => {
    await fresh('?theme=dark#dev.mirroir.settings');
    await call('setNetwork', 'airplane_on');
    expect(await page.getByRole('switch').getAttribute('aria-checked')).toBe('true');
    expect(await page.locator('html').getAttribute('data-theme')).toBe('dark');
    await tapAll('Display', 'Dark Mode');
    expect(await page.locator('html').getAttribute('data-theme')).toBe('light');
    await expect(call('setNetwork', 'warp')).rejects.toThrow('No network mode');
  });

  it('posts events in order, and reacts late when asked to', async () => {
    const posted = [];
    const server = createServer(async (request, response) => {
      posted.push(await text(request));
      response.end();
    });
    await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
    onTestFinished(() => server.close());
    await fresh(`?delay=3600000&log=http://127.0.0.1:${server.address().port}/`);
    await tapAll('Lisbon', 'Shop');
    await eventually(() => posted).toEqual(['(nothing)', 'Shop']);
    expect(await call('currentApp')).toBeUndefined();
  });
});
