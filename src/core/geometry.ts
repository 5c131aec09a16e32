export interface Point {
  x: number;
  y: number;
}

export interface Size {
  width: number;
  height: number;
}

/** In pixels; `right` and `bottom` are exclusive. */
export interface Box {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

export const widthOf = (box: Box): number => box.right - box.left;
export const heightOf = (box: Box): number => box.bottom - box.top;
export const areaOf = (box: Box): number => Math.max(0, widthOf(box)) * Math.max(0, heightOf(box));
export const centerOf = (box: Box): Point => ({ x: (box.left + box.right) / 2, y: (box.top + box.bottom) / 2 });
export const boxOf = ({ width, height }: Size): Box => ({ left: 0, top: 0, right: width, bottom: height });
export const sameSize = (a: Size, b: Size): boolean => a.width === b.width && a.height === b.height;
export const clamp = (value: number, low: number, high: number): number => Math.min(high, Math.max(low, value));

export const distance = (a: Point, b: Point): number => Math.hypot(a.x - b.x, a.y - b.y);

export const contains = (box: Box, { x, y }: Point): boolean => x >= box.left && x < box.right && y >= box.top && y < box.bottom;

export const overlaps = (a: Box, b: Box): boolean => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

export const union = (a: Box, b: Box): Box => ({
  left: Math.min(a.left, b.left),
  top: Math.min(a.top, b.top),
  right: Math.max(a.right, b.right),
  bottom: Math.max(a.bottom, b.bottom),
});

export const grow = (box: Box, x: number, y = x): Box => ({
  left: box.left - x,
  top: box.top - y,
  right: box.right + x,
  bottom: box.bottom + y,
});

export const moved = (box: Box, { x, y }: Point): Box => ({
  left: box.left + x,
  top: box.top + y,
  right: box.right + x,
  bottom: box.bottom + y,
});

/** The whole pixels that `box` touches inside a picture of that size. */
export const clip = (box: Box, { width, height }: Size): Box => ({
  left: clamp(Math.floor(box.left), 0, width),
  top: clamp(Math.floor(box.top), 0, height),
  right: clamp(Math.ceil(box.right), 0, width),
  bottom: clamp(Math.ceil(box.bottom), 0, height),
});

export const toFraction = ({ x, y }: Point, { width, height }: Size): Point => ({ x: x / width, y: y / height });
export const toPixels = ({ x, y }: Point, { width, height }: Size): Point => ({ x: x * width, y: y * height });
