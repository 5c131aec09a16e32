import type { Hands } from '../../core/driver.ts';
import { MirroirError } from '../../core/errors.ts';
import { isNamedKey, type KeyPress, type Modifier, type NamedKey } from '../../core/keys.ts';
import type { Progress } from '../../core/progress.ts';
import { inject, type Phone, requireSdk } from './phone.ts';
import { sh } from './quote.ts';

const HAS_MODIFIERS = 33;
const DELETES_A_ROUND = 60;
const MAX_ROUNDS = 20;

const NAMED: Record<NamedKey, string> = {
  return: 'ENTER',
  tab: 'TAB',
  space: 'SPACE',
  backspace: 'DEL',
  forward_delete: 'FORWARD_DEL',
  escape: 'ESCAPE',
  up: 'DPAD_UP',
  down: 'DPAD_DOWN',
  left: 'DPAD_LEFT',
  right: 'DPAD_RIGHT',
  volume_up: 'VOLUME_UP',
  volume_down: 'VOLUME_DOWN',
  power: 'POWER',
};
/** Android's shortcuts use Ctrl where Apple's use Command, so `cmd+a` means the same on both. */
const MODIFIER: Record<Modifier, string> = {
  command: 'CTRL_LEFT',
  control: 'CTRL_LEFT',
  option: 'ALT_LEFT',
  shift: 'SHIFT_LEFT',
};
const PUNCTUATION: Record<string, string> = {
  ',': 'COMMA',
  '.': 'PERIOD',
  '`': 'GRAVE',
  '-': 'MINUS',
  '=': 'EQUALS',
  '[': 'LEFT_BRACKET',
  ']': 'RIGHT_BRACKET',
  '\\': 'BACKSLASH',
  ';': 'SEMICOLON',
  "'": 'APOSTROPHE',
  '/': 'SLASH',
  '@': 'AT',
  '+': 'PLUS',
  '*': 'STAR',
  '#': 'POUND',
};

// With the prefix, a digit is that digit's key and not a key code.
const codes = (names: string[]) => names.map((name) => `KEYCODE_${name}`).join(' ');
export const keyevent = (...names: string[]): string => `input keyevent ${codes(names)}`;

export async function pressKey(progress: Progress, phone: Phone, { key, modifiers }: KeyPress): Promise<void> {
  if (modifiers.length === 0) return inject(progress, phone, isNamedKey(key) ? keyevent(NAMED[key]) : sh`input text ${key}`);
  requireSdk(phone, HAS_MODIFIERS, 'A key with modifiers', 13);
  const name = isNamedKey(key) ? NAMED[key] : /^[a-z0-9]$/.test(key) ? key.toUpperCase() : PUNCTUATION[key];
  if (!name)
    throw new MirroirError('unsupported', `Android has no "${key}" key to combine with modifiers`, {
      hint: 'Name the key that it shares, with shift: shift+1 for "!".',
    });
  const held = new Set(modifiers.map((modifier) => MODIFIER[modifier]));
  await inject(progress, phone, `input keycombination ${codes([...held, name])}`);
}

export async function clearText(progress: Progress, phone: Phone, hands: Hands): Promise<void> {
  if (phone.sdk >= HAS_MODIFIERS)
    return inject(progress, phone, `input keycombination ${codes(['CTRL_LEFT', 'A'])} && ${keyevent('DEL')}`);
  const round = keyevent(...Array<string[]>(DELETES_A_ROUND).fill(['DEL', 'FORWARD_DEL']).flat());
  for (let i = 0; i < MAX_ROUNDS; i++) if (!(await hands.act((scope) => inject(scope, phone, round))).changed) return;
  throw new MirroirError(
    'step_failed',
    `The screen still changes after ${DELETES_A_ROUND * MAX_ROUNDS} characters were deleted`,
    {
      hint: 'Before Android 13 a field is emptied key by key. Use clear_state, or a newer phone.',
    },
  );
}
