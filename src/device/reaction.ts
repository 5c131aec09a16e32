import type { Frame } from '../core/driver.ts';
import { areaOf, type Box, boxOf, grow, heightOf, overlaps, widthOf } from '../core/geometry.ts';
import type { Gesture } from '../core/gestures.ts';
import { fromRect, type Hint, toRect } from '../core/hints.ts';
import { Changes, covers, isCaret, type Region } from '../vision/changes.ts';
import { bodyOf, pointSize } from '../vision/pixels.ts';
import { isToastLeaving } from '../vision/toast.ts';
import type { Screen } from './screen.ts';

/** An input that shows no effect within this time is taken to have none. */
const EFFECT_MS = 500;
/** How long replay waits for an effect that it saw when compiling. */
const CUE_MS = 5000;
/** In square points. A tick of a clock changes less, so a smaller change is not taken for an effect. */
const TICK_AREA = 260;
const TICK_POINTS = 80;
/** A pressed control is no taller than this share of the screen. */
const CONTROL_HEIGHT = 0.25;
const CUE_POINTS = 32;

export interface Input {
  kind: 'touch' | 'text' | 'other';
  /** The touched label or place, in pixels. */
  pressed?: Box;
  gesture?: Gesture;
}

const areaIn = (regions: Region[]): number => regions.reduce((sum, { area }) => sum + area, 0);
const isSweeping = (area: number, frame: Frame): boolean => area * pointSize(frame) ** 2 > 0.03 * areaOf(boxOf(frame));

/** Leaves out what is shaped like a digit or two of a large clock. */
const withoutTicks = (regions: Region[], frame: Frame): Region[] =>
  regions.filter((region) => widthOf(region) > 1.8 * heightOf(region) || heightOf(region) > TICK_POINTS * pointSize(frame));

/** One input, and whether the screen has answered it yet. */
export class Reaction {
  readonly input: Input;
  /** The last frame before the input. In replay it may hold only some rows. */
  readonly before: Frame | undefined;
  readonly startedAt: number;
  endedAt: number;
  /** The time of the first frame that showed an effect. */
  seenAt: number | undefined;
  readonly #screen: Screen;
  readonly #restless: Box[];
  #compared: { data: Uint8Array; changes: Changes } | undefined;

  constructor(input: Input, screen: Screen, now: number) {
    this.input = input;
    this.before = screen.last;
    this.#screen = screen;
    this.#restless = screen.restless();
    this.startedAt = now;
    this.endedAt = now;
  }

  /** A streamed frame may be older than the input. */
  predates(frame: Frame): boolean {
    return frame.at < this.startedAt;
  }

  changes(frame: Frame): Changes {
    if (this.#compared?.data !== frame.data)
      this.#compared = { data: frame.data, changes: new Changes(this.before ?? frame, frame) };
    return this.#compared.changes;
  }

  /**
   * Whether the input has had its effect, or its time. With a compiled hint, the effect
   * must show where it did then, and is given longer: `patienceMs`, at most 5 s.
   */
  isOver(frame: Frame, hint?: Hint, patienceMs = CUE_MS): boolean {
    if (this.predates(frame)) return false;
    if (!hint && this.seenAt !== undefined) return true;
    const effects = this.#effects(frame);
    const area = areaIn(effects);
    const seen = this.input.kind === 'text' ? area > 0 : areaIn(withoutTicks(effects, frame)) >= TICK_AREA;
    if (seen) this.seenAt ??= frame.at;
    // A stream that has fallen behind shows no effect either.
    const hasWaited = (ms: number) => frame.at >= this.endedAt + ms && this.#screen.confirmsSince(this.endedAt + ms);
    const cue = hint?.cue && fromRect(hint.cue);
    const sweeping = isSweeping(area, frame);
    if (cue && this.before && covers(this.before, cue)) {
      return sweeping || this.changes(frame).touches(cue) || hasWaited(Math.max(EFFECT_MS, Math.min(CUE_MS, patienceMs)));
    }
    // A hint with no cue says that this input showed no effect, so a small change is something else.
    return (hint ? sweeping : this.seenAt !== undefined) || hasWaited(EFFECT_MS);
  }

  /** Whether much of the screen has changed, as it does in a transition. */
  sweptIn(frame: Frame): boolean {
    return isSweeping(areaIn(this.#effects(frame)), frame);
  }

  /** Whether this frame differs from the one before the input by more than a scroll bar at its edge. */
  movedIn(frame: Frame): boolean {
    const bar = 12 * pointSize(frame);
    return this.#effects(frame).some(
      (region) => region.left < frame.width - bar && (heightOf(region) > bar || region.top < bodyOf(frame).bottom),
    );
  }

  /** Where the pressed control shows that it has taken the focus: a caret or a ring, where a highlight would fill it. */
  focusIn(frame: Frame): Box | undefined {
    const { pressed } = this.input;
    if (!pressed || this.predates(frame)) return undefined;
    const point = pointSize(frame);
    return this.changes(frame).regions.find((region) => {
      if (region.top >= pressed.bottom || region.bottom <= pressed.top) return false;
      const ring = widthOf(region) > widthOf(pressed) + 16 * point && region.area * point ** 2 < 0.4 * areaOf(region);
      return ring && heightOf(region) > heightOf(pressed) ? true : isCaret(region, frame);
    });
  }

  /** A small place that shows the effect in this frame, for the compiled file. */
  cueIn(frame: Frame, alsoFocus = false): Hint['cue'] {
    const all = this.#effects(frame);
    const effects = (this.input.kind === 'text' ? all : withoutTicks(all, frame)).sort((a, b) => b.area - a.area);
    const focus = alsoFocus ? this.focusIn(frame) : undefined;
    const place = (this.seenAt === undefined ? undefined : effects[0]) ?? (focus && !isCaret(focus, frame) ? focus : undefined);
    return place && toRect({ ...place, bottom: Math.min(place.bottom, place.top + CUE_POINTS * pointSize(frame)) });
  }

  #effects(frame: Frame): Region[] {
    const { pressed } = this.input;
    const statusBar = bodyOf(frame).top;
    const isHighlight = (region: Region) =>
      pressed !== undefined &&
      overlaps(grow(pressed, heightOf(pressed) / 2), region) &&
      heightOf(region) <= CONTROL_HEIGHT * frame.height;
    const isRestless = (region: Region) =>
      this.#restless.some((place) => overlaps(place, region) && areaOf(region) < 2 * areaOf(place));
    const isOwnDoing = (region: Region) =>
      isCaret(region, frame) || isRestless(region) || isToastLeaving(this.before ?? frame, frame, region);
    return this.changes(frame).regions.filter(
      (region) => region.bottom > statusBar && !isHighlight(region) && !isOwnDoing(region),
    );
  }
}
