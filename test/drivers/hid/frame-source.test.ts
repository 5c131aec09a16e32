import { spawn, spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { findProgram, runProgram } from '../../../src/core/programs.ts';
import { Progress } from '../../../src/core/progress.ts';
import { frameSourceOf } from '../../../src/drivers/hid/frame-source.ts';
import { driverContext } from '../../rigs/context.ts';
import { freePort } from '../../rigs/hid/board.ts';
import { iphoneFor, lacksRig } from '../../rigs/hid/iphone.ts';

const progress = new Progress();
const canIsolate = spawnSync('unshare', ['-n', 'true']).status === 0;

test.skipIf(!canIsolate || !(process.env.CI || findProgram(['uxplay'], process.env)))(
  'the real UxPlay takes the arguments and builds the pipeline',
  async () => {
    // With no network and no D-Bus it can announce nothing, and stops at that last step of starting up.
    const context = driverContext();
    const env = { ...context.env, DBUS_SYSTEM_BUS_ADDRESS: `unix:path=${join(context.cwd, 'no-bus')}` };
    const { program, args, mend } = await frameSourceOf(progress, { options: {} }, context);
    const run = async (list) => {
      const script = ['-n', 'sh', '-c', 'exec "$@" 3>/dev/null 2>&1', 'sh', program, ...list];
      return (await runProgram(progress, 'unshare', script, { timeoutMs: 100_000, env })).stdout;
    };
    const log = await run(args);
    expect(log).toMatch(/dns-?sd/i);
    expect(log).not.toMatch(/unknown option|invalid|parse_launch|Failed to initialize/i);
    expect(mend(log)).toMatch(/Start the Avahi daemon/);
    expect(await run([...args, '-nonsense'])).toMatch(/unknown option/);
  },
);

describe.skipIf(lacksRig()).concurrent('frame sources', () => {
  test('a newer UxPlay gets a PIN, which the user is told', async (t) => {
    const phone = await iphoneFor(t, { airplay: { version: '1.73.2' } });
    await phone.connect({ receiverName: 'Rack 2; $HOME' });
    const args = phone.airplay.args();
    const after = (flag) => args[args.indexOf(flag) + 1];
    expect([after('-n'), after('-vsync'), after('-reg')]).toEqual(['Rack 2; $HOME', 'no', expect.stringMatching(/register$/)]);
    expect(phone.context.notices).toEqual([expect.stringContaining(`"Rack 2; $HOME". The PIN is ${after('-pin')}.`)]);
  });

  test('a command can read a receiver that outlives each run, though the screen is still', async (t) => {
    const phone = await iphoneFor(t);
    const address = ['host=127.0.0.1', `port=${await freePort()}`];
    const sink = `videoconvert ! video/x-raw,format=I420,colorimetry=1:4:0:0 ! jpegenc quality=90 ! tcpserversink ${address.join(' ')}`;
    const receiver = spawn(join(phone.airplay.bin, 'uxplay'), ['-vs', sink], { stdio: 'ignore' });
    t.onTestFinished(() => void receiver.kill('SIGKILL'));
    // The reader tries until the receiver has started.
    const reader = `until gst-launch-1.0 -q tcpclientsrc ${address.join(' ')} ! fdsink sync=false; do sleep 0.2; done`;
    const frames = ['sh', '-c', reader];
    await (await phone.connect({ frames })).close(progress);
    expect(await (await phone.connect({ frames })).capture(progress)).toMatchObject({ width: 500, height: 1080 });
  });

  test('a command that fails at once is reported with its last words, and the port is freed', async (t) => {
    const phone = await iphoneFor(t);
    const frames = ['sh', '-c', 'echo "/dev/video9: No such file" >&2; exit 4'];
    await expect(phone.connect({ frames })).rejects.toThrow(
      'sh ended (exit code 4) before its first frame: /dev/video9: No such file',
    );
    await phone.connect();
  });

  test('a phone that never mirrors is told how to', async (t) => {
    const phone = await iphoneFor(t);
    phone.airplay.mirroring = false;
    await expect(phone.connect({ waitSeconds: 3 })).rejects.toMatchObject({
      message: 'UxPlay gave no picture within 3 s',
      hint: expect.stringContaining(`Screen Mirroring and choose "mirroir ${phone.port}"`),
    });
  });
});
