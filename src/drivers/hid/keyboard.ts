import { MirroirError } from '../../core/errors.ts';
import type { KeyPress, Modifier } from '../../core/keys.ts';

const MODIFIER_NAMES: Record<Modifier, string> = { command: 'cmd', control: 'ctrl', option: 'alt', shift: 'shift' };
/** The protocol joins names with a plus sign, so that key goes by its place on the keyboard. */
const KEY_NAMES: Record<string, string> = { return: 'enter', escape: 'esc', forward_delete: 'delete', '+': 'shift+=' };
const WHITESPACE_KEYS: Record<string, string> = { ' ': 'space', '\t': 'tab', '\n': 'enter' };

export function keyCommand({ key, modifiers }: KeyPress): string {
  if (key === 'power') {
    throw new MirroirError('unsupported', 'The board cannot press the power key', {
      hint: 'Locking the phone would end the mirror and put the USB port to sleep.',
    });
  }
  return `key ${[...modifiers.map((name) => MODIFIER_NAMES[name]), KEY_NAMES[key] ?? key].join('+')}`;
}

/** The commands that type `text`, at most `longest` characters each. The board trims its lines, so none ends in a space. */
export function typingCommands(text: string, longest: number): string[] {
  const lines = text.replace(/\r\n?/g, '\n');
  if (/[^ -~\t\n]/.test(lines)) {
    throw new MirroirError('unsupported', 'The board types only ASCII, and this text has another character', {
      hint: 'Nothing was typed. Use plain letters, digits and punctuation, or the ios driver.',
    });
  }
  const pieces = lines.match(new RegExp(`[ \\t\\n]|[ -~]{0,${longest - 1}}[!-~]`, 'g')) ?? [];
  return pieces.map((piece) => (Object.hasOwn(WHITESPACE_KEYS, piece) ? `key ${WHITESPACE_KEYS[piece]}` : `type ${piece}`));
}
