import type { ObservedInput } from '../core/driver.ts';
import type { Point } from '../core/geometry.ts';
import type { Gesture } from '../core/gestures.ts';
import type { KeyPress } from '../core/keys.ts';

// Distances are in screen widths.
/** A finger that strays no further has not moved. */
const SLOP = 0.028;
const DOUBLE_TAP_REACH = 0.05;
const DOUBLE_TAP_GAP_MS = 300;
const LONG_PRESS_MS = 500;
/** A finger that rests this long before it moves has picked something up. */
const PICK_UP_MS = 450;
/** A path this much longer than the straight way is a drawing. */
const WINDING = 1.35;
const MOST_DRAWN_POINTS = 100;
const WHEEL_GAP_MS = 400;

export type Deed =
  | Gesture
  | { kind: 'type'; text: string }
  | { kind: 'key'; press: KeyPress }
  | { kind: 'button'; button: 'home' | 'back' | 'appSwitcher' };

/** One thing that a person did, with whatever was noted of the moment when they began it. */
export type Action<Scene> = Deed & { scene: Scene; startedAt: number; endedAt: number };

type Sample = Point & { at: number };

/** Turns a stream of raw input into actions. It goes by the inputs' own times, so late delivery changes nothing. */
export class Classifier<Scene> {
  /** The screen's height over its width. */
  aspect = 2;
  readonly #note: (at: number) => Scene;
  readonly #emit: (action: Action<Scene>) => void;
  #stroke: { scene: Scene; path: [Sample, ...Sample[]] } | undefined;
  /** The last action, while more input could still become part of it. */
  #open: Action<Scene> | undefined;

  constructor(note: (at: number) => Scene, emit: (action: Action<Scene>) => void) {
    this.#note = note;
    this.#emit = emit;
  }

  feed(input: ObservedInput): void {
    const { at } = input;
    const open = this.#open;
    const begin = (deed: Deed) => this.#hold({ ...deed, scene: this.#note(at), startedAt: at, endedAt: at });
    if (input.kind === 'text') {
      if (open?.kind === 'type') Object.assign(open, { text: open.text + input.text, endedAt: at });
      else begin({ kind: 'type', text: input.text });
    } else if (input.kind === 'key') {
      const { press } = input;
      if (press.key === 'backspace' && press.modifiers.every((name) => name === 'shift') && open?.kind === 'type' && open.text) {
        const last = [...new Intl.Segmenter().segment(open.text)].at(-1);
        Object.assign(open, { text: open.text.slice(0, last?.index), endedAt: at });
      } else begin({ kind: 'key', press });
    } else if (input.kind === 'button') begin({ kind: 'button', button: input.button });
    else if (input.kind === 'wheel') {
      const { point, by } = input;
      const further = ({ x, y }: Point) => ({ x: x + by.x, y: y + by.y });
      const goesOn = open?.kind === 'scroll' && (open.to.x - open.from.x) * by.x + (open.to.y - open.from.y) * by.y >= 0;
      if (goesOn && at - open.endedAt < WHEEL_GAP_MS)
        Object.assign(open, { to: further(open.to), ms: at - open.startedAt, endedAt: at });
      else begin({ kind: 'scroll', from: point, to: further(point), ms: 0 });
    } else if (input.kind === 'down') this.#stroke = { scene: this.#note(at), path: [{ ...input.point, at }] };
    else {
      this.#stroke?.path.push({ ...input.point, at });
      if (input.kind === 'up') this.#lift();
    }
  }

  /** No input has happened up to this time. Typing stays open through any pause. */
  quietUntil(at: number): void {
    const open = this.#open;
    if (!open || open.kind === 'type' || this.#stroke) return;
    const waitMs = open.kind === 'tap' ? DOUBLE_TAP_GAP_MS : open.kind === 'scroll' ? WHEEL_GAP_MS : 0;
    if (at - open.endedAt > waitMs) this.flush();
  }

  /** Gives up the last action as it stands. A finger that is still down has done nothing yet. */
  flush(): void {
    const open = this.#open;
    this.#open = undefined;
    if (open && (open.kind !== 'type' || open.text)) this.#emit(open);
  }

  #hold(action: Action<Scene>): void {
    this.flush();
    this.#open = action;
  }

  #distance(a: Point, b: Point): number {
    return Math.hypot(a.x - b.x, (a.y - b.y) * this.aspect);
  }

  #lift(): void {
    if (!this.#stroke) return;
    const { scene, path } = this.#stroke;
    this.#stroke = undefined;
    const [startedAt, endedAt] = [path[0].at, path.at(-1)!.at];
    const gesture = this.#gestureOf(path);
    const open = this.#open;
    const again = gesture.kind === 'tap' && open?.kind === 'tap' && this.#distance(open.at, gesture.at) < DOUBLE_TAP_REACH;
    if (again && startedAt - open.endedAt <= DOUBLE_TAP_GAP_MS) this.#open = { ...open, kind: 'double_tap', endedAt };
    else this.#hold({ ...gesture, scene, startedAt, endedAt });
  }

  #gestureOf(path: [Sample, ...Sample[]]): Gesture {
    const place = ({ x, y }: Point): Point => ({ x, y });
    const [first] = path;
    const last = path.at(-1)!;
    const corners = [first];
    for (const sample of path) if (this.#distance(corners.at(-1)!, sample) > SLOP) corners.push(sample);
    const [, left] = corners;
    if (!left) {
      const ms = last.at - first.at;
      return ms < LONG_PRESS_MS ? { kind: 'tap', at: place(first) } : { kind: 'long_press', at: place(first), ms };
    }
    const [from, to] = [place(first), place(last)];
    if (left.at - first.at >= PICK_UP_MS) return { kind: 'drag', from, to, ms: last.at - left.at };
    const ms = last.at - first.at;
    const length = corners.reduce((sum, corner, i) => sum + this.#distance(corner, corners[i + 1] ?? last), 0);
    if (length <= WINDING * this.#distance(first, last) + SLOP) return { kind: 'swipe', from, to, ms };
    const stride = Math.ceil(corners.length / MOST_DRAWN_POINTS);
    return { kind: 'draw', points: [...corners.filter((_, i) => i % stride === 0).map(place), to], ms };
  }
}
