import type { StepFrame } from '../../../core/events.ts';
import { type Box, heightOf, type Point, type Size, toPixels, widthOf } from '../../../core/geometry.ts';
import { type Gesture, strokesOf } from '../../../core/gestures.ts';
import { h, svg } from './dom.ts';

/** Gives the image its `src`, now or later. */
export type ShowPicture = (image: HTMLImageElement, path: string) => void;

/** A fingertip, as a share of the screen's shorter side. */
const FINGER = 0.05;

function arrowHead(from: Point, to: Point, length: number): Point[] {
  const angle = Math.atan2(from.y - to.y, from.x - to.x);
  const barb = (turn: number) => ({ x: to.x + length * Math.cos(angle + turn), y: to.y + length * Math.sin(angle + turn) });
  return [barb(0.5), to, barb(-0.5)];
}

export function drawGesture(gesture: Gesture, size: Size): SVGElement {
  const radius = FINGER * Math.min(size.width, size.height);
  const path = (strokesOf(gesture, 0)[0] ?? []).map((point) => toPixels(point, size));
  const [start = { x: 0, y: 0 }] = path;
  const end = path.at(-1) ?? start;
  const behind = path.findLast(({ x, y }) => x !== end.x || y !== end.y);
  const line = (points: Point[]) => svg('polyline', { points: points.map(({ x, y }) => `${x},${y}`).join(' ') });
  const circle = (r: number, kind?: string) => svg('circle', { cx: start.x, cy: start.y, r, class: kind });
  return svg(
    'g',
    { class: 'gesture', 'data-kind': gesture.kind },
    behind && line(path),
    behind && line(arrowHead(behind, end, 1.4 * radius)),
    circle(behind ? radius / 2 : radius),
    (gesture.kind === 'double_tap' || gesture.kind === 'long_press') && circle(1.6 * radius, 'ring'),
  );
}

function drawBox(box: Box, size: Size): SVGElement {
  const margin = 0.012 * Math.min(size.width, size.height);
  const [width, height] = [widthOf(box) + 2 * margin, heightOf(box) + 2 * margin];
  return svg('rect', { class: 'place', x: box.left - margin, y: box.top - margin, width, height, rx: margin });
}

/** A frame with its gestures drawn on, and an outline around each of `boxes`, which are in the screen's pixels. */
export function renderScreen(frame: StepFrame, alt: string, showPicture: ShowPicture, boxes: Box[] = []): HTMLElement {
  const { width, height, gestures = [] } = frame;
  const image = h('img', { alt, loading: 'lazy' });
  showPicture(image, frame.path);
  const overlay = svg(
    'svg',
    { viewBox: `0 0 ${width} ${height}`, 'aria-hidden': 'true' },
    ...boxes.map((box) => drawBox(box, frame)),
    ...gestures.map((gesture) => drawGesture(gesture, frame)),
  );
  const screen = h('span', { class: 'screen' }, image, overlay);
  screen.style.setProperty('--ratio', String(width / height));
  return screen;
}
