import { MirroirError } from '../../core/errors.ts';
import { clamp, type Point, type Size } from '../../core/geometry.ts';
import type { Progress } from '../../core/progress.ts';
import type { Link } from './link.ts';

/** The display that apps open on. */
export interface Display {
  /** The panel, upright. */
  physical: Size;
  /** The space that `input` works in, upright: `wm size` may override it. */
  logical: Size;
  /** Quarter turns, as Android counts them. */
  rotation: number;
  /** What `screencap -d` takes, where there are several displays. Too large for a number. */
  id: string | undefined;
}

const VIEWPORTS = "dumpsys display | grep -E 'mViewports=|mDefaultViewport=|mCurrentOrientation='";

const mainViewport = (text: string): string =>
  text.match(/DisplayViewport\{[^}]*/g)?.find((entry) => /\bdisplayId=0\b/.test(entry) && !entry.includes('isActive=false')) ??
  '';

const parseRotation = (text: string): number =>
  Number((/\borientation=([0-3])/.exec(mainViewport(text)) ?? /mCurrentOrientation=([0-3])/.exec(text))?.[1] ?? 0);

export function parseDisplay(text: string): Display | undefined {
  const size = (kind: string): Size | undefined => {
    const [, width, height] = new RegExp(`${kind} size: ([1-9]\\d*)x([1-9]\\d*)`).exec(text) ?? [];
    return width ? { width: Number(width), height: Number(height) } : undefined;
  };
  const physical = size('Physical');
  if (!physical) return undefined;
  const ids = [...text.matchAll(/^Display (\d+) \(/gm)].map(([, id]) => id);
  const id = ids.length > 1 ? (/uniqueId='local:(\d+)'/.exec(mainViewport(text))?.[1] ?? ids[0]) : undefined;
  return { physical, logical: size('Override') ?? physical, rotation: parseRotation(text), id };
}

export async function readDisplay(progress: Progress, link: Link): Promise<Display> {
  const script = `wm size; ${VIEWPORTS}; dumpsys SurfaceFlinger --display-id | grep '^Display '`;
  const display = parseDisplay(await link.read(progress, 'Reading the screen size', script));
  if (display) return display;
  throw new MirroirError('device_error', 'The phone does not tell its screen size', {
    hint: 'Wait until Android has started, and check that `adb shell wm size` answers.',
  });
}

export const readRotation = async (progress: Progress, link: Link): Promise<number> =>
  parseRotation(await link.read(progress, 'Reading the rotation', VIEWPORTS));

export const turned = ({ width, height }: Size, rotation: number): Size =>
  rotation % 2 ? { width: height, height: width } : { width, height };

/** How much of each side of `outer` is covered by `inner`, which Android scales to fit and centres. */
function coverage(inner: Size, outer: Size): Point {
  const ratio = inner.width / inner.height / (outer.width / outer.height);
  return ratio > 1 ? { x: 1, y: 1 / ratio } : { x: ratio, y: 1 };
}

/**
 * The same place as a fraction of `to`, given as a fraction of `from`. Each is the panel or the logical screen, at any scale:
 * under a size override of another shape, the panel has bars that the logical screen lacks.
 */
export function reframe({ x, y }: Point, from: Size, to: Size, logical: Size): Point {
  const [before, after] = [coverage(logical, from), coverage(logical, to)];
  return { x: 0.5 + ((x - 0.5) / before.x) * after.x, y: 0.5 + ((y - 0.5) / before.y) * after.y };
}

/** The whole pixel that `input` takes for a fraction of a frame. */
export function inputPixel(point: Point, frame: Size, logical: Size): Point {
  const { x, y } = reframe(point, frame, logical, logical);
  const pixel = (fraction: number, size: number) => clamp(Math.round(fraction * size), 0, size - 1);
  return { x: pixel(x, logical.width), y: pixel(y, logical.height) };
}
