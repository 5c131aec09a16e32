import type { CDPSession } from 'playwright-core';
import { type Point, type Size, toPixels } from '../../core/geometry.ts';
import { type Stroke, sampled, type Waypoint } from '../../core/gestures.ts';
import type { Progress } from '../../core/progress.ts';

const FRAME_MS = 16;
/** The touch's start, its end and the click each wait for the page to answer the one before. */
const TRIPS_OF_A_TAP = 3;
/** A tap on a link may hold up those calls, or fail them, for as long as its page loads. */
const ARRIVAL_MS = 5000;

/** Also for a person's mouse in a headed window. `mobile` would hold each click for 300 ms on a page with no viewport tag. */
export const makeMouseAFinger = (cdp: CDPSession): Promise<unknown> =>
  cdp.send('Emulation.setEmitTouchEventsForMouse', { enabled: true, configuration: 'desktop' });

/**
 * A tap that lifts at once, made by the browser's own touch emulation. The page gets the same touch events as from
 * `playStrokes`, and a frame sooner: `dispatchTouchEvent` first waits for the compositor.
 */
export async function quickTap(progress: Progress, cdp: CDPSession, at: Point): Promise<void> {
  // Injecting a touch turns the emulation off.
  const emulating = makeMouseAFinger(cdp);
  for (const type of ['mousePressed', 'mouseReleased'] as const)
    cdp.send('Input.dispatchMouseEvent', { type, ...at, button: 'left', clickCount: 1 }).catch(() => {});
  await progress.race(emulating);
  // A mouse event that becomes a touch gets no answer. It has arrived once as many calls have been to the page and back.
  const arrive = async () => {
    for (let trip = 0; trip < TRIPS_OF_A_TAP; trip++) await cdp.send('Page.getLayoutMetrics');
  };
  await progress.sleep(ARRIVAL_MS, arrive());
}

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
