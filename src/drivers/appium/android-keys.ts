import { MirroirError } from '../../core/errors.ts';
import type { KeyPress, Modifier } from '../../core/keys.ts';

export const BUTTONS = { home: 3, back: 4, appSwitcher: 187 };

const run = (keys: string, first: number) => Object.fromEntries([...keys].map((key, i) => [key, first + i]));

/** Android's `KeyEvent` codes. */
const KEYCODES: Record<string, number> = {
  ...run('0123456789*#', 7),
  ...run('abcdefghijklmnopqrstuvwxyz,.', 29),
  ...run("`-=[]\\;'/@", 68),
  '+': 81,
  up: 19,
  down: 20,
  left: 21,
  right: 22,
  volume_up: 24,
  volume_down: 25,
  power: 26,
  tab: 61,
  space: 62,
  return: 66,
  backspace: 67,
  escape: 111,
  forward_delete: 112,
};

/** Command is Control, so that one scenario's shortcuts work on both kinds of phone. */
const META_STATES: Record<Modifier, number> = { shift: 0x1, option: 0x2, control: 0x1000, command: 0x1000 };

export function androidKey({ key, modifiers }: KeyPress): { keycode: number; metastate: number } {
  const keycode = KEYCODES[key];
  if (keycode === undefined)
    throw new MirroirError('unsupported', `Android has no "${key}" key`, {
      hint: 'Use the type step, or name the key under it with shift.',
    });
  return { keycode, metastate: modifiers.reduce((state, name) => state | META_STATES[name], 0) };
}
