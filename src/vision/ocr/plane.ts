import type { Box, Size } from '../../core/geometry.ts';

/** Pixels with any number of channels. A `Picture` is one. */
export interface Pixels extends Size {
  channels: number;
  data: Uint8Array;
}

export const blankPixels = (width: number, height: number, channels = 1): Pixels => ({
  width: width | 0,
  height: height | 0,
  channels,
  data: new Uint8Array(width * height * channels),
});

/** For each output pixel, the first input pixel under a triangle filter and the weights from there, which add up to 256. */
function filterTaps(start: number, end: number, count: number) {
  const step = (end - start) / count;
  const reach = Math.max(1, step * 0.75);
  const span = Math.min(end - start, Math.ceil(reach * 2)) | 0;
  const firsts = new Int32Array(count);
  const weights = new Int32Array(count * span);
  for (let out = 0; out < count; out++) {
    const middle = start + (out + 0.5) * step - 0.5;
    const first = Math.max(start, Math.min(end - span, Math.floor(middle - reach) + 1));
    let total = 0;
    for (let tap = 0; tap < span; tap++) total += Math.max(0, reach - Math.abs(first + tap - middle));
    for (let tap = 0, sum = 0, given = 0; tap < span; tap++) {
      sum += Math.max(0, reach - Math.abs(first + tap - middle));
      weights[out * span + tap] = Math.round((sum / total) * 256) - given;
      given += weights[out * span + tap]!;
    }
    firsts[out] = first;
  }
  return { firsts, weights, span };
}

const EVEN_BYTES = 0x00ff00ff;

/** Fills `row` with the weighted mean of the rows of `data` from `start`, four bytes at a time in two halves of a word. */
function blendRows(row: DataView, data: DataView, start: number, stride: number, weights: Int32Array): void {
  const { byteLength } = row;
  const taps = weights.length;
  let x = 0;
  for (; x + 4 <= byteLength; x += 4) {
    let even = 0x00800080;
    let odd = 0x00800080;
    for (let tap = 0, at = start + x; tap < taps; tap++, at += stride) {
      const word = data.getInt32(at, true);
      even = (even + Math.imul(word & EVEN_BYTES, weights[tap]!)) | 0;
      odd = (odd + Math.imul((word >> 8) & EVEN_BYTES, weights[tap]!)) | 0;
    }
    row.setInt32(x, ((even >> 8) & EVEN_BYTES) | (odd & ~EVEN_BYTES), true);
  }
  for (; x < byteLength; x++) {
    let sum = 128;
    for (let tap = 0; tap < taps; tap++) sum += data.getUint8(start + x + tap * stride) * weights[tap]!;
    row.setUint8(x, sum >> 8);
  }
}

const viewOf = (data: Uint8Array): DataView => new DataView(data.buffer, data.byteOffset, data.length);

/** Scales the whole-pixel box `from` of `source` into the box `to` of `target`. */
export function drawScaled(source: Pixels, from: Box, target: Pixels, to: Box): void {
  // As whole numbers, which a box's sides may not be stored as.
  const [left, width, height] = [from.left | 0, (to.right - to.left) | 0, (to.bottom - to.top) | 0];
  const { firsts, weights, span } = filterTaps(left, from.right | 0, width);
  const down = filterTaps(from.top | 0, from.bottom | 0, height);
  const { channels } = source;
  const stride = (source.width * channels) | 0;
  const row = new Uint8Array((from.right - left) * channels);
  const [rowView, data] = [viewOf(row), viewOf(source.data)];
  const { data: drawn, channels: drawnChannels } = target;
  for (let y = 0; y < height; y++) {
    const shares = down.weights.subarray(y * down.span, (y + 1) * down.span);
    blendRows(rowView, data, (down.firsts[y]! * stride + left * channels) | 0, stride, shares);
    let out = (((to.top + y) * target.width + to.left) * drawnChannels) | 0;
    for (let x = 0; x < width; x++) {
      const start = (firsts[x]! - left) * channels;
      for (let channel = 0; channel < drawnChannels; channel++) {
        let sum = 128;
        for (let tap = 0; tap < span; tap++) sum += Math.imul(row[start + tap * channels + channel]!, weights[x * span + tap]!);
        drawn[out++] = sum >> 8;
      }
    }
  }
}
