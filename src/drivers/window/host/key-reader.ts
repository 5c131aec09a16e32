import { EventType, UiohookKey, type UiohookKeyboardEvent } from 'uiohook-napi';
import { type KeyPress, MODIFIERS, type NamedKey } from '../../../core/keys.ts';
import type { Chord, Desktop } from '../desktop.ts';

const NAMED = new Map<number, NamedKey>([
  [UiohookKey.Enter, 'return'],
  [UiohookKey.NumpadEnter, 'return'],
  [UiohookKey.Tab, 'tab'],
  [UiohookKey.Backspace, 'backspace'],
  [UiohookKey.Delete, 'forward_delete'],
  [UiohookKey.Escape, 'escape'],
  [UiohookKey.ArrowUp, 'up'],
  [UiohookKey.ArrowDown, 'down'],
  [UiohookKey.ArrowLeft, 'left'],
  [UiohookKey.ArrowRight, 'right'],
]);
/** The keypad, from scan code 71 on. */
const KEYPAD = '789-456+1230.';

const spell = (chords: Chord[]) => chords.map(({ code, modifiers }) => [code, ...modifiers.toSorted()].join('+')).join(' ');

type KeyInput = { kind: 'text'; text: string } | { kind: 'key'; press: KeyPress };

/** Turns key events into text and shortcuts, by the keyboard layout. It must see every event, also those aimed elsewhere. */
export function keyReader(desktop: Desktop, layoutName: string | undefined) {
  let dead: Chord[] = [];
  let rightAlt = false;

  return (event: UiohookKeyboardEvent, aimedHere: boolean): KeyInput | undefined => {
    const down = event.type === EventType.EVENT_KEY_PRESSED;
    if (event.keycode === UiohookKey.AltRight) rightAlt = down;
    if (!aimedHere) dead = [];
    if (!down || !aimedHere) return undefined;
    const flags = { command: event.metaKey, control: event.ctrlKey, option: event.altKey, shift: event.shiftKey };
    const modifiers = MODIFIERS.filter((name) => flags[name]);
    const named = NAMED.get(event.keycode);
    if (named) {
      dead = [];
      return { kind: 'key', press: { key: named, modifiers } };
    }
    const digit = KEYPAD[event.keycode - UiohookKey.Numpad7];
    if (digit) return { kind: 'text', text: digit };
    const code = desktop.codeOfScan(event.keycode);
    if (code === undefined) return undefined;

    const { characters } = desktop.layout(layoutName);
    const textOf = (chords: Chord[]) => {
      const wanted = spell(chords);
      return characters.find(([, made]) => spell(made) === wanted)?.[0];
    };
    const withAltGr = modifiers.filter((name) => name !== 'option');
    const readings: Chord[] = [...(rightAlt ? [{ code, modifiers: ['altgr' as const, ...withAltGr] }] : []), { code, modifiers }];
    for (const chord of readings) {
      const text = textOf([...dead, chord]) ?? textOf([chord]);
      const isDead = !text && characters.some(([, made]) => made.length > 1 && spell(made.slice(0, 1)) === spell([chord]));
      if (!text && !isDead) continue;
      dead = isDead ? [chord] : [];
      return text ? { kind: 'text', text } : undefined;
    }
    const shifted = textOf([{ code, modifiers: ['shift'] }]) ?? '';
    const key = /^\d$/.test(shifted) ? shifted : textOf([{ code, modifiers: [] }])?.toLowerCase();
    if (key === ' ') return { kind: 'key', press: { key: 'space', modifiers } };
    return key && /^[!-~]$/.test(key) ? { kind: 'key', press: { key, modifiers } } : undefined;
  };
}
