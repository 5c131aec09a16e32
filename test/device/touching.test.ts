import { describe, expect, test } from 'vitest';
import { keyboardTopIn } from '../../src/device/rank.ts';
import { FakePhone, page, play } from '../rigs/fake-phone.ts';

const tapped = async (items, ...steps) => {
  const phone = new FakePhone(items);
  const { failure } = await play(phone, steps, { timeoutMs: 1 });
  return failure?.code ?? phone.log.join();
};
const button = (text, y) => [
  { box: [16, y - 30, 374, y + 18], colour: '#0a6cff' },
  { text, x: 160, y, colour: '#fff', id: 'button' },
];
const keyboard = ['qwertyuiop', 'asdfghjkl', 'zxcvbnm'].flatMap((row, r) =>
  [...row].map((text, i) => ({ text, x: 14 + r * 18 + i * 38, y: 640 + r * 52, size: 22 })),
);

describe.concurrent('which match a touch means', () => {
  test.each([
    ['a button over a large title', [...page('Sign In'), ...button('Sign In', 300)], 'Sign In', 'button'],
    ['a button over a navigation title', [{ text: 'Sign In', x: 167, y: 80 }, ...button('Sign In', 300)], 'Sign In', 'button'],
    [
      'a coloured action over a bold title',
      [
        { text: 'Delete', y: 380, bold: true },
        { text: 'Delete', y: 480, colour: '#e00', id: 'action' },
      ],
      'Delete',
      'action',
    ],
    [
      'a row over a section header',
      [
        { text: 'GENERAL', y: 200, size: 13, id: 'header' },
        { text: 'General', y: 250 },
      ],
      'General',
      'General',
    ],
    [
      'a control over a key',
      [{ text: 'Search', y: 300 }, ...keyboard, { text: 'Search', x: 310, y: 800, id: 'key' }],
      'Search',
      'Search',
    ],
    [
      'neither of two buttons',
      [...button('Open', 300).map((item) => ({ ...item, size: 22 })), ...button('Open', 400)],
      'Open',
      'ambiguous',
    ],
    ['neither of two rows', page('List', 'Open', 'Open'), 'Open', 'ambiguous'],
    ['neither a row nor a button', [...page('List', 'Open'), ...button('Open', 400)], 'Open', 'ambiguous'],
  ])('%s', async (_name, items, label, wanted) => expect(await tapped(items, `tap: ${label}`)).toBe(wanted));

  const cart = page('Cart', ['Apples', 'Remove'], 'Bread', ['Cheese', 'Remove'], ['Dates', 'Remove']);
  test.each([
    ['{ text: Remove, right_of: Cheese }', 'Remove Cheese'],
    ['{ text: Remove, right_of: Bread }', 'not_found'],
    ['{ text: Remove, below: Bread }', 'Remove Cheese'],
    ['{ text: Remove, above: Bread }', 'Remove Apples'],
    ['{ text: Remove, below: Bread, index: 1 }', 'Remove Dates'],
    ['{ text: Remove, index: 3 }', 'not_found'],
    ['{ regex: "^[A-C]", left_of: Remove }', 'ambiguous'],
    ['{ regex: "^Br" }', 'Bread'],
    ['{ text: Dates, offset: [280, 0] }', 'Remove Dates'],
    ['{ text: bread, exact: true }', 'not_found'],
    ['{ text: Remove, optional: true }', 'ambiguous'],
    ['[0.1, 0.24]', 'Bread'],
  ])('%s', async (target, wanted) => expect(await tapped(cart, `tap: ${target}`)).toBe(wanted));

  test('a search result over the echo of what was typed, even one that comes late', async () => {
    const phone = new FakePhone(page('Weather', 'Search'));
    const field = (text) => page('Weather', text);
    phone.on.type = (text) => {
      phone.show(field(text));
      phone.show([...field(text), { text: 'Montreal, Canada', y: 260 }], 700);
    };
    await play(phone, ['tap: Search', 'type: Montreal', 'tap: Montreal']);
    expect(phone.log).toEqual(['Search', 'type Montreal', 'Montreal, Canada']);
  });
});

test.each(
  [
    ['some keys of three rows', ['q', 'w', 'e', 'u'], ['a', 'f', 'h'], ['b', 'n', 'm'], 594],
    ['an index of letters', ...[...'ABCDEFGHIJKLMNOP'].map((letter) => [letter]), undefined],
    ["a week's days", [...'SMTWTFS', 'S'], undefined],
  ].map(([name, ...rows]) => [name, rows.pop(), rows]),
)('a keyboard is known, or not, from %s', (_name, top, rows) => {
  const box = (x, y) => ({ left: 20 + 38 * x, top: 600 + 14 * y, right: 30 + 38 * x, bottom: 612 + 14 * y });
  expect(keyboardTopIn(rows.flatMap((row, y) => row.map((text, x) => ({ text, box: box(x, y) }))))).toBe(top);
});
