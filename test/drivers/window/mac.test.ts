import { describe, expect, onTestFinished, test } from 'vitest';
import { parseKeyPress } from '../../../src/core/keys.ts';
import { Progress } from '../../../src/core/progress.ts';
import definition from '../../../src/drivers/window/index.ts';
import { connect, impatient } from '../../rigs/desktop/connect.ts';
import { lacksCompiler, openMac, TERMINAL } from '../../rigs/desktop/mac.ts';

const progress = new Progress();
const NOTES = { ...TERMINAL, id: 3, pid: 30, x: 100, y: 50, width: 401, height: 600, title: 'Shopping', owner: 'Notes' };
Object.assign(NOTES, { path: '/Applications/Notes.app/Contents/MacOS/Notes', bundle: 'com.apple.Notes' });
const MIDDLE = { x: 0.5, y: 0.25 };

async function open(state = {}) {
  const mac = await openMac({ windows: [TERMINAL, NOTES], ...state });
  onTestFinished(mac.close);
  return { mac, driver: await connect(definition, mac.env, { bundle_id: 'com.apple.Notes' }) };
}

describe.skipIf(lacksCompiler)('a window on the stand-in Mac', () => {
  test('gets clicks at the HID tap, in points, wherever it now is, and nothing leaks', async () => {
    const { mac, driver } = await open();
    await driver.touch(progress, { kind: 'double_tap', at: MIDDLE });
    const at = { x: 300.5, y: 200, tap: 0, button: 0, front: NOTES.pid };
    expect(mac.posted()).toMatchObject([5, 1, 2, 1, 2].map((type, i) => ({ ...at, type, field1: Math.ceil(i / 2) })));

    mac.set({ windows: [TERMINAL, { ...NOTES, x: 700, shown: false }], front: TERMINAL.pid });
    await driver.touch(progress, { kind: 'tap', at: MIDDLE });
    expect(mac.posted().at(-1)).toMatchObject({ ...at, x: 900.5, type: 2, unreleased: 1 });
  });

  test('gets modifiers as keys, released in reverse, and other characters as text', async () => {
    const { mac, driver } = await open();
    await driver.key(progress, parseKeyPress('shift+cmd+z'));
    await driver.type(progress, '😀');
    expect(mac.posted()).toMatchObject([
      { type: 12, code: 55, flags: 0x100000 },
      { type: 12, code: 56, flags: 0x120000 },
      { type: 10, code: 6, flags: 0x120000 },
      { type: 11, code: 6, flags: 0x120000 },
      { type: 12, code: 56, flags: 0x100000 },
      { type: 12, code: 55, flags: 0 },
      { type: 10, utf16: [0xd83d, 0xde00] },
      { type: 11 },
    ]);
  });

  test('gets nothing unless it is certain to receive it', async () => {
    const { mac, driver } = await open({ activates: false });
    const type = () => driver.type(impatient(), 'a');
    const tap = () => driver.touch(impatient(), { kind: 'tap', at: MIDDLE });
    const inFront = { windows: [NOTES, TERMINAL], front: NOTES.pid, keyboard: undefined, heldFlags: 0 };
    await expect(type()).rejects.toThrow('cannot get the focus');
    await expect(tap()).rejects.toThrow('cannot get the focus');
    for (const [change, input, reason] of [
      [{ keyboard: 99 }, type, 'cannot get the focus'],
      [{ windows: [{ ...NOTES, id: 4 }, NOTES] }, type, 'cannot get the focus'],
      [{ heldFlags: 0x100000 }, type, 'held down'],
      [{ windows: [{ ...TERMINAL, layer: 3 }, NOTES] }, tap, 'is covered'],
      [{ windows: [{ ...NOTES, x: 1700 }] }, tap, 'off the screen'],
      [{ windows: [TERMINAL] }, type, 'has closed'],
    ]) {
      mac.set({ ...inFront, ...change });
      await expect(input()).rejects.toThrow(reason);
    }
    expect(mac.posted().filter(({ type }) => type !== 5)).toEqual([]);
  });

  test('names the permissions that are missing', async () => {
    await expect(open({ accessibility: false, screenRecording: false })).rejects.toThrow('Accessibility or Screen Recording');
  });
});
