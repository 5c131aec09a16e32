import type { Point } from '../../core/geometry.ts';
import { type Gesture, type Stroke, sampled, strokesOf } from '../../core/gestures.ts';
import type { Progress } from '../../core/progress.ts';
import { inject, type Phone, requireSdk } from './phone.ts';

const HAS_MOTIONEVENT = 29;
/** Until Android 12, each `input` starts a Java VM, which takes about as long as a long press. */
const HAS_QUICK_INPUT = 31;
const MOVE_EVERY_MS = 40;
/** Slow enough that a list coasts only a row or so, in screens a second. */
const GENTLE_SPEED = 0.25;
const SPARE_MS = 30_000;

type Place = (point: Point) => string;

/** Plays a stroke event by event, which unlike `input swipe` can rest before lifting and be cut short. */
async function play(progress: Progress, phone: Phone, stroke: Stroke, place: Place): Promise<void> {
  // An event that is under way is never abandoned: it could land after the one that lifts the finger.
  const send = (action: string, point: Point) =>
    inject(progress.detached(), phone, `input motionevent ${action} ${place(point)}`);
  const [first, ...rest] = sampled(stroke, MOVE_EVERY_MS);
  let last = first;
  progress.signal.throwIfAborted();
  await send('DOWN', first);
  try {
    let spent = 0;
    for (const next of rest) {
      const moves = place(next) !== place(last);
      await progress.sleep(next.ms - last.ms - (moves ? spent : 0));
      const start = progress.now();
      if (moves) await send('MOVE', next);
      spent = progress.now() - start;
      last = next;
    }
  } finally {
    await send('UP', last);
  }
}

/** The one command that makes the gesture, where that is as good as playing it or better. */
function commandFor(gesture: Gesture, sdk: number, place: Place, holdMs: number | undefined): string | undefined {
  const line = (verb: string, from: Point, to: Point, ms: number) =>
    `input ${verb} ${place(from)} ${place(to)} ${Math.max(1, Math.round(ms))}`;
  const tap = (at: Point) => (holdMs ? line('swipe', at, at, holdMs) : `input tap ${place(at)}`);
  const quick = sdk >= HAS_QUICK_INPUT;
  switch (gesture.kind) {
    case 'tap':
      return tap(gesture.at);
    case 'double_tap':
      // Android wants 40 to 300 ms between the taps, so slow ones must start up side by side.
      return quick
        ? `${tap(gesture.at)} && sleep 0.05 && ${tap(gesture.at)}`
        : `${tap(gesture.at)} & sleep 0.15; ${tap(gesture.at)} && wait $!`;
    case 'swipe':
      return line('swipe', gesture.from, gesture.to, gesture.ms);
    case 'long_press':
      return quick ? undefined : line('swipe', gesture.at, gesture.at, gesture.ms);
    case 'scroll': {
      const distance = Math.hypot(gesture.to.x - gesture.from.x, gesture.to.y - gesture.from.y);
      return quick ? undefined : line('swipe', gesture.from, gesture.to, Math.max(gesture.ms, (1000 * distance) / GENTLE_SPEED));
    }
    case 'drag':
      return quick ? undefined : line('draganddrop', gesture.from, gesture.to, gesture.ms);
    case 'draw':
      return undefined;
  }
}

export async function touch(
  progress: Progress,
  phone: Phone,
  gesture: Gesture,
  toPixel: (point: Point) => Point,
  holdMs: number | undefined,
): Promise<void> {
  const place: Place = (point) => {
    const { x, y } = toPixel(point);
    return `${x} ${y}`;
  };
  const command = commandFor(gesture, phone.sdk, place, holdMs);
  // If this is aborted, the command still runs to its end on the phone and lifts the finger.
  if (command) return inject(progress, phone, command, SPARE_MS + ('ms' in gesture ? gesture.ms : 0));
  requireSdk(phone, HAS_MOTIONEVENT, 'Drawing a path', 10);
  for (const stroke of strokesOf(gesture, 0)) await play(progress, phone, stroke, place);
}
