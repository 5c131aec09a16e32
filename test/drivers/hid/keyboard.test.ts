import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseKeyPress } from '../../../src/core/keys.ts';
import { keyCommand, typingCommands } from '../../../src/drivers/hid/keyboard.ts';

test('any ASCII text survives a board that trims its lines', () => {
  const typedBy = (line) => ({ 'key space': ' ', 'key tab': '\t', 'key enter': '\n' })[line] ?? line.trim().slice('type '.length);
  const text = fc.string({ unit: fc.constantFrom(...'ab+~   \t\n'), maxLength: 60 });
  const property = fc.property(text, fc.constantFrom(1, 16), (typed, longest) => {
    const commands = typingCommands(typed, longest);
    expect(commands.map(typedBy).join('')).toBe(typed);
    expect(commands.filter((line) => line.includes('\n') || typedBy(line).length > longest)).toEqual([]);
  });
  fc.assert(property, { seed: 1 });
});

test.each(['pässword', 'a\x1b', '密码'])('%j is refused without being quoted', (text) => {
  expect(() => typingCommands(text, 16)).toThrow(/^The board types only ASCII, and this text has another character$/);
});

test("keys get the protocol's names", () => {
  const commands = ['return', 'l+command', 'ctrl+alt+escape', 'cmd++'].map((name) => keyCommand(parseKeyPress(name)));
  expect(commands).toEqual(['key enter', 'key cmd+l', 'key ctrl+alt+esc', 'key cmd+shift+=']);
  expect(() => keyCommand(parseKeyPress('power'))).toThrow('cannot press the power key');
});
