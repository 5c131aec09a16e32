import { type Box, clip, heightOf, type Size, widthOf } from '../core/geometry.ts';
import { fromRect, type Hint } from '../core/hints.ts';
import { editPicture, type Picture } from '../core/picture.ts';
import { guardPicture } from '../vision/guard.ts';
import { inkOf } from '../vision/sketch.ts';

/** All that a hint remembers of its screen: blocks where there was ink, and the target's own line. */
export async function drawExpected({ sketch, guards = [] }: Hint, size: Size): Promise<Picture> {
  const { width, height } = size;
  const lines = guards.flatMap((guard) => {
    const picture = guardPicture(guard);
    return picture ? [{ picture, box: fromRect(guard.box) }] : [];
  });
  const paper = lines[0]?.picture.data[0] ?? 255;
  const data = new Uint8Array(width * height * 3).fill(paper);
  const eachRow = (box: Box, paint: (offset: number, length: number, row: number) => void) => {
    const { left, top, right, bottom } = clip(box, size);
    for (let y = top; y < bottom; y++) paint((y * width + left) * 3, (right - left) * 3, y - top);
  };
  const ink = paper + (paper > 127 ? -32 : 40);
  for (const cell of inkOf(sketch ?? '', size)) eachRow(cell, (offset, length) => data.fill(ink, offset, offset + length));
  for (const { picture, box } of lines) {
    const pixels = await (await editPicture(picture)).resize(widthOf(box), heightOf(box), { fit: 'fill' }).raw().toBuffer();
    eachRow(box, (offset, length, row) => data.set(pixels.subarray(row * widthOf(box) * 3).subarray(0, length), offset));
  }
  return { width, height, channels: 3, data };
}
