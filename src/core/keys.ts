import { MirroirError } from './errors.ts';
import { didYouMean } from './suggest.ts';

export const NAMED_KEYS = [
  'return',
  'tab',
  'space',
  'backspace',
  'forward_delete',
  'escape',
  'up',
  'down',
  'left',
  'right',
  'volume_up',
  'volume_down',
  'power',
] as const;
export type NamedKey = (typeof NAMED_KEYS)[number];

export const MODIFIERS = ['command', 'control', 'option', 'shift'] as const;
export type Modifier = (typeof MODIFIERS)[number];

export interface KeyPress {
  /** A `NamedKey`, or one printable ASCII character in lower case. */
  key: NamedKey | (string & {});
  modifiers: Modifier[];
}

const ALIASES = new Map<string, NamedKey | Modifier>([
  ['enter', 'return'],
  ['esc', 'escape'],
  ['delete', 'backspace'],
  ['cmd', 'command'],
  ['meta', 'command'],
  ['ctrl', 'control'],
  ['alt', 'option'],
]);

export const isNamedKey = (key: string): key is NamedKey => NAMED_KEYS.some((name) => name === key);
const isModifier = (key: string): key is Modifier => MODIFIERS.some((name) => name === key);

/** Reads `return`, `l+command` or `cmd+l`. */
export function parseKeyPress(text: string): KeyPress {
  // A plus sign is the key itself where it starts the text or follows another.
  const parts = [...text.toLowerCase().matchAll(/\s*(\+|[^+]+?)\s*(?:\+|$)/g)].map(([, part = '']) => {
    const name = part.replace(/(?<=\w)[ -](?=\w)/g, '_');
    return ALIASES.get(name) ?? name;
  });
  const keys = parts.filter((part) => !isModifier(part));
  const unknown = keys.find((key) => !isNamedKey(key) && !/^[!-~]$/.test(key));
  const [key] = keys;
  if (key !== undefined && keys.length === 1 && unknown === undefined)
    return { key, modifiers: MODIFIERS.filter((name) => parts.includes(name)) };
  const known = [...NAMED_KEYS, ...MODIFIERS, ...ALIASES.keys()];
  throw new MirroirError(
    'bad_input',
    unknown ? `"${unknown}" is not a key` : `"${text}" must name exactly one key besides modifiers`,
    {
      hint:
        (unknown && didYouMean(unknown, known)) ||
        `Use one character or one of ${NAMED_KEYS.join(', ')}, with modifiers as in cmd+l.`,
    },
  );
}
