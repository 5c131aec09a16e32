import { existsSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { NO_HINTS } from '../../src/core/hints.ts';
import { decodePicture } from '../../src/core/picture.ts';
import { Progress } from '../../src/core/progress.ts';
import { Secrets } from '../../src/core/secrets.ts';
import { Session } from '../../src/device/session.ts';
import { findBrowser } from '../../src/drivers/web/browser.ts';
import { Scribe } from '../../src/recorder/scribe.ts';
import { stepsText } from '../../src/scenario/write.ts';
import { createReader } from '../../src/vision/reader.ts';
import { scratch } from '../rigs/context.ts';
import { openPhone } from '../rigs/phone.ts';

const STYLE = `<meta name="viewport" content="width=device-width"><style>
  body { font: 17px Inter, sans-serif; margin: 70px 20px; background: #f2f2f7 }
  input { font: inherit; display: block; width: 300px; margin: 6px 0 40px; padding: 10px; caret-color: transparent }
  p { display: flex; justify-content: space-between; margin: 0 0 1px; padding: 14px; background: white }
  a { color: #06f }
  footer { position: fixed; inset: 560px 0 0; padding: 200px 20px 0; display: flex; justify-content: space-between; background: #ccc }
</style>`;
const KEYS = '<footer><b>123</b><b>space</b><b id="go">Go</b></footer>';
const KEY = { kind: 'tap', at: { x: 0.4, y: 0.72 } };
const ERASE = { kind: 'tap', at: { x: 0.93, y: 0.83 } };

describe.skipIf(!process.env.CI && !(await findBrowser(undefined, process.env)))('writing actions as steps', () => {
  let phone;
  let reader;
  beforeAll(async () => {
    phone = await openPhone({ url: 'about:blank', scale: 1 });
    reader = createReader({ env: process.env, homeDir: scratch() });
  });
  afterAll(() => Promise.all([phone.close(), reader.close()]));

  /** `script` is pages and actions in turn. An action's `on` is a selector, with `x` across its box. */
  async function write(script, { ocr = true, closing = false } = {}) {
    const steps = [];
    const imageDir = scratch();
    const session = new Session('page', {}, reader, new Secrets());
    const scope = { session, progress: new Progress(), hints: NO_HINTS, timeoutMs: 0 };
    const scribe = new Scribe(scope, { ocr, imageDir, write: (step) => steps.push(step) });
    let scene;
    for (const [i, item] of script.entries()) {
      if (typeof item === 'string') {
        await phone.page.setContent(STYLE + item);
        const frame = await decodePicture(await phone.screenshot());
        scene = { frame, next: frame, keyboardTop: item.includes(KEYS) ? 560 : undefined };
        continue;
      }
      const { on, x = 0.5, staleScene, ...deed } = item;
      const box = on && (await phone.page.locator(on).boundingBox());
      const touch = box && { kind: 'tap', at: { x: (box.x + x * box.width) / 390, y: (box.y + box.height / 2) / 844 } };
      await scribe.take({
        ...touch,
        ...deed,
        startedAt: i * 1000,
        endedAt: i * 1000,
        scene: { ...scene, at: i * 1000, ...staleScene?.(scene) },
      });
    }
    await scribe.finish({ ...scene, at: 1e6 });
    expect(steps.every(({ args }) => !args?.image || existsSync(args.image))).toBe(true);
    const lines = stepsText(steps, imageDir)
      .replace(/icon-\w+/g, 'icon')
      .split('\n');
    return lines.map((line) => line.slice(2)).filter((line) => line && (closing || !line.startsWith('assert_visible')));
  }

  const STAR = '<svg id="ID" width="24" height="24"><path d="M12 1l3 8h8l-6 5 2 9-7-5-7 5 2-9-6-5h8z" fill="#e80"/></svg>';
  test.for([
    ['the blank of a row', '<p id="it"><span>Network</span><span>Studio</span></p>', 0.5, 'tap: Network'],
    ['a link in a sentence', '<div>New to all of this here? <a id="it">Sign Up</a></div>', 0.5, 'tap: Sign Up'],
    ['a twin', '<p>Lamp <a>Add</a></p><p>Kettle <a id="it">Add</a></p>', 0.5, 'tap: { text: Add, right_of: Kettle }'],
    ['a twin with nothing to go by', '<p>Open</p><p><span id="it">Open</span></p>', 0.5, 'tap: { text: Open, index: 1 }'],
    ['a row with a time', '<p>Alarm <span id="it">10:30</span></p>', 0.5, 'tap: Alarm'],
    ['what looks like a variable', '<p><span id="it">Pay ${total} now</span></p>', 0.5, 'tap: Pay $${total} now'],
    [
      'one of two icons',
      `<p>Lamp ${STAR}</p><p>Kettle ${STAR.replace('ID', 'it')}</p>`,
      0.5,
      'tap: { image: icon.png, right_of: Kettle }',
    ],
    [
      'the blank beside a link',
      '<div id="it"><a>Delete</a></div>',
      0.4,
      expect.stringMatching(/text: Delete, offset: \[ ?1\d\d, /),
    ],
    ['nothing', '<div id="it" style="height: 600px"></div>', 0.5, expect.stringMatching(/^tap: \[ ?0.5, 0.438 ?\] # FIXME/)],
  ])('a tap on %s', async ([, page, x, step]) => {
    expect(await write([page, { on: '#it', x }])).toEqual([step]);
  });

  const typing = (field, text, value = text) => [
    field.replace('VALUE', ''),
    { kind: 'type', text },
    field.replace('VALUE', value),
  ];
  test.for([
    ['dots', typing('Word<input type="password" value="VALUE">', 'opensesame'), true],
    ['a password that is shown', typing('Password<input value="VALUE">', 'opensesame'), true],
    ['a placeholder', typing('<input placeholder="PIN" value="VALUE">', '4821'), true],
    ['a prompt with no echo', typing('<div>Passphrase:</div>', 'opensesame'), true],
    ['the field above a password', typing('Name<input value="VALUE">Password<input>', 'ooo www.example.com...'), false],
    ['a number that the field spaces out', typing('Card<input value="VALUE">PIN<input>', '42424242', '4242 4242'), false],
  ])('keys and %s', async ([, script, secret]) => {
    const steps = await write(script, { closing: true });
    expect(steps[0]).toMatch(new RegExp(`^type: "?${secret ? '\\$\\{PASSWORD\\}' : script[1].text}"?$`));
    if (secret) expect(steps.join()).not.toContain(script[1].text);
  });

  test('without OCR there are only points, and dots still hide a password', async () => {
    const [empty, ...rest] = typing('Word<input type="password" value="VALUE">', 'opensesame');
    const before = reader.ocrCalls;
    expect(await write([empty, { on: 'input' }, ...rest], { ocr: false, closing: true })).toEqual([
      expect.stringMatching(/^tap: \[.*\] # FIXME/),
      'type: ${PASSWORD}',
    ]);
    expect(reader.ocrCalls).toBe(before);
  });

  const note = (value) => `Note<input placeholder="Say something" value="${value}"><p>Length ${value.length}</p>${KEYS}`;
  test.for([
    ['fill a field', '', Array(5).fill(KEY), 'Hello', ['type: Hello']],
    ['add to one', 'Old draft', Array(4).fill(KEY), 'Old draft two', ['type: " two"']],
    ['rewrite one', 'Old draft', [...Array(9).fill(ERASE), KEY, KEY, KEY], 'New', ['clear_text', 'type: New']],
    ['empty one', 'Old draft', Array(9).fill(ERASE), '', ['clear_text']],
  ])('soft keys %s', async ([, before, keys, after, steps]) => {
    expect(
      await write([note(before), { on: 'input', x: 0.9 }, ...keys, note(after), { on: '#go' }]).then((all) => all.slice(1)),
    ).toEqual([...steps, 'press_key: return']);
  });

  const list = (...rows) =>
    `<h1 id="head">Fruit</h1>${rows.map((row) => `<p style="margin-bottom: 110px" id="${row.replace(' ', '')}">${row}</p>`).join('')}`;
  const up = { kind: 'swipe', from: { x: 0.5, y: 0.8 }, to: { x: 0.5, y: 0.3 }, ms: 150 };
  test.for([
    ['what they revealed', 'Apple', '#Plum', ['scroll_to: Plum', 'tap: Plum']],
    ['what a longer label holds too', 'Plum jam', '#Plum', ['scroll_to: { text: Plum, exact: true }', 'tap: Plum']],
    ['what was there all along', 'Apple', '#head', ['swipe: up', 'swipe: up', 'tap: Fruit']],
  ])('swipes, and a tap on %s', async ([, first, on, steps]) => {
    const [top, bottom] = [list(first, 'Cherry', 'Grape', 'Lemon'), list('Mango', 'Olive', 'Peach', 'Plum')];
    expect(await write([top, up, up, bottom, { on, x: 0.1 }])).toEqual(steps);
  });

  test('a new screen is awaited by text that will be there next time', async () => {
    const inbox = '<h1>10:42</h1><h1>Tuesday</h1><h2>Mail</h2><h3>Inbox</h3><p><a id="it">Compose</a></p>';
    const script = ['<p><a id="it">Mail</a></p>', { on: '#it' }, inbox, { on: '#it' }, '<h1>3 drafts</h1><p>New message</p>'];
    expect(await write(script, { closing: true })).toEqual([
      'tap: Mail',
      'wait_for: Inbox',
      'tap: Compose',
      'assert_visible: New message',
    ]);
  });

  test('a tap that outran the capture is not named after the screen that had gone', async () => {
    let gone;
    const remember = (scene) => {
      gone = scene.frame;
    };
    const stale = () => ({ frame: gone, at: 0 });
    const script = [
      '<p><a>Delete</a></p>',
      { on: 'a', staleScene: remember },
      '<p><a>Cancel</a></p>',
      { on: 'a', staleScene: stale },
    ];
    expect(await write(script)).toEqual(['tap: Delete', expect.stringMatching(/^tap: \[.*\] # FIXME: this came too soon/)]);
  });
});
