import type { Box, Size } from '../../core/geometry.ts';

/** Pixels with any number of channels. A `Picture` is one. */
export interface Pixels extends Size {
  channels: number;
  data: Uint8Array;
}

export const blankPixels = (width: number, height: number, channels = 1): Pixels => ({
  width,
  height,
  channels,
  data: new Uint8Array(width * height * channels),
});

/** For each output pixel, the first input pixel under a triangle filter and the weights from there. */
function filterTaps(start: number, end: number, count: number) {
  const step = (end - start) / count;
  const reach = Math.max(1, step * 0.75);
  const span = Math.min(end - start, Math.ceil(reach * 2));
  const firsts = new Int32Array(count);
  const weights = new Float32Array(count * span);
  for (let out = 0; out < count; out++) {
    const middle = start + (out + 0.5) * step - 0.5;
    const first = Math.max(start, Math.min(end - span, Math.floor(middle - reach) + 1));
    let sum = 0;
    for (let tap = 0; tap < span; tap++) {
      weights[out * span + tap] = Math.max(0, 1 - Math.abs(first + tap - middle) / reach);
      sum += weights[out * span + tap]!;
    }
    for (let tap = 0; tap < span; tap++) weights[out * span + tap]! /= sum;
    firsts[out] = first;
  }
  return { firsts, weights, span };
}

/** Scales the whole-pixel box `from` of `source` into the box `to` of `target`. */
export function drawScaled(source: Pixels, from: Box, target: Pixels, to: Box): void {
  const [width, height] = [to.right - to.left, to.bottom - to.top];
  const across = filterTaps(from.left, from.right, width);
  const down = filterTaps(from.top, from.bottom, height);
  const { data, channels } = source;
  const row = new Float32Array((from.right - from.left) * channels);
  const { firsts, weights, span } = across;
  const { data: drawn, channels: drawnChannels } = target;
  for (let y = 0; y < height; y++) {
    row.fill(0);
    for (let tap = 0; tap < down.span; tap++) {
      const weight = down.weights[y * down.span + tap]!;
      const start = ((down.firsts[y]! + tap) * source.width + from.left) * channels;
      if (weight) for (let i = 0; i < row.length; i++) row[i]! += data[start + i]! * weight;
    }
    let out = ((to.top + y) * target.width + to.left) * target.channels;
    for (let x = 0; x < width; x++) {
      const start = (firsts[x]! - from.left) * channels;
      for (let channel = 0; channel < drawnChannels; channel++) {
        let sum = 0.5;
        for (let tap = 0; tap < span; tap++) sum += row[start + tap * channels + channel]! * weights[x * span + tap]!;
        drawn[out++] = sum;
      }
    }
  }
}
