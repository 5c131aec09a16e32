import { MirroirError } from '../../../core/errors.ts';
import type { NamedKey } from '../../../core/keys.ts';
import type { Chord, Desktop, Layout } from '../desktop.ts';
import { type Pointer, pause } from './native.ts';
import { inputState, out, type Xlib } from './xlib.ts';

const NAMED: Partial<Record<NamedKey, string>> = {
  return: 'Return',
  tab: 'Tab',
  space: 'space',
  backspace: 'BackSpace',
  forward_delete: 'Delete',
  escape: 'Escape',
  up: 'Up',
  down: 'Down',
  left: 'Left',
  right: 'Right',
};
const MODIFIER_KEYS = { shift: 'Shift_L', control: 'Control_L', option: 'Alt_L', command: 'Super_L', altgr: 'ISO_Level3_Shift' };
const LEVELS: [state: number, modifiers: Chord['modifiers']][] = [
  [0, []],
  [0x01, ['shift']],
  [0x80, ['altgr']],
  [0x81, ['altgr', 'shift']],
];
const CAPS_LOCK_AND_GROUP = 0x6002;
/** The combining marks of the keysyms from `dead_grave` on. */
const DEAD_MARKS = '\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328';
const DEAD_GRAVE = 0xfe50;
/** Keypad and function keys, which apps treat unlike the characters that some of them bear. */
const isFunctionKey = (keysym: number) => keysym >> 8 === 0xff || keysym >> 16 === 0x1008;
/** An app reads a changed key map in its own time, so a borrowed key keeps its meaning this long before and after use. */
const REMAP_SETTLE_MS = 300;

export function x11Keyboard(x: Xlib, display: Pointer): Pick<Desktop, 'layout' | 'lendKeys' | 'press' | 'codeOfScan' | 'close'> {
  /** Unused keys that now bear a character, by key code. */
  const borrowed = new Map<number, string>();
  let borrowedKeyPressedAt = Number.NEGATIVE_INFINITY;
  let unused: number[] = [];
  let modifierCodes: Record<string, number> = {};

  function read(fresh: Pointer): Layout {
    const [first, last] = [out(), out()];
    x.keycodeRange(fresh, first, last);
    const locks = inputState(x, fresh) & CAPS_LOCK_AND_GROUP;
    const codesOf = (names: Record<string, string>) =>
      Object.fromEntries(Object.entries(names).map(([key, name]) => [key, x.keycodeOf(fresh, x.keysymNamed(name))]));
    const free = new Set<number>();
    const plain: Layout['characters'] = [];
    const dead: [string, Chord][] = [];
    for (const [state, modifiers] of LEVELS) {
      for (let code = first[0] + 1; code <= last[0]; code++) {
        if (borrowed.has(code)) continue;
        const keysym = out();
        x.lookUpKeysym(fresh, code, state | locks, out(), keysym);
        if (keysym[0]) free.delete(code);
        else if (state === 0) free.add(code);
        const mark = DEAD_MARKS[keysym[0] - DEAD_GRAVE];
        const point = isFunctionKey(keysym[0]) ? 0 : x.codePointOf(keysym[0]);
        if (mark) dead.push([mark, { code, modifiers }]);
        else if (point) plain.push([String.fromCodePoint(point), [{ code, modifiers }]]);
      }
    }
    unused = [...free];
    modifierCodes = codesOf(MODIFIER_KEYS);
    const composed = dead.flatMap(([mark, chord]) =>
      plain.map(([letter, chords]): [string, Chord[]] => [(letter + mark).normalize(), [chord, ...chords]]),
    );
    // Media keyboards repeat some characters on keys, past the main block, that few apps know.
    const isRare = ([, chords]: [string, Chord[]]) => Number(chords.some(({ code }) => code > 104));
    return {
      characters: [...plain.sort((a, b) => isRare(a) - isRare(b)), ...composed.filter(([letter]) => letter.length === 1)],
      named: codesOf(NAMED),
    };
  }

  const borrowedFor = (character: string) => [...borrowed].find(([, borne]) => borne === character)?.[0];

  function remap(code: number, keysym: number): void {
    pause(Math.max(0, borrowedKeyPressedAt + REMAP_SETTLE_MS - performance.now()));
    x.remapKeys(display, code, 2, [keysym, keysym], 1);
  }

  return {
    layout() {
      // Xlib keeps the key map of a connection, and the user may have switched layouts since.
      const fresh = x.open();
      try {
        return read(fresh);
      } finally {
        x.close(fresh);
      }
    },
    lendKeys(characters) {
      if (borrowedFor(characters[0] ?? '')) return;
      const codes = [...new Set([...borrowed.keys(), ...unused])];
      for (const [index, character] of characters.slice(0, codes.length).entries()) {
        const point = character.codePointAt(0) ?? 0;
        remap(codes[index]!, point < 0x100 ? point : 0x1000000 + point);
        borrowed.set(codes[index]!, character);
      }
      x.sync(display, 1);
      pause(REMAP_SETTLE_MS);
    },
    press(key) {
      const { code, modifiers } = typeof key === 'string' ? { code: borrowedFor(key), modifiers: [] } : key;
      const codes = [...modifiers.map((name) => modifierCodes[name]), code];
      if (!codes.every(Boolean)) throw new MirroirError('unsupported', 'The X keyboard layout lacks that key or modifier');
      for (const held of codes) x.fakeKey(display, held, 1, 0);
      for (const held of codes.reverse()) x.fakeKey(display, held, 0, 0);
      x.sync(display, 1);
      if (typeof key === 'string') borrowedKeyPressedAt = performance.now();
    },
    codeOfScan: (scan) => (scan > 0 && scan <= 88 ? scan + 8 : undefined),
    close() {
      for (const code of borrowed.keys()) remap(code, 0);
      x.sync(display, 1);
    },
  };
}
