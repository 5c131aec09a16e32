import { distance } from '../../core/geometry.ts';
import { type Gesture, REST_MS, type Stroke, sampled, strokesOf } from '../../core/gestures.ts';
import type { Pointer } from './pointer.ts';
import type { Rig } from './pointer-watch.ts';

/** How long the board's own `click` holds the button. */
const CLICK_MS = 60;
/** A command cannot be interrupted, so a slow stroke goes in pieces. */
const LONGEST_GLIDE_MS = 600;
/** The board lets go of a button after five silent seconds. */
const PING_MS = 500;
/** A move that comes sooner after the release is taken for part of the touch. */
const AFTER_RELEASE_MS = 150;

async function hold({ progress, link }: Rig, ms: number): Promise<void> {
  const end = progress.now() + ms;
  while (end - progress.now() > PING_MS) {
    await progress.sleep(PING_MS);
    await link.send(progress, 'ping');
  }
  await progress.sleep(end - progress.now());
}

async function playStroke(rig: Rig, pointer: Pointer, stroke: Stroke, kind: Gesture['kind']): Promise<void> {
  const { progress, link } = rig;
  let [from, ...waypoints] = sampled(stroke, LONGEST_GLIDE_MS);
  await link.send(progress, 'press');
  for (const to of waypoints) {
    if (distance(from, to) > 0) await pointer.glide(to, to.ms - from.ms);
    else {
      if (kind === 'drag' && to === waypoints.at(-1)) await pointer.correct?.(to);
      await hold(rig, to.ms - from.ms);
    }
    from = to;
  }
  // Lifting on the move would fling whatever was drawn on.
  if (kind === 'draw') await hold(rig, REST_MS);
  await link.send(progress, 'release');
}

/** Plays a gesture with the left button. The caller releases it after a failure. */
export async function playGesture(rig: Rig, pointer: Pointer, gesture: Gesture, holdMs: number | undefined): Promise<void> {
  const { progress, link } = rig;
  const { kind } = gesture;
  // Timed by the board, a tap cannot be stretched into a long press by a Wi-Fi hiccup.
  const clicks = holdMs === undefined && (kind === 'tap' || kind === 'double_tap');
  let liftedAt: number | undefined;
  for (const stroke of strokesOf(gesture, holdMs ?? CLICK_MS)) {
    if (liftedAt === undefined) await pointer.aim(stroke[0], kind !== 'swipe' && kind !== 'scroll');
    else await progress.sleep(stroke[0].ms - liftedAt);
    await (clicks ? link.send(progress, 'click') : playStroke(rig, pointer, stroke, kind));
    liftedAt = stroke.at(-1)?.ms;
  }
  await progress.sleep(AFTER_RELEASE_MS);
}
