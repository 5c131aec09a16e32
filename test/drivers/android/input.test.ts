import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { MirroirError } from '../../../src/core/errors.ts';
import { parseKeyPress } from '../../../src/core/keys.ts';
import { Progress } from '../../../src/core/progress.ts';
import { NO_ADB } from '../../rigs/android/index.ts';
import { ADB_KEYBOARD, GBOARD } from '../../rigs/android/system.ts';
import { eventually, progress, retimed, useAdbServer } from './connected.ts';

describe.skipIf(NO_ADB)('input on Android', () => {
  const { connect } = useAdbServer();
  const [from, to] = [
    { x: 0.5, y: 0.8 },
    { x: 0.5, y: 0.3 },
  ];

  test('any printable ASCII passes the real shell unchanged', async () => {
    const { driver, state } = await connect();
    const awkward = fc.constantFrom('%s', '%%s', "'", '"', '\\', '$(x)', '`x`', '#', '~', ' ', '-d', '*', '!', '\n', '\t');
    const text = fc.string({
      unit: fc.oneof(fc.string({ unit: 'grapheme-ascii', minLength: 1, maxLength: 3 }), awkward),
      maxLength: 20,
    });
    const every = String.fromCharCode(...Array.from({ length: 95 }, (_, i) => 32 + i));
    await fc.assert(
      fc.asyncProperty(text, async (wanted) => {
        state.typed = '';
        await driver.type(progress, wanted);
        expect(state.typed).toBe(wanted);
      }),
      { seed: 5, numRuns: 50, examples: [[every.repeat(8)], [`${'a'.repeat(49)}%s`]] },
    );
  });

  test('typed text reaches neither the log of adbd nor an error, and opens no new shell', async () => {
    const { driver, state, services } = await connect();
    const opened = services.length;
    await driver.type(progress, 'hunter2');
    expect(services.slice(opened)).toEqual([]);
    state.refusesInput = true;
    const error = await driver.type(progress, 'hunter2').catch((thrown) => thrown);
    expect(error).toMatchObject({ code: 'device_error', hint: expect.stringContaining('Security settings') });
    expect(error.message + error.hint).not.toContain('hunter2');
  });

  test.each([
    ['abc привет', /ADBKeyboard/],
    ['abc\u0007', /press_key/],
    ['abc\ud83d', /press_key/],
  ])('%j fails before the first key', async (text, hint) => {
    const { driver, ran } = await connect();
    await expect(driver.type(progress, text)).rejects.toMatchObject({ code: 'unsupported', hint: expect.stringMatching(hint) });
    expect(ran('input')).toEqual([]);
  });

  describe('through ADBKeyboard', () => {
    const keyboards = [GBOARD, ADB_KEYBOARD];
    const keyboardOf = (state) => [state.settings.default_input_method, state.enabledKeyboards];

    test("types other scripts, and gives back the user's keyboard", async () => {
      const { driver, state } = await connect({ keyboards });
      const text = `é 你好\n${'😀'.repeat(600)}`;
      await driver.type(progress, text);
      expect(state.typed).toBe(text);
      expect(keyboardOf(state)).toEqual([GBOARD, [GBOARD]]);
    });

    test('sends nothing to a keyboard that has no field', async () => {
      const { driver, ran } = await connect({ keyboards, unfocused: true });
      await expect(driver.type(progress, 'é')).rejects.toThrow('nothing was typed');
      expect(ran('am')).toEqual([]);
    });

    test('gives it back when interrupted', async () => {
      const controller = new AbortController();
      const onBroadcast = () => controller.abort(new MirroirError('interrupted', 'Interrupted'));
      const { driver, state } = await connect({ keyboards, onBroadcast });
      await expect(driver.type(new Progress({ signal: controller.signal }), 'é')).rejects.toMatchObject({ code: 'interrupted' });
      expect(keyboardOf(state)).toEqual([GBOARD, [GBOARD]]);
    });

    test('the phone gives it back by itself when the link is cut', async () => {
      const { driver, state, unplug } = await connect({ keyboards });
      state.onBroadcast = unplug;
      await expect(driver.type(progress, 'é')).rejects.toMatchObject({ code: 'device_lost' });
      await eventually(() => keyboardOf(state)).toEqual([GBOARD, [GBOARD]]);
    });
  });

  test.each([
    ['return', 'keyevent KEYCODE_ENTER'],
    ['volume_up', 'keyevent KEYCODE_VOLUME_UP'],
    ['3', 'text 3'],
    ['cmd+a', 'keycombination KEYCODE_CTRL_LEFT KEYCODE_A'],
    ['ctrl+cmd+shift+/', 'keycombination KEYCODE_CTRL_LEFT KEYCODE_SHIFT_LEFT KEYCODE_SLASH'],
  ])('presses %s', async (name, command) => {
    const { driver, ran } = await connect();
    await driver.key(progress, parseKeyPress(name));
    expect(ran('input')).toEqual([command]);
  });

  test('a scroll rests before it lifts, so that the list does not coast', async () => {
    const { driver, ran } = await connect();
    const sleeps = [];
    const noting = retimed((ms) => {
      sleeps.push(ms);
      return ms;
    });
    await driver.touch(noting, { kind: 'scroll', from, to, ms: 120 });
    const moves = ['DOWN 135 480', 'MOVE 135 380', 'MOVE 135 280', 'MOVE 135 180', 'UP 135 180'];
    expect(ran('input')).toEqual(moves.map((move) => `motionevent ${move}`));
    expect(sleeps.filter((ms) => ms < 1000).at(-1)).toBeGreaterThan(100);
  });

  test('an old phone gets commands that it has, or a refusal', async () => {
    const { driver, ran } = await connect({ sdk: 28 });
    await driver.touch(progress, { kind: 'scroll', from, to, ms: 120 });
    await driver.touch(progress, { kind: 'drag', from, to, ms: 300 });
    await driver.touch(progress, { kind: 'long_press', at: to, ms: 700 });
    await driver.touch(progress, { kind: 'double_tap', at: to });
    expect(ran('input')).toEqual([
      'swipe 135 480 135 180 2000',
      'draganddrop 135 480 135 180 300',
      'swipe 135 180 135 180 700',
      'tap 135 180',
      'tap 135 180',
    ]);
    await expect(driver.touch(progress, { kind: 'draw', points: [from, to], ms: 100 })).rejects.toThrow('Android 10');
    await expect(driver.key(progress, parseKeyPress('cmd+a'))).rejects.toThrow('Android 13');
  });

  test('a command that the phone does not know is an error, though it exits with 0', async () => {
    const { driver, state } = await connect();
    state.sdk = 28;
    await expect(driver.key(progress, parseKeyPress('cmd+a'))).rejects.toThrow('Unknown command');
  });

  test('an old phone empties a field key by key until nothing changes', async () => {
    const { driver, ran } = await connect({ sdk: 30 });
    const changes = [true, true, false];
    await driver.clearText(progress, { act: (input) => input(progress).then(() => ({ changed: changes.shift() })) });
    expect(ran('input').map((line) => line.slice(0, 40))).toEqual(Array(3).fill('keyevent KEYCODE_DEL KEYCODE_FORWARD_DEL'));
  });

  test('honours clickHoldUs and keystrokeDelayUs', async () => {
    const { driver, ran } = await connect({ settings: { clickHoldUs: 80_000, keystrokeDelayUs: 1000 } });
    await driver.touch(progress, { kind: 'tap', at: { x: 1, y: 1 } });
    await driver.type(progress, 'ab');
    expect(ran('input')).toEqual(['swipe 269 599 269 599 80', 'text a', 'text b']);
  });

  test('hides the keyboard only when it shows', async () => {
    const { driver, state, ran } = await connect();
    await driver.hideKeyboard(progress);
    expect([await driver.keyboardTop(progress), ran('input')]).toEqual([undefined, []]);
    state.keyboardTop = 0.6;
    expect(await driver.keyboardTop(progress)).toBeCloseTo(0.6);
    await driver.hideKeyboard(progress);
    expect(ran('input')).toEqual(['keyevent KEYCODE_BACK']);
  });
});
