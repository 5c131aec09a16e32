import { type Box, clamp, type Point, toPixels } from '../../core/geometry.ts';
import type { Stroke } from '../../core/gestures.ts';
import type { Stage } from './stage.ts';
import { attempt, svg } from './widgets.ts';

/** What the mouse and the keys do on the picture. Places are in screen fractions. */
export interface Tool {
  hint: string;
  panel?: HTMLElement;
  enter?(): unknown;
  leave?(): void;
  hover?(at: Point | undefined): void;
  click?(at: Point): unknown;
  box?(box: Box): unknown;
  /** A tool with this takes whole strokes, in place of boxes. */
  stroke?(stroke: Stroke): void;
  wheel?(at: Point, by: Point): void;
  /** A tool with this takes the keys, and the crosshair needs Alt. True when it used the key. */
  key?(event: KeyboardEvent): boolean;
  paste?(text: string): void;
}

const SMALLEST_BOX = 0.015;
const KEY_STRIDE = 0.02;
const KEY_SWIPE_MS = 50;
const MOST_SAMPLES = 5000;
const LONGEST_TOUCH_MS = 60_000;
const WHEEL_LINE_PIXELS = 32;
const ARROWS: Record<string, Point> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

const boxBetween = (a: Point, b: Point): Box => ({
  left: Math.min(a.x, b.x),
  top: Math.min(a.y, b.y),
  right: Math.max(a.x, b.x),
  bottom: Math.max(a.y, b.y),
});

const strokeBetween = (a: Point, b: Point): Stroke => [
  { ...a, ms: 0 },
  ...[1, 2, 3, 4].map((i) => ({ x: a.x + ((b.x - a.x) * i) / 4, y: a.y + ((b.y - a.y) * i) / 4, ms: i * KEY_SWIPE_MS })),
];

/** Hands the mouse, and a crosshair that the arrow keys move, to the tool in use. */
export class Pointer {
  readonly #stage: Stage;
  #tool: Tool | undefined;
  #held: { stroke: Stroke; since: number } | undefined;
  #crosshair: Point = { x: 0.5, y: 0.5 };
  /** The other corner of the box that Shift and the arrows draw. */
  #anchor: Point | undefined;

  constructor(stage: Stage) {
    this.#stage = stage;
    const { element } = stage;
    element.addEventListener('pointerdown', (event) => {
      if (event.button !== 0 || !this.#tool?.click || !stage.isLive) return;
      element.setPointerCapture(event.pointerId);
      this.#held = { stroke: [{ ...stage.pointOf(event), ms: 0 }], since: event.timeStamp };
      this.#drawHeld();
    });
    element.addEventListener('pointermove', (event) => {
      if (!this.#held) return this.#tool?.hover?.(stage.pointOf(event));
      this.#sample(event);
      this.#drawHeld();
    });
    element.addEventListener('pointerup', (event) => {
      this.#sample(event);
      const stroke = this.#held?.stroke;
      this.#drop();
      if (stroke && this.#tool?.stroke) this.#tool.stroke(stroke);
      else if (stroke) this.#choose(stroke[0], stroke.at(-1)!);
    });
    element.addEventListener('pointerleave', () => this.#tool?.hover?.(undefined));
    for (const type of ['pointercancel', 'blur']) element.addEventListener(type, () => this.#drop());
    element.addEventListener('wheel', (event) => this.#wheel(event), { passive: false });
    element.addEventListener('keydown', (event) => {
      if (!stage.isLive || (!this.#steer(event) && !this.#tool?.key?.(event))) return;
      event.preventDefault();
      event.stopPropagation();
    });
    document.addEventListener('paste', ({ clipboardData }) => {
      if (document.activeElement === element) this.#tool?.paste?.(clipboardData?.getData('text/plain') ?? '');
    });
  }

  /** A stroke that is half made is forgotten. */
  use(tool: Tool): void {
    this.#drop();
    this.#tool = tool;
  }

  #drop(): void {
    this.#held = undefined;
    this.#anchor = undefined;
    this.#stage.layers.hand.replaceChildren();
  }

  #sample(event: PointerEvent): void {
    if (!this.#held) return;
    const { stroke, since } = this.#held;
    if (stroke.length === MOST_SAMPLES) stroke.pop();
    stroke.push({ ...this.#stage.pointOf(event), ms: clamp(Math.round(event.timeStamp - since), 0, LONGEST_TOUCH_MS) });
  }

  #drawHeld(): void {
    const stage = this.#stage;
    const { stroke } = this.#held!;
    stage.layers.hand.replaceChildren(
      this.#tool?.stroke ? stage.trail(stroke) : stage.region(boxBetween(stroke[0], stroke.at(-1)!)),
    );
  }

  #choose(from: Point, to: Point): void {
    const isBox = Math.abs(from.x - to.x) > SMALLEST_BOX && Math.abs(from.y - to.y) > SMALLEST_BOX / 2;
    void attempt(() => (isBox ? this.#tool?.box?.(boxBetween(from, to)) : this.#tool?.click?.({ x: to.x, y: to.y })));
  }

  #wheel(event: WheelEvent): void {
    if (!this.#tool?.wheel || event.ctrlKey) return;
    event.preventDefault();
    const { clientWidth, clientHeight } = this.#stage.element;
    const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : WHEEL_LINE_PIXELS;
    const by = { x: (-event.deltaX * unit) / clientWidth, y: (-event.deltaY * unit) / clientHeight };
    this.#tool.wheel(this.#stage.pointOf(event), by);
  }

  #steer({ key, altKey, shiftKey, ctrlKey, metaKey }: KeyboardEvent): boolean {
    const [tool, stage, move] = [this.#tool, this.#stage, ARROWS[key]];
    if (!tool?.click || altKey !== Boolean(tool.key) || ctrlKey || metaKey || !(move || key === 'Enter')) return false;
    if (move) {
      this.#anchor = shiftKey ? (this.#anchor ?? this.#crosshair) : undefined;
      const { x, y } = this.#crosshair;
      const down = (KEY_STRIDE * stage.size.width) / stage.size.height;
      this.#crosshair = { x: clamp(x + move.x * KEY_STRIDE, 0, 1), y: clamp(y + move.y * down, 0, 1) };
      tool.hover?.(this.#crosshair);
    } else {
      const [from, to] = [this.#anchor, this.#crosshair];
      this.#anchor = undefined;
      if (from && tool.stroke) tool.stroke(strokeBetween(from, to));
      else this.#choose(from ?? to, to);
    }
    const { x, y } = toPixels(this.#crosshair, stage.size);
    const arm = stage.size.width / 25;
    const cross = svg('path', { class: 'crosshair', d: `M${x - arm} ${y}h${2 * arm}M${x} ${y - arm}v${2 * arm}` });
    stage.layers.hand.replaceChildren(cross, ...(this.#anchor ? [stage.region(boxBetween(this.#anchor, this.#crosshair))] : []));
    return true;
  }
}
