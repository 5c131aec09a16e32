import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import android from '../../../src/drivers/android/index.ts';
import { AdbServer } from '../../../src/drivers/android/server.ts';
import { ADB, freePort, NO_ADB, privateEnv, startAdbServer } from '../../rigs/android/adb-server.ts';
import { driverContext, scratch } from '../../rigs/context.ts';
import { eventually, progress, retimed, targetOf, useAdbServer } from './connected.ts';

const doctor = (id, env, targets = []) =>
  android.checks.find((check) => check.id === id).run(progress, { ...driverContext({ env }), targets });
const command = (name, values, env) =>
  android.commands.find((each) => each.name === name).run(progress, values, driverContext({ env }));

test.each([
  [{}, {}, '127.0.0.1:5037'],
  [{ ANDROID_ADB_SERVER_PORT: '6000', ANDROID_ADB_SERVER_ADDRESS: 'lab' }, {}, 'lab:6000'],
  [{ ADB_SERVER_SOCKET: 'tcp:lab:6001', ANDROID_ADB_SERVER_PORT: '6000' }, {}, 'lab:6001'],
  [{ ADB_SERVER_SOCKET: 'tcp:6002' }, {}, '127.0.0.1:6002'],
  [{ ADB_SERVER_SOCKET: 'tcp:[::1]:6003' }, {}, '::1:6003'],
  [{ ADB_SERVER_SOCKET: 'tcp:6002' }, { adbHost: 'shelf', adbPort: 6004 }, 'shelf:6004'],
])('%j and %j name the server %s', (env, options, name) => {
  expect(new AdbServer(env, options).name).toBe(name);
});

describe.skipIf(NO_ADB)('finding Android phones', () => {
  const suite = useAdbServer();
  const context = (env) => driverContext({ env: { ...suite.server.env, ...env } });
  const discover = () => android.discover(progress, context());

  test('a ready phone is listed, passes the doctor, and is sent no input', async () => {
    expect(await doctor('android-phones', suite.server.env)).toMatchObject({ status: 'skip' });
    await expect(android.connect(progress, targetOf(), context())).rejects.toThrow('No Android device is connected');
    const { device, env, calls } = await suite.plug();
    expect(await discover()).toEqual([{ device, description: 'Demo Phone' }]);
    for (const id of ['adb', 'android-phones']) expect(await doctor(id, env, [targetOf()])).toMatchObject({ status: 'pass' });
    expect(calls.map(([name]) => name)).not.toContain('input');
  });

  test.each([
    ['asleep', { asleep: true }, /WAKEUP/],
    ['locked', { locked: true }, /Unlock it\./],
    ['starting', { starting: true }, /finished starting/],
    ['too old', { features: '' }, /Android 7/],
    ['unauthorized', { unauthorized: true }, /Allow USB debugging/],
    ['offline', {}, /adb reconnect/],
  ])('a phone that is %s has its own message and mend everywhere', async (state, fault, mend) => {
    const server = await startAdbServer();
    onTestFinished(server.close);
    const { serial, env, unplug } = await suite.plug({ ...fault, server, attach: state !== 'unauthorized' });
    // adb would wait ten seconds for the owner to accept.
    if (state === 'unauthorized') server.ask(`host:connect:${serial}`).catch(() => {});
    if (state === 'offline') unplug();
    const hint = expect.stringMatching(mend);
    await eventually(async () => (await android.discover(progress, context(env)))[0]?.problem).toEqual({ state, hint });
    const failure = { message: `The phone ${serial} is ${state}`, hint };
    await expect(android.connect(progress, targetOf(), context(env))).rejects.toMatchObject(failure);
    for (const targets of [[], [targetOf(serial)]])
      expect(await doctor('android-phones', env, targets)).toEqual({ status: 'fail', ...failure });
  });

  test('with several phones it takes the one named, or ANDROID_SERIAL, and never guesses', async () => {
    const [first, second] = [await suite.plug({ serialNumber: 'A' }), await suite.plug({ serialNumber: 'B', locked: true })];
    const identify = (address, env) => android.identify(progress, targetOf(address), context(env));
    expect(await identify(first.serial, { ANDROID_SERIAL: second.serial })).toBe('android:A');
    expect(await identify(undefined, { ANDROID_SERIAL: second.serial })).toBe('android:B');
    await expect(identify()).rejects.toMatchObject({ code: 'bad_input', hint: expect.stringContaining(second.device) });
    await expect(identify('R58M')).rejects.toThrow('No Android device "R58M" is connected');
    expect(await doctor('android-phones', first.env)).toMatchObject({ status: 'warn' });
    Object.assign(first.state, { emulator: true });
    expect(await identify(first.serial)).toContain(first.serial);
  });

  test('without adb, discovery is empty and the doctor fails only where it is wanted', async () => {
    const env = {
      ...privateEnv(await freePort(), scratch()),
      ADB_PATH: undefined,
      PATH: scratch(),
      ANDROID_HOME: undefined,
      ANDROID_SDK_ROOT: undefined,
    };
    expect(await android.discover(progress, driverContext({ env }))).toEqual([]);
    expect(await doctor('adb', env)).toMatchObject({ status: 'skip' });
    expect(await doctor('adb', env, [targetOf()])).toMatchObject({ status: 'fail', message: 'adb is not installed' });
    expect(await doctor('adb', { ...env, ADB_PATH: join(scratch(), 'adb') })).toMatchObject({ status: 'fail' });
    expect(await doctor('adb', { ...env, ANDROID_ADB_SERVER_PORT: 'x' })).toMatchObject({ status: 'fail' });
    const elsewhere = { ADB_SERVER_SOCKET: `localfilesystem:${join(scratch(), 'none')}` };
    expect(await doctor('adb', elsewhere, [targetOf()])).toMatchObject({
      status: 'fail',
      message: expect.stringContaining('Cannot reach'),
    });
  });

  test('starts the server that ADB_PATH names when none is running', async () => {
    const [port, home] = [await freePort(), scratch()];
    const env = { ...privateEnv(port, home), HOME: home, TMPDIR: home, PATH: home };
    onTestFinished(() => void execFileSync(ADB, ['-P', String(port), 'kill-server'], { env }));
    await android.discover(progress, driverContext({ env }));
    expect(await new AdbServer(env).isRunning(progress)).toBe(true);
  });

  test('devices connect attaches a phone, and explains a failure', async () => {
    const { serial, device, env } = await suite.plug({ attach: false });
    expect(await command('connect', [serial], env)).toContain(`--device ${device}`);
    expect(await discover()).toMatchObject([{ device }]);
    await expect(command('connect', [`127.0.0.1:${await freePort()}`], env)).rejects.toMatchObject({ code: 'device_error' });
    await expect(command('connect', ['a b'], env)).rejects.toMatchObject({ code: 'bad_input' });
  });

  test.each([
    ['OKAY', 'Successfully paired to 127.0.0.1:1 [guid=adb-1]', /^Paired/],
    ['OKAY', 'Failed: Wrong password or connection was dropped.', /Cannot pair.*Wrong password/],
    ['FAIL', 'unknown host service', /too old/],
  ])('devices pair reads the answer %s %s', async (status, answer, outcome) => {
    // Pairing needs TLS and a newer adb than Debian's, so this stands in for the server.
    const requests = [];
    const server = createServer((socket) =>
      socket
        .on('error', () => {})
        .on('data', (data) => {
          requests.push(String(data).slice(4));
          const [kind, text] = requests.at(-1) === 'host:version' ? ['OKAY', '0029'] : [status, answer];
          socket.end(kind + text.length.toString(16).padStart(4, '0') + text);
        }),
    );
    await once(server.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void server.close());
    const env = privateEnv(server.address().port, scratch());
    expect(await command('pair', ['127.0.0.1:1', '012345'], env).catch(({ message }) => message)).toMatch(outcome);
    expect(requests.at(-1)).toBe('host:pair:012345:127.0.0.1:1');
    for (const values of [
      ['127.0.0.1', '012345'],
      ['127.0.0.1:1', '12'],
    ])
      await expect(command('pair', values, env)).rejects.toMatchObject({ code: 'bad_input' });
  });
});

describe.skipIf(NO_ADB)('losing an Android phone', () => {
  const { connect } = useAdbServer();

  test('a silent phone is lost, even during a call that may take minutes', async () => {
    const { driver, state } = await connect();
    state.silent = true;
    const call = driver.shell(
      retimed((ms) => (ms < 20_000 ? ms / 20 : ms)),
      'true',
    );
    await expect(call).rejects.toMatchObject({ code: 'device_lost', message: expect.stringContaining('stopped answering') });
    state.silent = false;
    await expect(driver.capture(progress)).rejects.toMatchObject({ code: 'device_lost' });
    await expect(driver.close(progress)).resolves.toBeUndefined();
  });

  test('a slow command on a phone that still answers is left to finish', async () => {
    const { driver } = await connect();
    const quickToAsk = retimed((ms) => (ms < 5000 ? 20 : ms));
    expect(await driver.shell(quickToAsk, 'sleep 0.3; echo done')).toMatchObject({ stdout: 'done\n' });
  });

  test.each(['between calls', 'during a capture'])('a phone unplugged %s is lost at once', async (when) => {
    const { driver, state, unplug, ran } = await connect();
    state.profile.rawMs = 30_000;
    if (when === 'between calls') unplug();
    const outcome = driver.capture(progress).catch((error) => error);
    if (when !== 'between calls') await eventually(() => ran('screencap').length).toBe(1);
    unplug();
    expect(await outcome).toMatchObject({ code: 'device_lost', message: expect.stringContaining('was disconnected') });
  });
});
