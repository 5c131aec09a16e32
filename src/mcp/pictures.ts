import type { ImageContent } from '@modelcontextprotocol/sdk/types.js';
import type { Size } from '../core/geometry.ts';
import { editPicture, type Picture } from '../core/picture.ts';

/** Clients shrink a larger picture themselves, and the model's coordinates would then be wrong. */
const LONGEST_SIDE = 1280;

export const scaleOf = ({ width, height }: Size): number => Math.min(1, LONGEST_SIDE / Math.max(width, height));

/** The size of the pictures that a model gets. Its `x` and `y` are their pixels. */
export const shownSize = (screen: Size): Size => ({
  width: Math.round(screen.width * scaleOf(screen)),
  height: Math.round(screen.height * scaleOf(screen)),
});

/** The digits, three dots wide and five high, a row to each octal digit. A server may have no fonts. */
const DIGITS = [0o75557, 0o26227, 0o71747, 0o71717, 0o55711, 0o74717, 0o74757, 0o71111, 0o75757, 0o75717];
const DOT = 2;
const RED = [255, 45, 85];

function drawGrid(data: Uint8Array, { width, height }: Size): void {
  const fill = (left: number, top: number, across: number, down: number, colour: number[], cover: number) => {
    for (let y = Math.max(0, top); y < Math.min(height, top + down); y++) {
      for (let i = (y * width + Math.max(0, left)) * 3; i < (y * width + Math.min(width, left + across)) * 3; i++)
        data[i] = data[i]! + (colour[i % 3]! - data[i]!) * cover;
    }
  };
  const widthOf = (value: number) => (String(value).length * 4 + 1) * DOT;
  const label = (value: number, left: number, top: number) => {
    fill(left, top, widthOf(value), 7 * DOT, [255, 255, 255], 0.9);
    for (const [place, digit] of [...String(value)].entries()) {
      for (let dot = 0; dot < 15; dot++) {
        if ((DIGITS[Number(digit)]! >> (14 - dot)) & 1)
          fill(left + (1 + place * 4 + (dot % 3)) * DOT, top + (1 + Math.floor(dot / 3)) * DOT, DOT, DOT, RED, 1);
      }
    }
  };
  const gap = Math.min(width, height) > 500 ? 100 : 50;
  for (let x = gap; x < width; x += gap) {
    fill(x, 0, 1, height, RED, 0.3);
    label(x, x - widthOf(x) / 2, 0);
  }
  for (let y = gap; y < height; y += gap) {
    fill(0, y, width, 1, RED, 0.3);
    label(y, 0, y - 3 * DOT);
  }
}

async function encode(picture: Picture, grid: boolean): Promise<ImageContent> {
  const size = shownSize(picture);
  let image = (await editPicture(picture)).resize({ ...size, fit: 'fill' });
  if (grid) {
    const data = await image.raw().toBuffer();
    drawGrid(data, size);
    image = (await editPicture({ ...size, data, channels: 3 })).jpeg({ quality: 80 });
  } else image = image.png({ compressionLevel: 3 });
  return { type: 'image', mimeType: grid ? 'image/jpeg' : 'image/png', data: (await image.toBuffer()).toString('base64') };
}

const encoded = { plain: new WeakMap<Picture, ImageContent>(), grid: new WeakMap<Picture, ImageContent>() };

/** The picture for a model. An unchanged screen is encoded once. */
export async function imageOf(picture: Picture, kind: keyof typeof encoded): Promise<ImageContent> {
  const image = encoded[kind].get(picture) ?? (await encode(picture, kind === 'grid'));
  encoded[kind].set(picture, image);
  return image;
}
