import type { Window } from 'node-screenshots';
import type { ObservedInput } from '../../../core/driver.ts';
import { MirroirError, messageOf } from '../../../core/errors.ts';
import { clamp, heightOf, type Point, widthOf } from '../../../core/geometry.ts';
import type { Picture } from '../../../core/picture.ts';
import type { Chord, Desktop, Placement, WheelPhase } from '../desktop.ts';
import type { ObserveOptions } from './observer.ts';

/** Why an input was not sent. Nothing was, so it may be offered again. */
export type Refusal = 'unfocused' | 'covered' | 'busy';

/** What the host does for the driver. Each input is checked and sent in one go. Points are fractions of the window. */
export function createService(desktop: Desktop, report: (input: ObservedInput) => void) {
  const atomically = desktop.atomically ?? (<T>(work: () => T) => work());
  const sources = new Map<number, Window | undefined>();
  /** Where the button is held down. */
  let held: { point: Point; clicks: number } | undefined;
  let stopObserving: (() => void) | undefined;

  function placement(id: number): Placement {
    const place = desktop.placement(id);
    if (place) return place;
    throw new MirroirError('device_lost', 'The window has closed', { hint: 'Open it again, and check whether its app crashed.' });
  }

  function onScreen(id: number, { x, y }: Point): Point {
    const { bounds } = placement(id);
    return {
      x: bounds.left + clamp(x * widthOf(bounds), 0, widthOf(bounds) - 1),
      y: bounds.top + clamp(y * heightOf(bounds), 0, heightOf(bounds) - 1),
    };
  }

  const guarded = (id: number, points: Point[], send: () => void): Refusal | undefined =>
    atomically(() => {
      placement(id);
      if (!desktop.hasFocus(id)) return 'unfocused';
      if (!points.every((point) => desktop.isAt(id, onScreen(id, point)))) return 'covered';
      if (desktop.isBusy()) return 'busy';
      send();
      return undefined;
    });

  function lift(): void {
    if (held) desktop.pointer('up', held.point, held.clicks);
    held = undefined;
  }

  return {
    windows: () => desktop.windows(),
    permissions: () => desktop.permissions?.(),
    layout: (name: string | undefined) => desktop.layout(name),
    controls: (id: number) => desktop.controls?.(id),
    pressFirstButton: (id: number) => desktop.pressFirstButton?.(id),
    placement,
    activate: (id: number) => desktop.activate(id),
    keepPainted: (id: number) => desktop.keepPainted?.(id),
    checkFocus: (id: number): Refusal | undefined => (placement(id) && desktop.hasFocus(id) ? undefined : 'unfocused'),

    async capture(id: number): Promise<Picture> {
      const { Window } = await import('node-screenshots');
      try {
        const source = sources.get(id) ?? Window.all().find((window) => window.id() === id);
        sources.set(id, source);
        const image = source?.captureImageSync();
        if (!image?.width) throw new Error('it is not on the screen');
        return { data: image.toRawSync(true), width: image.width, height: image.height, channels: 4 };
      } catch (cause) {
        placement(id);
        throw new MirroirError('device_error', `Cannot capture the window: ${messageOf(cause)}`, {
          hint: 'Keep the whole window on one screen.',
        });
      }
    },

    hover: (id: number, at: Point) => guarded(id, [], () => desktop.pointer('move', onScreen(id, at), 0)),
    /** Presses at `at`, if the places that the stroke will visit are in reach too. */
    down: (id: number, at: Point, visits: Point[], clicks: number) =>
      guarded(id, [at, ...visits], () => {
        held = { point: onScreen(id, at), clicks };
        desktop.pointer('down', held.point, clicks);
      }),
    drag(id: number, to: Point): void {
      if (!held) return;
      held.point = onScreen(id, to);
      desktop.pointer('drag', held.point, held.clicks);
    },
    lift,
    wheel: (id: number, at: Point, by: Point, phase: WheelPhase) =>
      guarded(id, [at], () => desktop.wheel(onScreen(id, at), by, phase)),
    lendKeys: (characters: string[]) => desktop.lendKeys?.(characters),
    press: (id: number, key: Chord | string) => guarded(id, [], () => desktop.press(key)),

    async observe(id: number, options: ObserveOptions): Promise<void> {
      const { observe } = await import('./observer.ts');
      stopObserving = observe(desktop, id, options, report);
    },
    close(): void {
      lift();
      desktop.close?.();
      stopObserving?.();
    },
  };
}

export type Service = ReturnType<typeof createService>;
