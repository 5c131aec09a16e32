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

/** Decodes PNG, JPEG or WebP bytes, or the file at a path. */
export async function decodePicture(source: Uint8Array | string): Promise<Picture> {
  const sharp = await loadSharp();
  try {
    const image = sharp(source, { limitInputPixels: MAX_PICTURE_PIXELS, autoOrient: true });
    const { data, info } = await image
      .flatten({ background: '#fff' })
      .toColourspace('srgb')
      .raw()
      .toBuffer({ resolveWithObject: true });
    return { data, width: info.width, height: info.height, channels: 3 };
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
