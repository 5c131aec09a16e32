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

async function loadSharp() {
  const { default: sharp } = await import('sharp');
  // Frames are never seen twice, so libvips's cache would only hold memory.
  sharp.cache(false);
  return sharp;
}

/** Turns RGBA into RGB in place. sharp's `flatten` takes longer over an opaque screenshot than decoding it does. */
function overWhite(data: Uint8Array): Uint8Array {
  const view = new DataView(data.buffer, data.byteOffset, data.length);
  let out = 0;
  for (let at = 0; at < data.length; at += 4, out += 3) {
    const pixel = view.getInt32(at, true);
    const alpha = pixel >>> 24;
    if (alpha === 255) view.setInt32(out, pixel, true);
    else for (let channel = 0; channel < 3; channel++) data[out + channel] = 255 - ((255 - data[at + channel]!) * alpha) / 255;
  }
  return data.subarray(0, out);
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
