import type { Box, Point } from '../../core/geometry.ts';
import type { Modifier, NamedKey } from '../../core/keys.ts';

export interface Placement {
  /** In the units of the pointer: points on macOS, pixels on X11. */
  bounds: Box;
  /** False when it is minimised, on another workspace or shrunk to a thumbnail. */
  shown: boolean;
}

export interface WindowInfo extends Placement {
  id: number;
  title: string;
  /** What its program is called, the display name first. */
  programs: string[];
  bundleId: string | undefined;
}

/** One key, by the system's own code, and the keys held down around it. */
export interface Chord {
  code: number;
  modifiers: (Modifier | 'altgr')[];
}

export interface Layout {
  /** The chords that make each character: two where the first is a dead key. The plainest way comes first. */
  characters: [character: string, chords: Chord[]][];
  named: Partial<Record<NamedKey, number>>;
}

export type WheelPhase = 'may_begin' | 'began' | 'changed' | 'ended' | 'rest';

/** The kinds of native control that a window shows. A mirrored phone is a bare picture and has none. */
export type Control = 'button' | 'field' | 'label';

/** What macOS and X11 each provide. It is synchronous and native, so it runs only in the host process. */
export interface Desktop {
  /** Whether input events are stamped in milliseconds. */
  stampsInMs?: boolean;
  /** How far one notch scrolls, where the wheel has nothing finer. */
  notchPixels?: number;

  windows(): WindowInfo[];
  /** Undefined once the window is closed. */
  placement(id: number): Placement | undefined;
  hasFocus(id: number): boolean;
  /** Whether a click at this point would reach the window. */
  isAt(id: number, point: Point): boolean;
  /** Whether someone else holds a mouse button or a modifier key. */
  isBusy(): boolean;
  /** Asks for the focus, which comes later or never. */
  activate(id: number): void;
  /** Makes captures show the window's own pixels even while it is covered. */
  keepPainted?(id: number): void;
  /** Runs `work` while no other program can move a window or the focus. */
  atomically?<T>(work: () => T): T;

  pointer(action: 'move' | 'down' | 'drag' | 'up', point: Point, clicks: number): void;
  /** `by` is the finger's movement. */
  wheel(point: Point, by: Point, phase: WheelPhase): void;
  /** The named keyboard layout, or the one in use. */
  layout(name?: string): Layout;
  /** Readies the first of these characters, which the layout lacks, and as many of the rest as it can. */
  lendKeys?(characters: string[]): void;
  /** Presses and releases the chord, or types a character that the layout lacks. */
  press(key: Chord | string): void;
  /** This system's code for a character key's PC scan code. */
  codeOfScan(scan: number): number | undefined;

  /** Undefined when the window does not answer. */
  controls?(id: number): Control[] | undefined;
  pressFirstButton?(id: number): void;
  permissions?(): { accessibility: boolean; screenRecording: boolean };
  close?(): void;
}
