import { MirroirError } from '../../core/errors.ts';
import { clamp, type Point, type Size } from '../../core/geometry.ts';
import { type Gesture, REST_MS, sampled, strokesOf } from '../../core/gestures.ts';
import type { Settings } from '../../core/settings.ts';

type PointerAction =
  | { type: 'pointerMove'; duration: number; x: number; y: number }
  | { type: 'pointerDown' | 'pointerUp'; button: 0 }
  | { type: 'pause'; duration: number };

/** The body of a W3C `actions` request, and how long it takes to play. */
export interface Actions {
  sources: object[];
  ms: number;
}

const DEFAULT_HOLD_MS = 40;

export const holdMsOf = ({ clickHoldUs }: Settings): number => (clickHoldUs === undefined ? DEFAULT_HOLD_MS : clickHoldUs / 1000);

/**
 * A gesture for one finger on a screen that is `size` units large.
 * Phones glide between two points by themselves; a browser jumps, so give it a `stepMs`.
 */
export function touchActions(gesture: Gesture, size: Size, { holdMs, stepMs }: { holdMs: number; stepMs?: number }): Actions {
  const move = ({ x, y }: Point, duration: number): PointerAction => ({
    type: 'pointerMove',
    duration,
    x: clamp(Math.round(x * size.width), 0, Math.ceil(size.width) - 1),
    y: clamp(Math.round(y * size.height), 0, Math.ceil(size.height) - 1),
  });
  const actions: PointerAction[] = [];
  let ms = 0;
  for (const stroke of strokesOf(gesture, holdMs)) {
    const [first, ...rest] = stepMs ? sampled(stroke, stepMs) : stroke;
    const stays = rest.every(({ x, y }) => x === first.x && y === first.y);
    if (actions.length > 0) actions.push({ type: 'pause', duration: Math.round(first.ms) - ms });
    ms = Math.round(first.ms);
    // WebDriverAgent puts the finger down with the first move, so that move takes no time.
    actions.push(move(first, 0), { type: 'pointerDown', button: 0 });
    for (const point of rest) {
      const duration = Math.round(point.ms) - ms;
      ms += duration;
      // A rest within a path is a move to the same place: a pause leaves no point on XCTest's path.
      actions.push(stays ? { type: 'pause', duration } : move(point, duration));
    }
    if (gesture.kind === 'draw') {
      // Lifting on the move would fling, and the tap that stops a fling is swallowed.
      actions.push({ type: 'pause', duration: REST_MS });
      ms += REST_MS;
    }
    actions.push({ type: 'pointerUp', button: 0 });
  }
  // WebDriverAgent refuses a pause of no length.
  const kept = actions.filter((action) => action.type !== 'pause' || action.duration > 0);
  return { sources: [{ type: 'pointer', id: 'finger', parameters: { pointerType: 'touch' }, actions: kept }], ms };
}

/** Presses each key in turn while `held` stay down. A key is a character, or one of WebDriver's codes from U+E000. */
export function keyActions(keys: string[], { held = [], gapMs = 0 }: { held?: string[]; gapMs?: number } = {}): Actions {
  const down = (value: string) => ({ type: 'keyDown', value });
  const up = (value: string) => ({ type: 'keyUp', value });
  const gap = gapMs > 0 ? [{ type: 'pause', duration: Math.ceil(gapMs) }] : [];
  const actions = [...held.map(down), ...keys.flatMap((key) => [down(key), up(key), ...gap]), ...held.toReversed().map(up)];
  // A slow phone takes about this long over each key.
  return { sources: [{ type: 'key', id: 'keyboard', actions }], ms: keys.length * (gapMs + 100) };
}

/** Refuses text that WebDriver would take for key codes. */
export function assertTypable(text: string): void {
  if (!/[\uE000-\uE05D]/.test(text)) return;
  throw new MirroirError('step_failed', 'The text holds a character that WebDriver reserves for a key', {
    hint: 'Remove the characters from U+E000 to U+E05D, and use press_key for keys.',
  });
}
