import { clamp, type Point } from '../../core/geometry.ts';

interface Axis {
  min: number;
  max: number;
  value: number;
}

export interface Touchscreen {
  /** Missing where the output covers one device alone. */
  path: string | undefined;
  x: Axis;
  y: Axis;
}

/** A line of `getevent`. `ms` is by the phone's clock, where it was asked for. */
export interface InputEvent {
  path: string | undefined;
  ms: number | undefined;
  code: string;
  value: number;
}

/** The codes that matter, by type and number, for output without `-l`. */
const CODES: Record<string, string> = {
  '0000 0000': 'SYN_REPORT',
  '0000 0002': 'SYN_MT_REPORT',
  '0001 0066': 'KEY_HOME',
  '0001 0072': 'KEY_VOLUMEDOWN',
  '0001 0073': 'KEY_VOLUMEUP',
  '0001 0074': 'KEY_POWER',
  '0001 009e': 'KEY_BACK',
  '0001 00ac': 'KEY_HOMEPAGE',
  '0001 014a': 'BTN_TOUCH',
  '0001 0244': 'KEY_APPSELECT',
  '0003 002f': 'ABS_MT_SLOT',
  '0003 0035': 'ABS_MT_POSITION_X',
  '0003 0036': 'ABS_MT_POSITION_Y',
  '0003 0039': 'ABS_MT_TRACKING_ID',
};
const KEY_VALUES: Record<string, number> = { UP: 0, DOWN: 1, REPEAT: 2 };

/** Reads `getevent -lp`. A touchpad has the same axes, but moves a pointer. */
export function parseTouchscreens(text: string): Touchscreen[] {
  return text.split(/^(?=add device )/m).flatMap((block) => {
    const axis = (name: string): Axis | undefined => {
      const found = new RegExp(`ABS_MT_POSITION_${name} *: value (-?\\d+), min (-?\\d+), max (-?\\d+)`).exec(block);
      const [value = 0, min = 0, max = 0] = found?.slice(1).map(Number) ?? [];
      return max > min ? { value, min, max } : undefined;
    };
    const [x, y] = [axis('X'), axis('Y')];
    return x && y && !block.includes('INPUT_PROP_POINTER') ? [{ path: /^add device \d+: (\S+)/.exec(block)?.[1], x, y }] : [];
  });
}

export function parseEvent(line: string): InputEvent | undefined {
  const found = /^(?:\[ *(\d+\.\d+)\] )?(?:(\/\S+): )?(\w+) +(\w+) +([0-9a-f]{8}|UP|DOWN|REPEAT)\s*$/.exec(line);
  if (!found) return undefined;
  const [, seconds, path, type, code = '', value = ''] = found;
  return {
    path,
    ms: seconds === undefined ? undefined : Number(seconds) * 1000,
    code: CODES[`${type} ${code}`] ?? code,
    value: KEY_VALUES[value] ?? Number.parseInt(value, 16) | 0,
  };
}

export interface Touch {
  kind: 'down' | 'move' | 'up';
  /** A fraction of the unturned panel. */
  point: Point;
}

interface Contact extends Point {
  /** The tracking id; -1 when lifted. */
  id: number;
}

/** Follows the first finger on a touchscreen, in either of the kernel's multi-touch protocols. Later fingers are ignored. */
export class FingerTracker {
  private readonly screen: Touchscreen;
  /** Protocol B: a slot keeps its values, and only changes are sent, even from one touch to the next. */
  private readonly slots = new Map<number, Contact>();
  private slot = 0;
  /** Protocol A: each frame lists every finger. Undefined until the device shows that it speaks so. */
  private listed: Contact[] | undefined;
  private placed = false;
  private released = false;
  private finger: Contact | undefined;
  private othersDown = false;

  constructor(screen: Touchscreen) {
    this.screen = screen;
  }

  take({ code, value }: InputEvent): Touch[] {
    if (code === 'ABS_MT_SLOT') this.slot = value;
    else if (code === 'ABS_MT_TRACKING_ID') this.contact.id = value;
    else if (code === 'ABS_MT_POSITION_X' || code === 'ABS_MT_POSITION_Y') {
      this.contact[code.endsWith('X') ? 'x' : 'y'] = value;
      this.placed = true;
    } else if (code === 'BTN_TOUCH') this.released = value === 0;
    else if (code === 'SYN_MT_REPORT') {
      this.listed ??= [];
      // Without tracking ids, a finger is known by its place in the list.
      if (this.placed) this.listed.push({ ...this.contact, id: this.contact.id < 0 ? this.listed.length : this.contact.id });
      this.placed = false;
    } else if (code === 'SYN_REPORT') return this.commit();
    return [];
  }

  private get contact(): Contact {
    const contact = this.slots.get(this.slot) ?? { id: -1, x: this.screen.x.value, y: this.screen.y.value };
    this.slots.set(this.slot, contact);
    return contact;
  }

  private commit(): Touch[] {
    const contacts = this.released ? [] : (this.listed ?? [...this.slots.values()].filter(({ id }) => id >= 0));
    this.listed &&= [];
    this.placed = false;
    const before = this.finger;
    const same = contacts.find(({ id }) => id === before?.id);
    const touches: Touch[] = [];
    if (before && !same) touches.push(this.touch('up', before));
    if (before && same && (same.x !== before.x || same.y !== before.y)) touches.push(this.touch('move', same));
    // A finger that was already down beside the first does not start a touch of its own.
    const next = same ?? (this.othersDown ? undefined : contacts[0]);
    if (next && !same) touches.push(this.touch('down', next));
    this.finger = next && { ...next };
    this.othersDown = contacts.length > (next ? 1 : 0);
    return touches;
  }

  private touch(kind: Touch['kind'], { x, y }: Point): Touch {
    const along = (value: number, { min, max }: Axis) => clamp((value - min) / (max - min + 1), 0, 1);
    return { kind, point: { x: along(x, this.screen.x), y: along(y, this.screen.y) } };
  }
}

/** A fraction of the panel as a fraction of the screen after that many quarter turns. */
export function turnPoint({ x, y }: Point, rotation: number): Point {
  return [
    { x, y },
    { x: y, y: 1 - x },
    { x: 1 - x, y: 1 - y },
    { x: 1 - y, y: x },
  ][rotation]!;
}
