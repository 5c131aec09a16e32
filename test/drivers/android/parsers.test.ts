import { existsSync, readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { packagesNamed, parseLaunchable } from '../../../src/drivers/android/app-names.ts';
import { packetReader } from '../../../src/drivers/android/channel.ts';
import { parseDisplay } from '../../../src/drivers/android/display.ts';
import { FingerTracker, parseEvent, parseTouchscreens } from '../../../src/drivers/android/getevent.ts';
import { parseCondition, parseDevices } from '../../../src/drivers/android/listing.ts';
import { findCrash } from '../../../src/drivers/android/logcat.ts';
import { parseRaw } from '../../../src/drivers/android/screencap.ts';
import { isOnNetwork } from '../../../src/drivers/android/switches.ts';
import { parseForeground, parseKeyboardTop, parseProtected } from '../../../src/drivers/android/windows.ts';
import { SAMPLES } from './connected.ts';

const SEEDED = { seed: 5, numRuns: 300 };

describe.skipIf(!existsSync(SAMPLES))('real command output', () => {
  const sample = (name) => readFileSync(`${SAMPLES}/${name}.txt`, 'utf8');

  test('the app in front', () => {
    expect(parseForeground(sample('dumpsys-activity-resumed'))).toBe('com.cyanogenmod.trebuchet');
    expect(parseForeground(sample('dumpsys-window-focus-multidisplay'))).toBe('eu.niko.smart.universal');
  });

  test('a size override', () => {
    expect(parseDisplay(sample('wm-size-override'))).toMatchObject({
      physical: { width: 1080, height: 1920 },
      logical: { width: 480, height: 1024 },
    });
  });

  test('windows with hexadecimal flags', () => {
    const windows = sample('dumpsys-window-windows-android4');
    expect([parseProtected(windows), parseKeyboardTop(windows)]).toEqual([false, undefined]);
    expect(parseProtected(windows.replace('fl=#800048', 'fl=#802048'))).toBe(true);
    expect(parseProtected(windows.replace('fl=#820100', 'fl=#822100'))).toBe(false);
  });
});

test.each([
  ['  mWakefulness=Awake\nmWakefulness=1', undefined],
  ['  mWakefulness=Awake\nmWakefulness=1\nmWakefulness=0', undefined],
  ['  mWakefulness=Dozing\nmWakefulness=3', 'asleep'],
  ['  getWakefulnessLocked()=Awake', undefined],
  ['  getWakefulnessLocked()=Dozing', 'asleep'],
])('the wakefulness in %j', (text, state) => {
  expect(parseCondition(`booted=1\n${text}\n`)?.state).toBe(state);
});

test.each([
  ['fl=81812100\n      pfl=12020040', true],
  ['fl=81810100\n      pfl=12022040', false],
  ['fl=DIM_BEHIND SECURE', true],
  ['fl=DIM_BEHIND', false],
])('the protection of a window with %j', (flags, isProtected) => {
  expect(parseProtected(`  Window #1 Window{e5 u0 a.b/a.b.Main}:\n      ${flags}}\n    isVisible=true`)).toBe(isProtected);
});

test('the list of devices', () => {
  const text = [
    'R58M123                device usb:1-1 product:a model:SM_G973F device:b transport_id:1',
    'adb-1 (2)._adb-tls-connect._tcp offline transport_id:2',
    '0123                   no permissions (user in plugdev group; are your udev rules wrong?); see [x] usb:1-2',
  ].join('\n');
  expect(parseDevices(text).map(({ serial, state, model }) => [serial, state, model, isOnNetwork(serial, false)])).toEqual([
    ['R58M123', 'device', 'SM G973F', false],
    ['adb-1 (2)._adb-tls-connect._tcp', 'offline', undefined, true],
    ['0123', 'no permissions', undefined, false],
  ]);
});

test.each([
  ['InsetsSource type=ITYPE_IME frame=[0,1251][1080,2160] visibleFrame=[0,1251][1080,2160] visible=true', 1251],
  ['InsetsSource id=3 type=ime frame=[0,1480][1080,2400] visible=false flags=', undefined],
  ['InsetsSource id=3 type=ime frame=[0,2400][1080,2400] visible=true', undefined],
  [' Window #3 Window{1a u0 InputMethod}:\n mGivenContentInsets=[0,1000][0,0]\n mFrame=[0,63][1080,1920]\n isVisible=true', 1063],
])('the keyboard in %j', (text, top) => {
  expect(parseKeyboardTop(text)).toBe(top);
});

test.each([
  ['Settings', ['com.android.settings']],
  ['Gmail', ['com.google.android.gm']],
  ['YouTube Music', ['com.google.android.apps.youtube.music']],
  ['YouTube', ['com.google.android.youtube']],
  ['Instagram', ['com.instagram.android']],
  ['Docs', []],
  ['Facebook', []],
  ['Google', []],
  ['Android', []],
  ['constructor', []],
  ['…', []],
])('%s means %j', (name, packages) => {
  const google = ['gm', 'youtube', 'apps.youtube.music', 'apps.docs'].map((end) => `com.google.android.${end}`);
  expect(packagesNamed(name, ['com.android.settings', 'com.instagram.android', 'com.facebook.orca', ...google])).toEqual(
    packages,
  );
});

test("an app's own activity is preferred to LeakCanary's", () => {
  const text = '  Activity #0:\n    a.b/leakcanary.LeakLauncherActivity\n  Activity #1:\n    a.b/.Main\n    a.b/.Other\n';
  expect([...parseLaunchable(text)]).toEqual([['a.b', 'a.b/.Main']]);
});

test.each([
  [
    'F DEBUG   : pid: 1, tid: 1, name: x  >>> a.b:remote <<<\nF DEBUG   : signal 11 (SIGSEGV), code 1',
    'a.b crashed in native code (SIGSEGV)',
  ],
  ['E ActivityManager: ANR in a.b (a.b/.Main)', 'a.b stopped responding (ANR)'],
  ['E AndroidRuntime: Process: com.vendor.service, PID: 7\nE AndroidRuntime: java.lang.Error', undefined],
])('the crash in %j', (text, sentence) => {
  expect(findCrash(text, ['a.b'])).toBe(sentence);
});

test('shell packets survive any cutting of the stream', () => {
  const packet = fc.tuple(fc.constantFrom(1, 2), fc.uint8Array({ maxLength: 300 }));
  fc.assert(
    fc.property(fc.array(packet), fc.integer({ min: 1, max: 40 }), (packets, size) => {
      const bytes = Buffer.concat(
        packets.flatMap(([id, data]) => [Buffer.of(id, data.length & 255, data.length >> 8, 0, 0), data]),
      );
      const got = [];
      const read = packetReader((id, data) => got.push(...[...data].map((byte) => [id, byte])));
      for (let at = 0; at < bytes.length; at += size) read(bytes.subarray(at, at + size));
      expect(got).toEqual(packets.flatMap(([id, data]) => [...data].map((byte) => [id, byte])));
    }),
    SEEDED,
  );
});

test('a raw capture is a picture only when it is whole', () => {
  const small = fc.nat(4);
  fc.assert(
    fc.property(small, small, small, fc.nat(90), (width, height, format, length) => {
      const bytes = Buffer.concat([Buffer.from(Uint32Array.of(width, height, format).buffer), Buffer.alloc(90)]);
      const picture = parseRaw(bytes.subarray(0, length))?.picture;
      const whole = width * height > 0 && [1, 2].includes(format) && [12, 16].includes(length - width * height * 4);
      expect(picture?.data.length).toBe(whole ? width * height * 4 : undefined);
    }),
    {
      ...SEEDED,
      examples: [
        [2, 2, 1, 32],
        [2, 2, 1, 28],
        [2, 2, 1, 31],
      ],
    },
  );
});

test('no output makes a parser throw', () => {
  const pieces = [
    '\n',
    ' ',
    'Physical size: ',
    '1x1',
    'DisplayViewport{',
    'displayId=0',
    ' Window #1 ',
    ' fl=#',
    'type=ime frame=[0,',
    ']',
    ' device',
    'add device 1: ',
    'ABS_MT_POSITION_X : value 0, min 0, max ',
    'AndroidRuntime: Process: a, PID:',
    '0003 0035 ',
    'ffffffff',
  ];
  const parsers = [
    parseDisplay,
    parseDevices,
    parseCondition,
    parseForeground,
    parseKeyboardTop,
    parseProtected,
    parseLaunchable,
    parseTouchscreens,
    parseEvent,
    (text) => findCrash(text, ['a']),
  ];
  fc.assert(
    fc.property(
      fc.string({ unit: fc.oneof(fc.constantFrom(...pieces), fc.string({ unit: 'binary', maxLength: 2 })), maxLength: 40 }),
      (text) => {
        for (const parse of parsers) expect(() => parse(text)).not.toThrow();
      },
    ),
    SEEDED,
  );
});

test('any run of events gives touches that go down, move and lift in order, on the screen', () => {
  const codes = [
    'ABS_MT_SLOT',
    'ABS_MT_TRACKING_ID',
    'ABS_MT_POSITION_X',
    'ABS_MT_POSITION_Y',
    'BTN_TOUCH',
    'SYN_MT_REPORT',
    'SYN_REPORT',
  ];
  const event = fc.record({ code: fc.constantFrom(...codes), value: fc.integer({ min: -1, max: 3 }) });
  const axis = { min: 0, max: 1, value: 0 };
  fc.assert(
    fc.property(fc.array(event, { maxLength: 80, size: 'max' }), (events) => {
      const tracker = new FingerTracker({ x: axis, y: axis });
      const touches = events.flatMap((each) => tracker.take(each));
      expect(touches.map(({ kind }) => kind[0]).join('')).toMatch(/^(dm*u)*(dm*)?$/);
      expect(touches.every(({ point: { x, y } }) => Math.min(x, y) >= 0 && Math.max(x, y) <= 1)).toBe(true);
    }),
    SEEDED,
  );
});
