import { EventType, type UiohookKeyboardEvent, type UiohookMouseEvent, type UiohookWheelEvent, uIOhook } from 'uiohook-napi';
import { systemClock } from '../../../core/clock.ts';
import type { ObservedInput } from '../../../core/driver.ts';
import { MirroirError, messageOf } from '../../../core/errors.ts';
import { clamp, heightOf, type Point, widthOf } from '../../../core/geometry.ts';
import type { Desktop } from '../desktop.ts';
import { FocusHistory } from './focus-history.ts';
import { keyReader } from './key-reader.ts';

export interface ObserveOptions {
  layout: string | undefined;
  /** Wheel pixels for each pixel that the content moves. */
  wheelScale: number;
  /** Report nothing while the window shows native controls: one of them takes the Mac's password. */
  onlyWhileBare: boolean;
}

const SAMPLE_MS = 10;
const LEFT_BUTTON = 1;
const VERTICAL = 3;

/** Listens to all of the desktop's input and reports what is aimed at the window. Times are in ms since the epoch. */
export function observe(
  desktop: Desktop,
  id: number,
  options: ObserveOptions,
  report: (input: ObservedInput) => void,
): () => void {
  const now = () => performance.timeOrigin + performance.now();
  const isOpen = () => !options.onlyWhileBare || desktop.controls?.(id)?.length === 0;
  const history = new FocusHistory();
  const sample = () => history.note(now(), desktop.hasFocus(id) && isOpen());
  const readKey = keyReader(desktop, options.layout);
  let pressed = false;

  // X11 stamps events in milliseconds, and the least delay seen ties that clock to ours. The unit on macOS varies.
  let offset = Number.POSITIVE_INFINITY;
  function timeOf(stamp: number): number {
    if (!desktop.stampsInMs) return now();
    offset = Math.min(offset, now() - stamp);
    return stamp + offset;
  }

  function onKey(event: UiohookKeyboardEvent, at: number): void {
    sample();
    const input = readKey(event, history.heldAt(at));
    if (input) report({ ...input, at });
  }

  function onPointer(event: UiohookMouseEvent | UiohookWheelEvent, at: number): void {
    if (event.type === EventType.EVENT_MOUSE_MOVED && !pressed) return;
    const bounds = desktop.placement(id)?.bounds;
    if (!bounds) return;
    const share = ({ x, y }: Point) => ({ x: x / widthOf(bounds), y: y / heightOf(bounds) });
    const { x, y } = share({ x: event.x - bounds.left, y: event.y - bounds.top });
    const point = { x: clamp(x, 0, 1), y: clamp(y, 0, 1) };
    const aimedHere = () => desktop.isAt(id, event) && isOpen();
    if (event.type === EventType.EVENT_MOUSE_WHEEL) {
      const pixels = (-event.rotation * (desktop.notchPixels ?? event.amount)) / options.wheelScale;
      const by = share(event.direction === VERTICAL ? { x: 0, y: pixels } : { x: pixels, y: 0 });
      if (aimedHere()) report({ kind: 'wheel', at, point, by });
    } else if (event.type === EventType.EVENT_MOUSE_MOVED) {
      report({ kind: 'move', at, point });
    } else if (event.type === EventType.EVENT_MOUSE_PRESSED) {
      const here = aimedHere();
      history.click(at, here);
      if (!here || event.button !== LEFT_BUTTON) return;
      pressed = true;
      report({ kind: 'down', at, point });
    } else if (event.type === EventType.EVENT_MOUSE_RELEASED && event.button === LEFT_BUTTON && pressed) {
      pressed = false;
      report({ kind: 'up', at, point });
    }
  }

  let cancel = () => {};
  function keepSampling(): void {
    sample();
    cancel = systemClock.after(SAMPLE_MS, keepSampling);
  }

  uIOhook.on('input', (event) => ('keycode' in event ? onKey(event, timeOf(event.time)) : onPointer(event, timeOf(event.time))));
  try {
    uIOhook.start();
  } catch (cause) {
    throw new MirroirError('setup', `Cannot listen to the keyboard and mouse: ${messageOf(cause)}`, {
      hint: 'On macOS, allow your terminal under Accessibility and Input Monitoring. On X11, enable the RECORD extension.',
    });
  }
  keepSampling();
  return () => {
    cancel();
    uIOhook.stop();
  };
}
