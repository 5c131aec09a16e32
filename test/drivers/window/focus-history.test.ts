import { expect, test } from 'vitest';
import { FocusHistory } from '../../../src/drivers/window/host/focus-history.ts';

function history(...focused) {
  const made = new FocusHistory();
  for (const [i, value] of focused.entries()) made.note(i * 10, value);
  return made;
}

test('a key counts only between two moments of focus, however late it is heard', () => {
  const focus = history(false, true, true, false, true);
  expect([5, 15, 25, 35].map((at) => focus.heldAt(at))).toEqual([false, true, false, false]);
});

test('a click since the last sample says where the focus went', () => {
  const [gained, lost] = [history(false, true), history(true, true)];
  gained.click(2, true);
  lost.click(2, false);
  expect([gained.heldAt(5), lost.heldAt(5)]).toEqual([true, false]);
});
