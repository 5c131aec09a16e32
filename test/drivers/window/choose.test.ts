import { Value } from '@sinclair/typebox/value';
import { expect, test } from 'vitest';
import mirroring from '../../../src/drivers/mirroring/index.ts';
import { chooseWindow } from '../../../src/drivers/window/choose.ts';
import window from '../../../src/drivers/window/index.ts';

const WINDOWS = [
  { title: 'mirroir test --device "window:Pixel 8"', programs: ['xterm'] },
  { title: 'scrcpy: Pixel 8 Pro', programs: ['scrcpy'] },
  { title: 'Android Emulator - Small:5554', programs: ['Emulator', 'qemu-system-aarch64'] },
  { title: 'Extended Controls', programs: ['Emulator', 'qemu-system-aarch64'] },
  { title: 'Notes', programs: ['Notes'], bundleId: 'com.apple.Notes' },
  { title: 'Release Notes', programs: ['Safari'] },
  { title: 'Old Controls', programs: ['Safari'], shown: false },
].map((entry, id) => ({ id, shown: true, ...entry }));

test.each([
  [{ address: 'Pixel 8' }, 1],
  [{ address: 'Notes' }, 4],
  [{ address: 'release' }, 5],
  [{ address: 'xterm' }, 0],
  [{ address: 'com.apple.Notes' }, 4],
  [{ address: 'Controls' }, 3],
  [{ address: 'Old' }, 6],
  [{ bundle_id: 'com.apple.notes' }, 4],
  [{ bundle_id: '', process_name: 'qemu-system-aarch64', window_title_contains: 'Android Emulator' }, 2],
  [{ process_name: 'Safari', window_title_contains: 'Notes' }, 5],
])('%j chooses window %i', (selector, id) => expect(chooseWindow(WINDOWS, selector).id).toBe(id));

test('refuses to guess', () => {
  expect(() => chooseWindow(WINDOWS, { process_name: 'Emulator' })).toThrow(/Several.*Android Emulator.*Extended Controls/);
  expect(() => chooseWindow(WINDOWS, { address: 'Mail' })).toThrow(
    expect.objectContaining({ hint: expect.stringContaining('"Notes"') }),
  );
  expect(() => chooseWindow(WINDOWS, {})).toThrow(expect.objectContaining({ code: 'bad_input' }));
});

test.each([window, mirroring])("accepts every key of the original tool's targets", ({ options }) => {
  const entry = { bundle_id: '', process_name: 'qemu-system-aarch64', window_title_contains: 'Android' };
  expect(Value.Check({ ...options, additionalProperties: false }, entry)).toBe(true);
});
