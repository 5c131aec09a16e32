import { MirroirError } from '../../core/errors.ts';
import { isNamedKey, type KeyPress } from '../../core/keys.ts';
import type { Chord, Layout } from './desktop.ts';

const CONTROL_KEYS: Record<string, string> = { '\n': 'return', '\t': 'tab' };

const chordsOf = (layout: Layout, character: string) => layout.characters.find(([made]) => made === character)?.[1];

export function chordForKey(layout: Layout, { key, modifiers }: KeyPress): Chord {
  // Caps Lock swaps the cases on X11, and a shortcut means the letter's key either way.
  const ways = isNamedKey(key)
    ? []
    : layout.characters.filter(([made, chords]) => made.toLowerCase() === key && chords.length === 1);
  const code = isNamedKey(key) ? layout.named[key] : undefined;
  const chord = code === undefined ? ways[0]?.[1][0] : { code, modifiers: [] };
  if (!chord) throw new MirroirError('unsupported', `This keyboard has no "${key}" key`, { hint: 'Tap the control instead.' });
  // AZERTY needs Shift for a digit but not for its shortcut, and Shift-Command-3 would take a screenshot.
  if (modifiers.length > 0 && /^\d$/.test(key)) return { code: chord.code, modifiers };
  return { code: chord.code, modifiers: [...new Set([...modifiers, ...chord.modifiers])] };
}

/**
 * The keys that type the text, character by character. With `keysOnly`, accents go through dead keys and what the
 * layout lacks is an error; otherwise such a character stays a string, for the system to type as it is.
 */
export function keysForText(layout: Layout, text: string, keysOnly: boolean): (Chord | string)[][] {
  const characters = [...(keysOnly ? text.normalize() : text).replace(/\r\n?/g, '\n')];
  return characters.map((character, index) => {
    const named = CONTROL_KEYS[character];
    if (named) return [chordForKey(layout, { key: named, modifiers: [] })];
    const chords = chordsOf(layout, character);
    if (chords && (keysOnly || chords.length === 1)) return chords;
    const isControl = /[\p{Cc}\p{Cs}]/u.test(character);
    if (!keysOnly && !isControl) return [character];
    throw new MirroirError('unsupported', `Character ${index + 1} of the text has no key, so nothing was typed`, {
      hint: isControl
        ? 'Remove the control character.'
        : 'Set "layout" in targets.json to the hardware keyboard layout of the phone. Emoji and CJK text have no keys in any.',
    });
  });
}
