import type { CDPSession } from 'playwright-core';
import { type Size, toPixels } from '../../core/geometry.ts';
import { type Stroke, sampled, type Waypoint } from '../../core/gestures.ts';
import type { Progress } from '../../core/progress.ts';

const FRAME_MS = 16;

/** Plays strokes as real touch events. */
export async function playStrokes(progress: Progress, cdp: CDPSession, viewport: Size, strokes: Stroke[]): Promise<void> {
  const began = progress.now();
  const epoch = Date.now();
  const sent: Promise<unknown>[] = [];
  // Events go out without waiting for the page, and carry their planned time: the browser then
  // works out the same speed, and so the same scroll, however busy the computer is.
  const send = (type: 'touchStart' | 'touchMove' | 'touchEnd', point: Waypoint) => {
    const touchPoints = type === 'touchEnd' ? [] : [toPixels(point, viewport)];
    const reply = cdp.send('Input.dispatchTouchEvent', { type, touchPoints, timestamp: (epoch + point.ms) / 1000 });
    reply.catch(() => {});
    sent.push(reply);
  };
  const until = async ({ ms }: Waypoint) => {
    if (began + ms > progress.now()) await progress.sleep(began + ms - progress.now());
  };

  for (const stroke of strokes) {
    const [first, ...rest] = sampled(stroke, FRAME_MS);
    let finger = first;
    await until(first);
    send('touchStart', first);
    try {
      for (const point of rest) {
        await until(point);
        if (point.x !== finger.x || point.y !== finger.y) send('touchMove', point);
        finger = point;
      }
    } finally {
      send('touchEnd', finger);
    }
  }
  await progress.race(Promise.all(sent));
}
