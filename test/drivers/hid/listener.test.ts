import { once } from 'node:events';
import { connect } from 'node:net';
import { createInterface } from 'node:readline';
import { describe, expect, test } from 'vitest';
import { Progress } from '../../../src/core/progress.ts';
import { BoardListener } from '../../../src/drivers/hid/listener.ts';
import { driverContext } from '../../rigs/context.ts';
import { freePort, lacksCompiler, startBoard, TOKEN } from '../../rigs/hid/board.ts';

const progress = new Progress();

async function listen({ onTestFinished }, options = {}) {
  const port = await freePort();
  const context = driverContext({ env: { MIRROIR_HID_TOKEN: TOKEN } });
  const target = { name: 'iphone', driver: 'hid', address: `${port}`, options: { listen: '127.0.0.1', ...options } };
  const listener = await BoardListener.open(progress, target, context);
  onTestFinished(() => listener.close());
  return {
    listener,
    context,
    target,
    async plugIn(boardOptions) {
      const board = await startBoard(port, boardOptions);
      onTestFinished(() => board.unplug());
    },
    /** A caller that greets as a board does, and replies as told. */
    call(replyTo) {
      const socket = connect(port, '127.0.0.1').on('error', () => {});
      const heard = [];
      socket.write('hello power-on 5\n');
      createInterface({ input: socket })
        .on('error', () => {})
        .on('line', (line) => heard.push(line) && socket.write(replyTo(line) ?? ''));
      return { socket, heard, closed: new Promise((resolve) => socket.on('close', resolve)) };
    },
  };
}

const original = (replies) => (line) => ({ prove: 'err unknown command\n', ping: 'ok\n', ...replies })[line.split(' ')[0]];

describe.concurrent('the board link', () => {
  test.skipIf(lacksCompiler())('admits the board with the token, and keeps to it', async (t) => {
    const { listener, plugIn, context, call } = await listen(t);
    await plugIn({ serialNumber: 255 });
    const board = await listener.board(progress);
    expect([board.id, context.secrets]).toEqual(['0000000000ff', [TOKEN]]);
    await plugIn({ serialNumber: 2 });
    await call(original()).closed;
    await progress.sleep(1000);
    expect(await listener.board(progress)).toBe(board);
  });

  test.skipIf(lacksCompiler())('names a board with another token', async (t) => {
    const { listener, plugIn } = await listen(t);
    await plugIn({ token: 'some-other-token-altogether' });
    await expect(listener.board(progress)).rejects.toMatchObject({
      code: 'setup',
      message: expect.stringMatching(/another token/),
    });
  });

  test('sends a caller with a false proof nothing but the challenge, even at the trusted address', async (t) => {
    const { call } = await listen(t, { trustAddress: '127.0.0.1' });
    const { heard, closed } = call(() => `ok ${'0'.repeat(12)} ${'0'.repeat(32)} ${'0'.repeat(64)}\n`);
    await closed;
    expect(heard).toEqual([expect.stringMatching(/^prove [\da-f]{32}$/)]);
  });

  test('refuses a board without a token at any address but the trusted one', async (t) => {
    const { listener, call } = await listen(t, { trustAddress: '127.0.0.2' });
    call(original());
    await expect(listener.board(progress)).rejects.toThrow('its firmware has no token');
  });

  test('drops the link when a command times out, and never sends it again', async (t) => {
    const { listener, call } = await listen(t, { trustAddress: '127.0.0.1' });
    const first = call(original());
    const { link } = await listener.board(progress);
    await expect(link.ask(progress, 'type hunter2', 50)).rejects.toThrow(/^The board did not answer "type" within 0.05 s$/);
    await first.closed;
    const second = call(original());
    await listener.board(progress);
    expect([...first.heard, ...second.heard].filter((line) => line.startsWith('type'))).toEqual(['type hunter2']);
  });

  test('keeps an echo of typed text out of the error', async (t) => {
    const { listener, call } = await listen(t, { trustAddress: '127.0.0.1' });
    call(original({ type: 'err cannot type hunter2\n' }));
    const { link } = await listener.board(progress);
    await expect(link.send(progress, 'type hunter2')).rejects.toThrow(/^The board refused "type"$/);
  });

  test.for(['ok\nok\n', 'x'.repeat(1000)])('drops a board that speaks out of turn (%#)', async (click, t) => {
    const { listener, call } = await listen(t, { trustAddress: '127.0.0.1' });
    const { socket } = call(original({ click }));
    const { link } = await listener.board(progress);
    await Promise.all([once(socket, 'close'), expect(link.send(progress, 'click')).rejects.toThrow('out of turn')]);
  });

  test('names a port that is taken, a bad port and a short token', async (t) => {
    const { target, context } = await listen(t);
    const open = (change) => BoardListener.open(progress, { ...target, ...change }, context);
    await expect(open({})).rejects.toThrow(/Cannot listen.*EADDRINUSE/);
    await expect(open({ address: '70000' })).rejects.toThrow('"70000" is not a port');
    await expect(open({ options: { ...target.options, token: 'short' } })).rejects.toThrow('shorter than 16');
  });
});
