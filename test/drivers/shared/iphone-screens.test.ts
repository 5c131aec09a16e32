import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { decodePicture } from '../../../src/core/picture.ts';
import { iphoneScreens } from '../../../src/drivers/shared/iphone-screens.ts';
import { findSwitches } from '../../../src/drivers/shared/iphone-switches.ts';

const LIGHT = { page: '#f2f2f7', card: '#fff', track: '#e9e9ea' };
const DARK = { page: '#000', card: '#1c1c1e', track: '#39393d' };

/** A settings page with a date button at 100 and, from 200 down, these switches. */
async function settingsPage(states, { page, card, track } = LIGHT) {
  const switches = states.map(
    (on, i) => `<rect x="303" y="${200 + i * 44}" width="51" height="31" rx="16" fill="${on ? '#34c759' : track}"/>
      <circle cx="${on ? 338.5 : 318.5}" cy="${215.5 + i * 44}" r="13.5" fill="#fff"/>`,
  );
  const svg = `<svg width="390" height="844"><rect width="390" height="844" fill="${page}"/>
    <rect x="20" y="80" width="350" height="400" rx="10" fill="${card}"/>
    <rect x="240" y="100" width="114" height="32" rx="6" fill="${track}"/>${switches.join('')}</svg>`;
  return decodePicture(await sharp(Buffer.from(svg), { density: 144 }).png().toBuffer());
}

test.each([LIGHT, DARK])('switches are told from buttons, and read by colour, on $card', async (theme) => {
  const at = (y) => ({ x: expect.closeTo(328.5 / 390, 1), y: expect.closeTo(y / 844, 2) });
  expect(findSwitches(await settingsPage([false, true], theme))).toEqual([
    { on: false, at: at(215.5) },
    { on: true, at: at(259.5) },
  ]);
});

/** A phone on which every input has an effect, `lag` looks late, except those named in `ignores`. */
function phone({ ignores = [], lag = 0, labels = {}, frame = undefined } = {}) {
  const sent = [];
  let due = Number.NaN;
  const send = (name) => {
    sent.push(name);
    due = ignores.includes(name) ? Number.NaN : lag;
  };
  const screens = iphoneScreens({
    openSpotlight: async () => send('spotlight'),
    appSwitcher: async () => send('switcher'),
    home: async () => send('home'),
    type: async (_, text) => send(text),
    key: async (_, { key }) => send(key),
    touch: async (_, { kind }) => send(kind),
  });
  const hands = {
    act: async (input) => input().then(() => ({ changed: due-- === 0, frame })),
    isVisible: async (label) => label in labels,
    waitFor: async (label) => ({ label, at: labels[label] }),
  };
  return { sent, run: (name, argument) => screens[name](undefined, argument, hands) };
}

describe("the phone's own screens", () => {
  const ROW = { 'Airplane Mode': { x: 0.3, y: 0.255 } };

  test('wait for a slow phone without repeating an input', async () => {
    const { run, sent } = phone({ lag: 2 });
    await run('openUrl', 'example.com');
    expect(sent).toEqual(['spotlight', 'Safari', 'return', 'l', 'example.com', 'return']);
  });

  test.each([
    ['launch', { ignores: ['spotlight'] }, 'Spotlight did not open', 'spotlight'],
    ['launch', { labels: { 'No Results': {} } }, 'did not open an app named "Mail"', 'Mail'],
    ['launch', { labels: { 'Top Hit': {} } }, 'did not open an app named "Mail"', 'return'],
    ['openUrl', { ignores: ['Mail'] }, 'did not take the URL', 'Mail'],
    ['resetApp', { ignores: ['switcher'] }, 'App Switcher did not open', 'switcher'],
    ['resetApp', { labels: { Mail: { x: 0.4, y: 0.15 } } }, 'still in the App Switcher', 'swipe'],
  ])('stop %s on a phone with %j', async (name, behaviour, message, last) => {
    const { run, sent } = phone(behaviour);
    await expect(run(name, 'Mail')).rejects.toThrow(message);
    expect(sent.at(-1)).toBe(last);
  });

  test('leave a switch that is right, and fail on one that does not turn', async () => {
    const { run, sent } = phone({ labels: ROW, frame: await settingsPage([false]) });
    await run('setNetwork', 'airplane_off');
    expect(sent).not.toContain('tap');
    await expect(run('setNetwork', 'airplane_on')).rejects.toThrow('did not turn on');
    expect(sent.filter((name) => name === 'tap')).toHaveLength(1);
  });
});
