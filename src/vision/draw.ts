import { type Box, clip, grow, heightOf } from '../core/geometry.ts';
import type { Picture } from '../core/picture.ts';
import type { Colour } from './appearance.ts';
import { pointSize } from './pixels.ts';

function paint(picture: Picture, boxes: Box[], colour: Colour): Picture {
  if (!boxes.length) return picture;
  const { width, height, channels } = picture;
  const data = Uint8Array.from(picture.data);
  for (const box of boxes) {
    const { left, top, right, bottom } = clip(box, picture);
    for (let y = top; y < bottom; y++) for (let x = left; x < right; x++) data.set(colour, (y * width + x) * channels);
  }
  return { width, height, channels, data };
}

/** A copy with those lines painted over. */
export const blackOut = (picture: Picture, lines: Box[]): Picture =>
  paint(
    picture,
    lines.map((box) => grow(box, heightOf(box), heightOf(box) / 3)),
    [0, 0, 0],
  );

/** A copy with a frame around each box. */
export function outline(picture: Picture, boxes: Box[]): Picture {
  const line = Math.round(pointSize(picture));
  const sides = boxes.flatMap((box) => {
    const frame = grow(box, 3 * line);
    return [
      { ...frame, bottom: frame.top + line },
      { ...frame, top: frame.bottom - line },
      { ...frame, right: frame.left + line },
      { ...frame, left: frame.right - line },
    ];
  });
  return paint(picture, sides, [255, 45, 85]);
}
