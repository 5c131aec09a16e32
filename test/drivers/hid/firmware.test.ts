import { once } from 'node:events';
import { createServer } from 'node:net';
import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { Progress } from '../../../src/core/progress.ts';
import { admit } from '../../../src/drivers/hid/handshake.ts';
import { Link } from '../../../src/drivers/hid/link.ts';
import { lacksCompiler, startBoard, TOKEN } from '../../rigs/hid/board.ts';
import { iosInput } from '../../rigs/hid/ios-input.ts';

const progress = new Progress();
const eventually = (check) => vi.waitFor(check, { timeout: 30_000 });

/** The sketch on a bare socket. */
async function openBoard({ onTestFinished }, { authorise = true } = {}) {
  const links = [];
  const server = createServer((socket) => {
    links.push(new Link(socket));
    links.at(-1).greeting.catch(() => {});
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const board = await startBoard(server.address().port);
  onTestFinished(() => {
    board.unplug();
    server.close();
  });
  const input = iosInput(board, { width: 390, height: 844 });
  const [reports, keys] = [[], []];
  board.on('report', (id, bytes) => reports.push({ id, bytes }));
  input.on('key', (pressed) => keys.push(pressed.join('+')));
  const [[descriptor], [power]] = await Promise.all([once(board, 'descriptor'), once(board, 'power')]);
  await eventually(() => expect(links.length && reports.length).toBe(3));
  const [link] = links;
  await link.greeting;
  if (authorise) await admit(progress, link, { options: {} }, TOKEN);
  reports.length = 0;
  return { board, input, reports, keys, descriptor, power, links, link, ask: (line) => link.ask(progress, line, 30_000) };
}

/** The bytes of each input report, by id. */
function reportSizes(descriptor) {
  const [state, sizes] = [{ depth: 0 }, {}];
  for (let at = 0; at < descriptor.length; at += 1 + (descriptor[at] & 3)) {
    const [tag, value] = [descriptor[at] & 0xfc, descriptor[at + 1]];
    const field = { 132: 'id', 116: 'bits', 148: 'count' }[tag];
    if (field) state[field] = value;
    if (tag === 0x80) sizes[state.id] = (sizes[state.id] ?? 0) + (state.bits * state.count) / 8;
    state.depth += (tag === 0xa0) - (tag === 0xc0);
  }
  expect(state.depth).toBe(0);
  return sizes;
}

describe.skipIf(lacksCompiler()).concurrent('the firmware', () => {
  test('sends reports of the sizes that its descriptor declares', async (context) => {
    const { ask, reports, descriptor } = await openBoard(context);
    for (const line of ['move 1 1', 'abs 1 1', 'key volume_up']) await ask(line);
    await eventually(() =>
      expect(Object.fromEntries(reports.map(({ id, bytes }) => [id, bytes.length]))).toEqual(reportSizes(descriptor)),
    );
  });

  test('declares itself self-powered, able to wake the phone, and in need of 100 mA', async (context) => {
    const { power } = await openBoard(context);
    expect({ attributes: power[0], milliamps: power[1] * 2 }).toEqual({ attributes: 0xe0, milliamps: 100 });
  });

  test('obeys no one who has not proved the token, and hangs up on them', async (context) => {
    const { ask, reports, link } = await openBoard(context, { authorise: false });
    expect(await link.greeting).toMatch(/^hello power-on \d+$/);
    expect([await ask('ping'), await ask('click'), await ask('auth ')]).toEqual(['ok', 'err not authorised', 'err wrong token']);
    const ownProof = (await ask('prove 1234')).split(' ')[3];
    expect([await ask(`auth ${ownProof}`), await ask('type x')]).toEqual(['err wrong token', 'err not authorised']);
    expect(reports).toEqual([]);
    await eventually(() => expect(link.open).toBe(false));
  });

  test('moves in a straight line at a constant pace, and homes left before up', async (context) => {
    const { ask, reports } = await openBoard(context);
    const moves = () => reports.map(({ bytes }) => [bytes.readInt8(1), bytes.readInt8(2)]);
    await ask('move -21 28');
    await ask('home');
    const homing = [...Array(25).fill([-127, 0]), ...Array(25).fill([0, -127])];
    await eventually(() => expect(moves()).toEqual([[-6, 8], [-6, 8], [-6, 8], [-3, 4], ...homing]));
  });

  test('jumps and glides to absolute positions, pressing with that mouse', async (context) => {
    const { ask, reports } = await openBoard(context);
    for (const line of ['abs 1000 32767', 'press', 'abs 1600 32767 300', 'release']) await ask(line);
    await eventually(() =>
      expect(reports.map(({ id, bytes }) => `${id} ${bytes[0]} ${bytes.readUInt16LE(1)}`)).toEqual([
        '10 0 1000',
        '10 1 1000',
        '10 1 1300',
        '10 1 1600',
        '10 0 1600',
      ]),
    );
  });

  test('types all of ASCII and presses combinations', async (context) => {
    const { ask, keys, input } = await openBoard(context);
    const ascii = String.fromCharCode(...Array.from({ length: 95 }, (_, i) => 32 + i));
    for (const line of [`type ${ascii}`, 'key cmd+space', 'key shift+tab', 'key volume_down']) expect(await ask(line)).toBe('ok');
    await eventually(() => expect([keys, input.keyDown]).toEqual([[...ascii, 'Meta+ ', 'Shift+Tab', 'AudioVolumeDown'], false]));
  });

  test('refuses bad commands whole', async (context) => {
    const { ask, reports } = await openBoard(context);
    const replies = {
      dance: 'err unknown command',
      'key cmd+': 'err unknown key',
      'key a+b': 'err unknown key',
      'type café': 'err not ascii',
      'scroll 128 0': 'err out of range',
      'abs -1 0': 'err out of range',
      'move 99999999999999999999 0': 'err out of range',
      [`type ${'x'.repeat(300)}`]: 'err line too long',
      '\n \r\n  move x  \r': 'ok',
    };
    for (const [line, reply] of Object.entries(replies)) expect(await ask(line)).toBe(reply);
    expect(reports).toEqual([]);
  });

  test('answers any line with one reply', async (context) => {
    const { ask } = await openBoard(context);
    const name = fc.constantFrom('move', 'abs', 'scroll', 'key', 'type', 'press', 'release', 'prove', 'x');
    const word = fc.oneof(fc.string({ unit: 'binary', maxLength: 3 }), fc.integer({ min: -40, max: 40 }), fc.maxSafeInteger());
    const property = fc.asyncProperty(name, fc.array(word, { maxLength: 3 }), async (first, rest) => {
      expect(await ask([first, ...rest].join(' ').replaceAll('\n', ''))).toMatch(/^(ok|err )/);
    });
    await fc.assert(property, { seed: 1, numRuns: 100 });
  });

  test('lets go and calls again when the link drops', async (context) => {
    const { ask, input, link, links } = await openBoard(context);
    await ask('press');
    await eventually(() => expect(input.down).toBe(true));
    link.drop('Dropped');
    await eventually(() => expect([input.down, links.length]).toEqual([false, 2]));
  });

  test('lets go when the computer falls silent', async (context) => {
    const { ask, input, link } = await openBoard(context);
    await ask('press');
    await eventually(() => expect([input.down, link.open]).toEqual([false, false]));
  });

  test('is restarted by its watchdog when USB hangs', async (context) => {
    const { board, ask, links } = await openBoard(context);
    board.hang();
    await expect(ask('click')).rejects.toThrow('dropped the link');
    await eventually(async () => expect(await links[1]?.greeting).toMatch(/^hello watchdog /));
  });
});
