import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { scratch } from '../rigs/context.ts';
import { FakePhone, flow, page, play } from '../rigs/fake-phone.ts';
import { throughJpeg } from '../rigs/paint.ts';

const compiledIn = (cwd) => readFileSync(join(cwd, 'flow.compiled.json'), 'utf8');

/** Compiles on one phone and replays on another. */
async function replay(steps, first, second, options = {}) {
  const cwd = scratch();
  expect((await play(first, steps, { cwd, compile: true, env: options.env })).failure).toBeUndefined();
  return { cwd, ...(await play(second, steps, { cwd, timeoutMs: 2000, ...options })), log: second.log };
}

function settings({ rows = ['Wi-Fi', 'General'], extra = [], ...options } = {}) {
  const phone = new FakePhone([...page('Settings', ...rows), ...extra], options);
  phone.on.General = () => phone.show(page('Overview', 'About', 'Storage'));
  phone.on.About = () => phone.show(page('Device', 'Total 12.50'));
  return phone;
}
const ABOUT = ['tap: General', 'assert_visible: Overview', 'tap: About', 'assert_visible: Total 12.50'];

function wizard(lagMs, options) {
  const step = (n) => [...page(['Profile', 'Address', 'Review', 'Finished'][n]), { text: 'Next', y: 400, id: `next ${n}` }];
  const phone = new FakePhone(step(0), options);
  for (const n of [0, 1, 2]) phone.on[`next ${n}`] = () => phone.show(step(n + 1), lagMs);
  return phone;
}

const cart = (...names) =>
  new FakePhone(page('Cart', ...names.map((name) => (name.startsWith('-') ? name.slice(1) : [name, 'Remove']))));

describe.concurrent('replay', () => {
  test('reads nothing, whatever changes elsewhere', async () => {
    const result = await replay(ABOUT, settings(), settings({ extra: [{ text: '10:42', y: 600 }] }));
    expect(result).toMatchObject({ status: 'passed', mode: 'compiled', ocrCalls: 0, log: ['General', 'About'] });
  });

  test('asks a slow device for rows, at most once for each step', async () => {
    const phone = settings({ partial: true });
    expect(await replay(ABOUT, settings(), phone)).toMatchObject({ status: 'passed', ocrCalls: 0 });
    expect(phone.captures.filter((kind) => kind === 'full')).toHaveLength(1);
    expect(phone.captures.length).toBeLessThanOrEqual(1 + ABOUT.length);
  });

  test.each([{}, { partial: true }, { lagMs: 300 }])(
    'waits for a slower app where the next page has the same label: %j',
    async (options) => {
      const result = await replay(['tap: Next', 'tap: Next', 'tap: Next'], wizard(50), wizard(1100, options), {
        timeoutMs: 10_000,
      });
      expect(result).toMatchObject({ log: ['next 0', 'next 1', 'next 2'], ocrCalls: 0 });
    },
  );

  test('heals a moved row, and keeps the new place only when asked', async () => {
    const moved = () => settings({ rows: ['Wi-Fi', 'Erase All', 'General'] });
    const { cwd, steps, log } = await replay(ABOUT, settings(), moved());
    expect([steps.map(({ healed }) => healed), log]).toEqual([
      [true, false, false, false],
      ['General', 'About'],
    ]);
    expect((await play(moved(), ABOUT, { cwd, compiled: { replay: true, record: true } })).steps[0].healed).toBe(true);
    expect((await play(moved(), ABOUT, { cwd })).ocrCalls).toBe(0);
  });

  test.each([
    ['a second equal label is ambiguous', 'tap: Remove', ['Apples'], ['Apples', 'Bread'], []],
    [
      'swapped rows move the control',
      'tap: { text: Remove, right_of: Bread }',
      ['Apples', 'Bread'],
      ['Bread', 'Apples'],
      ['Remove Bread'],
    ],
    [
      'a new match above shifts an index',
      'tap: { text: Remove, index: 1 }',
      ['-Note', 'Apples', 'Bread'],
      ['Figs', 'Apples', 'Bread'],
      ['Remove Apples'],
    ],
    [
      'a nearer match wins below',
      'tap: { text: Remove, below: Fruit }',
      ['-Fruit', '-Note', 'Figs'],
      ['-Fruit', 'Dates', 'Figs'],
      ['Remove Dates'],
    ],
  ])('reaches the live verdict: %s', async (_name, step, before, after, log) => {
    expect((await replay([step], cart(...before), cart(...after))).log).toEqual(log);
  });

  test.each([
    ['a better match', [{ text: 'Allow Once', y: 300 }], { text: 'Allow', x: 150, y: 400 }, 'tap: Allow', ['Allow']],
    [
      'a twin in another colour and place',
      [{ text: 'Remove', y: 300 }],
      { text: 'Remove', x: 200, y: 400, colour: '#c00' },
      'tap: Remove',
      [],
    ],
  ])('notices %s that has appeared', async (_name, items, added, step, log) => {
    expect((await replay([step], new FakePhone(items), new FakePhone([...items, added]))).log).toEqual(log);
  });

  test('notices a negation at the end of the line above', async () => {
    const status = (text) =>
      new FakePhone([
        { text, y: 300 },
        { text: 'accepted', y: 321 },
      ]);
    expect((await replay(['assert_visible: accepted'], status('Your payment was'), status('Your payment was not'))).status).toBe(
      'failed',
    );
  });

  test('sees one changed digit where a label was absent', async () => {
    const result = await replay(['assert_not_visible: Errors 8'], cart('-Errors 3'), cart('-Errors 8'));
    expect(result.failure.code).toBe('still_visible');
  });

  test('sees a toast that has moved, though it is gone before the screen is read', async () => {
    const draft = (y) => {
      const phone = new FakePhone(page('Draft', 'Send'));
      phone.on.Send = () => {
        phone.show([...page('Draft', 'Send'), { text: 'Message sent', y }]);
        if (y !== 700) phone.show(page('Draft', 'Send'), 900);
      };
      return phone;
    };
    expect((await replay(['tap: Send', 'assert_visible: Message sent'], draft(700), draft(600))).status).toBe('passed');
  });

  test('finds a row that an edited list shows before the compiled distance', async () => {
    const list = (stops, size) => {
      let at = 0;
      const stop = () => [{ text: stops[at], y: 400, size }];
      const phone = new FakePhone(stop());
      phone.on.scroll = ({ from, to }) => {
        at = Math.max(0, Math.min(stops.length - 1, at + Math.sign(from.y - to.y)));
        phone.show(stop());
      };
      return phone;
    };
    const result = await replay(
      ['scroll_to: Paris', 'tap: Paris'],
      list(['Lima', 'Oslo', 'Paris'], 17),
      list(['Lima', 'Paris', 'Quito'], 22),
    );
    expect([result.status, result.log.at(-1)]).toEqual(['passed', 'Paris']);
  });

  test('the file is stable, holds no value, and outlives a failed compile', async () => {
    const cwd = scratch();
    const options = { cwd, compile: true, env: { ROW: 'General', TOKEN: 'Overview' }, timeoutMs: 1500 };
    const steps = ['tap: ${ROW}', 'assert_visible: ${TOKEN}'];
    await play(settings(), steps, options);
    const first = compiledIn(cwd);
    await play(settings(), steps, options);
    expect((await play(settings({ rows: [] }), steps, options)).status).toBe('failed');
    expect(compiledIn(cwd)).toBe(first);
    expect(first).not.toMatch(/General|Overview/);
    expect(JSON.parse(first).geometries['android 390x844'].map(({ step }) => step)).toEqual(['0']);
  });

  test('goes stale with a file that it runs, another geometry or another version', async () => {
    const cwd = scratch();
    const part = (text) => writeFileSync(join(cwd, 'part.yaml'), flow(['tap: General']) + text);
    const warned = async (phone = settings()) => (await play(phone, ['run: part.yaml'], { cwd })).warnings.join();
    part('');
    await play(settings(), ['run: part.yaml'], { cwd, compile: true });
    const other = () => settings({ platform: 'ios' });
    expect(await warned(other())).toMatch(/stale, as it was not compiled for ios 390x844/);
    await play(other(), ['run: part.yaml'], { cwd, compile: true });
    expect([await warned(), await warned(other())]).toEqual(['', '']);
    part('# edited');
    expect(await warned()).toMatch(/stale, as part.yaml has changed/);
    writeFileSync(join(cwd, 'flow.compiled.json'), '{ "version": 99 }');
    expect(await warned()).toMatch(/another version/);
  });
});

test('a target with an index replays over a compressed stream, with no OCR', async () => {
  const cwd = scratch();
  function streaming() {
    const phone = new FakePhone(page('Cart', ['Apples', 'Remove'], ['Bread', 'Remove']));
    const { capture } = phone.driver;
    phone.driver.nextFrame = () => new Promise(() => {});
    phone.driver.capture = async (progress, { fresh } = {}) => {
      const frame = await capture(progress);
      return fresh ? frame : { ...frame, ...(await throughJpeg(frame, 70)) };
    };
    return phone;
  }
  const steps = ['tap: { text: Remove, index: 1 }'];
  await play(streaming(), steps, { cwd, compile: true });
  const phone = streaming();
  expect([(await play(phone, steps, { cwd })).ocrCalls, phone.log]).toEqual([0, ['Remove Bread']]);
});
