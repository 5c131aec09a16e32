import type { Sharp } from 'sharp';
import { MirroirError, messageOf } from './errors.ts';
import type { Size } from './geometry.ts';

/** Raw pixels, row by row with no padding: RGB, or RGB and a fourth byte that means nothing. Never changed once made. */
export interface Picture extends Size {
  channels: 3 | 4;
  data: Uint8Array;
}

/** Above an 8K screen. */
export const MAX_PICTURE_PIXELS = 40_000_000;

let loading: Promise<typeof import('sharp').default> | undefined;

export function loadSharp() {
  loading ??= import('sharp').then(({ default: sharp }) => {
    // Frames are never seen twice, so libvips's cache would only hold memory.
    sharp.cache(false);
    return sharp;
  });
  return loading;
}

/** Turns RGBA into RGB in place. sharp's `flatten` takes longer over an opaque screenshot than decoding it does. */
function overWhite(data: Uint8Array): Uint8Array {
  const words = new Int32Array(data.buffer, data.byteOffset, data.length >> 2);
  let pixel = 0;
  // Four opaque pixels make three words.
  for (let out = 0; pixel + 4 <= words.length; pixel += 4, out += 3) {
    const a = words[pixel]!;
    const b = words[pixel + 1]!;
    const c = words[pixel + 2]!;
    const d = words[pixel + 3]!;
    if ((a & b & c & d) >> 24 !== -1) {
      blendOverWhite(data, pixel, pixel + 4);
      continue;
    }
    words[out] = (a & 0xffffff) | (b << 24);
    words[out + 1] = ((b >> 8) & 0xffff) | (c << 16);
    words[out + 2] = ((c >> 16) & 0xff) | (d << 8);
  }
  blendOverWhite(data, pixel, words.length);
  return data.subarray(0, 3 * words.length);
}

function blendOverWhite(data: Uint8Array, first: number, end: number): void {
  for (let pixel = first; pixel < end; pixel++) {
    const alpha = data[4 * pixel + 3]!;
    for (let channel = 0; channel < 3; channel++)
      data[3 * pixel + channel] = 255 - ((255 - data[4 * pixel + channel]!) * alpha) / 255;
  }
}

/** Decodes PNG, JPEG or WebP bytes, or the file at a path. */
export async function decodePicture(source: Uint8Array | string): Promise<Picture> {
  const sharp = await loadSharp();
  try {
    const image = sharp(source, { limitInputPixels: MAX_PICTURE_PIXELS, autoOrient: true });
    const { data, info } = await image.toColourspace('srgb').raw().toBuffer({ resolveWithObject: true });
    return { data: info.channels === 4 ? overWhite(data) : data, width: info.width, height: info.height, channels: 3 };
  } catch (cause) {
    if (typeof source !== 'string')
      throw new MirroirError('device_error', `The device sent a broken picture: ${messageOf(cause)}`, { cause });
    throw new MirroirError('bad_input', `Cannot read the picture ${source}: ${messageOf(cause)}`, {
      cause,
      hint: `Give a PNG, JPEG or WebP file of at most ${MAX_PICTURE_PIXELS / 1e6} megapixels.`,
    });
  }
}

/** A sharp pipeline over the picture, to resize, draw on or encode it. */
export async function editPicture({ data, width, height, channels }: Picture): Promise<Sharp> {
  const sharp = await loadSharp();
  return sharp(data, { raw: { width, height, channels } }).removeAlpha();
}

/** The shorter side, in pixels: a phone's width in points, at which its text can still be read. */
const THUMBNAIL_SIDE = 390;

/** A small JPEG, for a report. */
export async function toThumbnail(picture: Picture): Promise<Buffer> {
  const options = { fit: 'outside', withoutEnlargement: true, kernel: 'linear' } as const;
  return (await editPicture(picture)).resize(THUMBNAIL_SIDE, THUMBNAIL_SIDE, options).jpeg({ quality: 72 }).toBuffer();
}
