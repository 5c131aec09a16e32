import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { findProgram } from '../../../src/core/programs.ts';
import { Progress } from '../../../src/core/progress.ts';
import { NO_ADB } from '../../rigs/android/index.ts';
import { scratch } from '../../rigs/context.ts';
import { eventually, progress, useAdbServer } from './connected.ts';

const JAVA_CRASH = [
  '01-02 10:00:00.000  4321  4321 E AndroidRuntime: FATAL EXCEPTION: main',
  '01-02 10:00:00.000  4321  4321 E AndroidRuntime: Process: com.example.shop, PID: 4321',
  '01-02 10:00:00.000  4321  4321 E AndroidRuntime: java.lang.IllegalStateException: empty cart',
];

function fileWith(name, content) {
  const file = join(scratch(), name);
  writeFileSync(file, content);
  return file;
}

describe.skipIf(NO_ADB)('apps and settings on Android', () => {
  const { connect } = useAdbServer();

  test('launches, stops and clears by package or by a name that matches one', async () => {
    const { driver, ran } = await connect();
    await driver.launch(progress, 'com.example.shop');
    expect(await driver.currentApp(progress)).toEqual({ id: 'com.example.shop' });
    await driver.launch(progress, 'Settings');
    expect(await driver.currentApp(progress)).toEqual(await driver.resolveApp(progress, 'settings'));
    await driver.resetApp(progress, 'Shop');
    await driver.clearState(progress, 'Shop');
    expect([ran('am').at(-1), ran('pm').at(-1)]).toEqual(['force-stop com.example.shop', 'clear com.example.shop']);
    await expect(driver.launch(progress, 'com.example.shpo')).rejects.toMatchObject({
      message: 'com.example.shpo is not installed',
      hint: 'Did you mean "com.example.shop"?',
    });
  });

  test('finds any other name in the app drawer, but erases nothing on the strength of that', async () => {
    const { driver, state, ran } = await connect({ apps: ['com.example.shop', 'org.other.shop'] });
    const hands = {
      act: (input) => input(progress),
      isVisible: async () => false,
      scrollTo: async () => {},
      async tap() {
        state.front = 'org.other.shop';
      },
    };
    await driver.launch(progress, 'Shop', hands);
    expect(ran('input')).toEqual(['keyevent KEYCODE_HOME', 'swipe 135 450 135 150 200']);
    expect(await driver.resolveApp(progress, 'Shop')).toEqual({ id: 'org.other.shop', name: 'Shop' });
    await expect(driver.clearState(progress, 'Shop')).rejects.toMatchObject({
      hint: 'Give its package name: com.example.shop or org.other.shop.',
    });
    expect(ran('pm')).toEqual([]);
  });

  test('installs, lists and uninstalls, leaving no file behind', async () => {
    const { driver, tmp } = await connect({ apps: [] });
    await driver.installApp(progress, fileWith("it's new.apk", 'package com.example.fresh\n'));
    expect(await driver.listApps(progress)).toEqual([{ id: 'com.example.fresh' }]);
    await driver.uninstallApp(progress, 'Fresh');
    expect(await driver.resolveApp(progress, 'Fresh')).toBeUndefined();
    await expect(driver.installApp(progress, fileWith('junk.apk', 'junk'))).rejects.toThrow('INSTALL_PARSE_FAILED_NOT_APK');
    await expect(driver.installApp(progress, 'app.aab')).rejects.toThrow('not an APK');
    await expect(driver.installApp(progress, join(scratch(), 'gone.apk'))).rejects.toThrow('There is no file');
    expect(readdirSync(tmp)).toEqual([]);
  });

  test('grants permissions by short or full name, and passes on a refusal', async () => {
    const { driver, ran } = await connect();
    for (const name of ['camera', 'location', 'android.permission.CAMERA']) await driver.grantPermission(progress, 'Shop', name);
    const granted = ran('pm').map((line) => line.replace('grant com.example.shop android.permission.', ''));
    expect(granted).toEqual(['CAMERA', 'ACCESS_COARSE_LOCATION', 'ACCESS_FINE_LOCATION', 'CAMERA']);
    await expect(driver.grantPermission(progress, 'Shop', 'microphone')).rejects.toThrow('has not requested');
  });

  test.each([
    [33, ['READ_MEDIA_IMAGES', 'POST_NOTIFICATIONS']],
    [32, ['READ_EXTERNAL_STORAGE']],
  ])('grants photos and notifications by the names of API %i', async (sdk, names) => {
    const { driver, ran } = await connect({ sdk });
    for (const name of ['photos', 'notifications']) await driver.grantPermission(progress, 'Shop', name);
    expect(ran('pm')).toEqual(names.map((name) => `grant com.example.shop android.permission.${name}`));
  });

  test('opens a URL as it is written, and fails when nothing takes it', async () => {
    const { driver, calls } = await connect();
    const url = "shop://item?a=1&b=$(x);'c'#d";
    await driver.openUrl(progress, url);
    expect(calls.at(-1).at(-1)).toBe(url);
    await expect(driver.openUrl(progress, 'unknown://x')).rejects.toThrow('unable to resolve Intent');
  });

  test('refuses to cut the network that adb is using', async () => {
    const { driver, ran } = await connect();
    for (const mode of ['wifi_off', 'airplane_on']) await expect(driver.setNetwork(progress, mode)).rejects.toThrow('would cut');
    await driver.setNetwork(progress, 'cellular_off');
    expect(ran('svc')).toEqual(['data disable']);
  });

  test.each(['reset', 'close'])('%s puts back the radios and the rotation', async (end) => {
    const { driver, state } = await connect({ emulator: true });
    const before = { ...state.settings };
    for (const mode of ['wifi_off', 'wifi_on', 'wifi_off', 'airplane_on']) await driver.setNetwork(progress, mode);
    await driver.rotate(progress, 'landscape_right');
    expect([state.settings.wifi_on, state.settings.airplane_mode_on, state.rotation]).toEqual(['0', '1', 3]);
    await driver[end](progress);
    expect([state.settings, state.rotation]).toEqual([before, 0]);
  });

  test('turns a tablet by its shape, and fails where the app will not turn', async () => {
    const { driver, state } = await connect({ physical: { width: 600, height: 270 } });
    await driver.rotate(progress, 'portrait');
    expect(await driver.capture(progress)).toMatchObject({ width: 270, height: 600 });
    state.portraitOnly = true;
    const impatient = new Progress({ clock: { ...progress.clock, now: () => performance.now() * 50 } });
    await expect(driver.rotate(impatient, 'landscape')).rejects.toThrow('did not turn to landscape');
  });

  test('the log covers this scenario alone, and names the crash of an app', async () => {
    const { driver, state, logcat } = await connect();
    logcat(...JAVA_CRASH);
    expect(await driver.deviceLog(progress)).toEqual({
      text: `${JAVA_CRASH.join('\n')}\n`,
      crash: 'com.example.shop crashed: java.lang.IllegalStateException: empty cart',
    });
    for (const entry of state.log) entry.ms--;
    await driver.reset(progress);
    expect(await driver.deviceLog(progress)).toEqual({ text: '' });
  });

  test('pushes and pulls files, and keeps no part of one that failed', async () => {
    const { driver } = await connect();
    const [bytes, folder] = [randomBytes(3_000_000), scratch()];
    await driver.pushFile(progress, fileWith('a b.bin', bytes), '/sdcard/');
    await driver.pullFile(progress, '/sdcard/a b.bin', join(folder, 'back.bin'));
    expect(readFileSync(join(folder, 'back.bin')).equals(bytes)).toBe(true);
    await driver.pushFile(progress, fileWith('x', 'x'), '/sdcard/x.private');
    for (const remote of ['/sdcard/none', '/sdcard', '/sdcard/x.private'])
      await expect(driver.pullFile(progress, remote, join(folder, 'no'))).rejects.toMatchObject({ code: 'step_failed' });
    await expect(driver.pushFile(progress, fileWith('x', 'x'), '/system/x')).rejects.toThrow('Read-only');
    expect(readdirSync(folder)).toEqual(['back.bin']);
  });

  test('runs a shell command, even a malformed one, and dumps the accessibility tree', async () => {
    const { driver, state, tmp } = await connect();
    expect(await driver.shell(progress, 'echo é; cat; echo no >&2; exit 7')).toEqual({
      stdout: 'é\n',
      stderr: 'no\n',
      exitCode: 7,
    });
    expect((await driver.shell(progress, "echo 'open")).exitCode).not.toBe(0);
    await expect(driver.shell(progress, `: ${'x'.repeat(70_000)}`)).rejects.toMatchObject({ code: 'bad_input' });
    expect(await driver.uiDump(progress)).toMatch(/^<\?xml.*<\/hierarchy>$/);
    state.restless = true;
    await expect(driver.uiDump(progress)).rejects.toThrow('could not get idle state');
    expect(readdirSync(tmp)).toEqual([]);
  });

  describe.skipIf(!findProgram(['ffmpeg'], process.env) && !process.env.CI)('video', () => {
    const secondsOf = (file) =>
      Number(execFileSync('ffprobe', ['-v', 'error', '-show_entries', 'format=duration', '-of', 'csv=p=0', file]));

    test('goes on past the limit of an older phone, as one file', async () => {
      const [video, folder] = [join(scratch(), 'clip.mp4'), scratch()];
      execFileSync('ffmpeg', ['-v', 'error', '-f', 'lavfi', '-i', 'color=s=64x64:d=1', video]);
      const { driver, ran, tmp } = await connect({ sdk: 30, video, videoSeconds: [0.1] });
      const stop = await driver.recordVideo(progress, join(folder, "it's.mp4"));
      await eventually(() => ran('screenrecord').length).toBe(3);
      await stop(progress);
      expect(secondsOf(join(folder, "it's.mp4"))).toBeCloseTo(2, 0);
      expect([readdirSync(folder), readdirSync(tmp)]).toEqual([["it's.mp4"], []]);
    });

    test("passes on the encoder's refusal", async () => {
      const { driver, ran } = await connect();
      const stop = await driver.recordVideo(progress, join(scratch(), 'video.mp4'));
      await expect(stop(progress)).rejects.toThrow('unable to configure');
      expect(ran('screenrecord')[1]).toContain('--time-limit 0');
    });
  });
});
