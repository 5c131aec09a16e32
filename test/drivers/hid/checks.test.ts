import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { Progress } from '../../../src/core/progress.ts';
import hid from '../../../src/drivers/hid/index.ts';
import { driverContext, scratch } from '../../rigs/context.ts';
import { freePort, lacksCompiler, startBoard, TOKEN } from '../../rigs/hid/board.ts';

const progress = new Progress();
const result = (status, message) => ({ status, message: expect.stringMatching(message) });

/** Runs a check where the only programs are these shell scripts. */
function run(id, { programs = {}, address, options = {}, targets = [{ name: 'iphone', driver: 'hid', address, options }] }) {
  const PATH = scratch();
  for (const [name, script] of Object.entries(programs)) writeFileSync(join(PATH, name), `#!/bin/sh\n${script}`, { mode: 0o755 });
  const context = { ...driverContext({ env: { PATH, MIRROIR_HID_TOKEN: '' } }), targets };
  return hid.checks.find((check) => check.id === id).run(progress, context);
}

test('every check skips where no hid device is named', async () => {
  for (const { id } of hid.checks) expect((await run(id, { targets: [] })).status).toBe('skip');
});

test('a phone is identified by its port', async () => {
  const names = await Promise.all([undefined, '7300', '7301'].map((address) => hid.identify(progress, { address, options: {} })));
  expect(names).toEqual(['hid:7300', 'hid:7300', 'hid:7301']);
});

test.each([
  ['hid-frames', {}, result('fail', /not installed/)],
  ['hid-frames', { uxplay: 'echo UxPlay version 1.46' }, result('fail', /1.62 or later/)],
  ['hid-frames', { uxplay: 'echo UxPlay version 1.62' }, result('warn', /no PIN/)],
  ['hid-frames', { uxplay: 'echo UxPlay version 1.70' }, result('pass', /1.70/)],
  ['hid-gstreamer', { 'gst-inspect-1.0': '[ $2 != avdec_h264 ]' }, result('fail', /lacks avdec_h264$/)],
  ['hid-gstreamer', { 'gst-inspect-1.0': 'true' }, result('pass', /H.264/)],
])('%s with %j', async (id, programs, expected) => {
  expect(await run(id, { programs })).toMatchObject(expected);
});

test.skipIf(process.platform !== 'linux')('hid-avahi needs the daemon to be running', async () => {
  expect(await run('hid-avahi', { programs: { 'avahi-daemon': 'exit 1' } })).toMatchObject(result('fail', /not running/));
  expect(await run('hid-avahi', { programs: { 'avahi-daemon': 'true' } })).toMatchObject(result('pass', /running/));
});

test('a frames command must exist, and needs no UxPlay', async () => {
  const options = { frames: ['grab'] };
  expect(await run('hid-frames', { options })).toMatchObject(result('fail', /Cannot find the program "grab"/));
  expect(await run('hid-frames', { options, programs: { grab: '' } })).toMatchObject(result('pass', /grab/));
  expect((await run('hid-gstreamer', { options })).status).toBe('skip');
});

describe.skipIf(lacksCompiler()).concurrent('hid-board', () => {
  async function plugIn({ onTestFinished }, boardOptions) {
    const port = await freePort();
    const board = boardOptions && (await startBoard(port, boardOptions));
    onTestFinished(() => board?.unplug());
    return (options) => run('hid-board', { address: `${port}`, options: { listen: '127.0.0.1', ...options } });
  }

  test.for([
    [{}, { token: TOKEN }, result('pass', /127.0.0.1 answers/)],
    [{}, {}, result('fail', /was given none/)],
    [{ resetReason: 'brownout' }, { token: TOKEN }, result('warn', /brownout/)],
    [undefined, { waitSeconds: 0.1 }, result('fail', /No board called/)],
  ])('with the board %j and the options %j', async ([board, options, expected], t) => {
    expect(await (await plugIn(t, board))(options)).toMatchObject(expected);
  });

  test('prints the line that trusts a board with the original firmware', async (t) => {
    const check = await plugIn(t, { token: '' });
    const { status, hint } = await check({ token: TOKEN });
    expect([status, hint]).toEqual(['fail', expect.not.stringContaining(TOKEN)]);
    const { type, address, ...options } = JSON.parse(`{${hint.split('targets.json: ')[1]}}`).iphone;
    expect([type, options.trustAddress, (await check(options)).status]).toEqual(['hid', '127.0.0.1', 'pass']);
  });
});
