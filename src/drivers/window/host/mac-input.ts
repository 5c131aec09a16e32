import { MirroirError } from '../../../core/errors.ts';
import type { Point } from '../../../core/geometry.ts';
import type { Chord, Desktop, WheelPhase } from '../desktop.ts';
import type { Apple, Ref } from './apple.ts';
import { pause } from './native.ts';

const HID_TAP = 0;
const HID_STATE = 1;
const MOUSE_TYPES = { down: 1, up: 2, move: 5, drag: 6 };
const FLAGS_CHANGED = 12;
const FIELD = { clicks: 1, continuous: 88, pointDeltaY: 96, pointDeltaX: 97, scrollPhase: 99, momentumPhase: 123 };
/** Apple's header has 128 for "may begin" and 3 for the end of momentum, but only 32 and 4 are known to work with a phone. */
const PHASES: Record<WheelPhase, [scroll: number, momentum: number]> = {
  may_begin: [32, 0],
  began: [1, 0],
  changed: [2, 0],
  ended: [4, 0],
  rest: [0, 4],
};
const OPTION = { code: 58, flag: 0x80000 };
const MODIFIERS = {
  shift: { code: 56, flag: 0x20000 },
  control: { code: 59, flag: 0x40000 },
  option: OPTION,
  altgr: OPTION,
  command: { code: 55, flag: 0x100000 },
};
const ANY_MODIFIER = 0x1e0000;
const KEY_HOLD_MS = 8;

export function macInput(apple: Apple): Pick<Desktop, 'pointer' | 'wheel' | 'press' | 'isBusy'> {
  function post(event: Ref, flags: number, prepare?: (event: Ref) => void): void {
    if (!event) throw new MirroirError('device_error', 'macOS would not make an input event');
    apple.setFlags(event, flags);
    prepare?.(event);
    apple.post(HID_TAP, event);
    apple.release(event);
  }

  function strike(code: number, flags: number, prepare?: (event: Ref) => void): void {
    post(apple.createKeyEvent(null, code, true), flags, prepare);
    pause(KEY_HOLD_MS);
    post(apple.createKeyEvent(null, code, false), flags, prepare);
  }

  /** Flags alone do not reach a mirrored phone: each modifier goes down and up as a key. */
  function chord({ code, modifiers: [first, ...rest] }: Chord, flags: number): void {
    if (!first) {
      strike(code, flags);
      return;
    }
    const modifier = MODIFIERS[first];
    const change = (down: boolean, now: number) =>
      post(apple.createKeyEvent(null, modifier.code, down), now, (event) => apple.setType(event, FLAGS_CHANGED));
    change(true, flags | modifier.flag);
    try {
      chord({ code, modifiers: rest }, flags | modifier.flag);
    } finally {
      change(false, flags);
    }
  }

  const pointer = (action: keyof typeof MOUSE_TYPES, point: Point, clicks: number) =>
    post(apple.createMouseEvent(null, MOUSE_TYPES[action], point, 0), 0, (event) => apple.setField(event, FIELD.clicks, clicks));

  return {
    pointer,
    wheel(point, by, phase) {
      if (phase === 'may_begin') {
        // Scrolling follows the real cursor, which is slow to arrive.
        apple.warpCursor(point);
        pause(100);
        pointer('move', point, 0);
        pause(50);
      }
      const [vertical, horizontal] = [by.y, -by.x];
      post(apple.createWheelEvent(null, 0, 2, vertical, horizontal, 0), 0, (event) => {
        apple.setLocation(event, point);
        apple.setField(event, FIELD.continuous, 1);
        apple.setField(event, FIELD.pointDeltaY, vertical);
        apple.setField(event, FIELD.pointDeltaX, horizontal);
        apple.setField(event, FIELD.scrollPhase, PHASES[phase][0]);
        apple.setField(event, FIELD.momentumPhase, PHASES[phase][1]);
      });
    },
    press(key) {
      if (typeof key === 'string') strike(0, 0, (event) => apple.setText(event, key.length, key));
      else chord(key, 0);
    },
    isBusy: () => apple.isButtonHeld(HID_STATE, 0) || (Number(apple.heldFlags(HID_STATE)) & ANY_MODIFIER) !== 0,
  };
}
