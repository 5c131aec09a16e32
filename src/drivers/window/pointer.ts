import { heightOf, type Point, widthOf } from '../../core/geometry.ts';
import { type Gesture, sampled, strokesOf } from '../../core/gestures.ts';
import type { Progress } from '../../core/progress.ts';
import type { WheelPhase } from './desktop.ts';
import type { Surface } from './surface.ts';

const STEP_MS = 16;
/** Scrolls sent sooner after "may begin" are lost when the focus has just changed. */
const WHEEL_WAKE_MS = 100;

/** Plays a gesture with the left button, which is up again however this ends. */
export async function playWithButton(progress: Progress, surface: Surface, gesture: Gesture, holdMs: number): Promise<void> {
  const { host, id } = surface;
  let liftedAt: number | undefined;
  for (const [index, stroke] of strokesOf(gesture, holdMs).entries()) {
    const [first, ...rest] = sampled(stroke, STEP_MS);
    if (liftedAt === undefined) await surface.deliver(progress, () => host.call(progress, 'hover', id, first));
    else await progress.sleep(first.ms - liftedAt);
    try {
      await surface.deliver(progress, () => host.call(progress, 'down', id, first, stroke.slice(1), index + 1));
      const start = progress.now() - first.ms;
      let last = first;
      for (const next of rest) {
        await progress.sleep(start + next.ms - progress.now());
        if (next.x !== last.x || next.y !== last.y) await host.call(progress, 'drag', id, next);
        last = next;
      }
      liftedAt = last.ms;
    } finally {
      await host.call(progress.detached(), 'lift');
    }
  }
}

/** Scrolls as a trackpad does, at the middle of the finger's path and with no momentum. */
export async function playWithWheel(
  progress: Progress,
  surface: Surface,
  { from, to, ms }: { from: Point; to: Point; ms: number },
  scale: number,
): Promise<void> {
  const { host, id } = surface;
  const at = { x: (from.x + to.x) / 2, y: (from.y + to.y) / 2 };
  const still = { x: 0, y: 0 };
  const turn = (by: Point, phase: WheelPhase) => surface.deliver(progress, () => host.call(progress, 'wheel', id, at, by, phase));
  await turn(still, 'may_begin');
  try {
    const { bounds } = await host.call(progress, 'placement', id);
    const total = { x: (to.x - from.x) * widthOf(bounds) * scale, y: (to.y - from.y) * heightOf(bounds) * scale };
    const count = Math.max(5, Math.round(ms / STEP_MS));
    await progress.sleep(WHEEL_WAKE_MS);
    for (let i = 0; i < count; i++) {
      const part = (length: number) => Math.round((length * (i + 1)) / count) - Math.round((length * i) / count);
      await turn({ x: part(total.x), y: part(total.y) }, i === 0 ? 'began' : i === count - 1 ? 'ended' : 'changed');
      await progress.sleep(STEP_MS);
    }
  } finally {
    // A scroll left open can swallow the next one.
    await host.call(progress.detached(), 'wheel', id, at, still, 'rest');
  }
}
