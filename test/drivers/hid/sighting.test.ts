import sharp from 'sharp';
import { expect, test } from 'vitest';
import { decodePicture } from '../../../src/core/picture.ts';
import { sightings } from '../../../src/drivers/hid/sighting.ts';
import { withPointer } from '../../rigs/hid/airplay.ts';

const size = { width: 300, height: 300 };

/** A mirrored picture of a screen whose grey at each pixel is `greyAt`, with the pointer at a pixel. */
async function mirrored(greyAt, x, y) {
  const pixels = Buffer.alloc(300 * 300 * 3).map((_, i) => greyAt(Math.floor(i / 3) % 300, Math.floor(i / 900)));
  const drawn = withPointer(pixels, { x: x / 300, y: y / 300 }, size);
  return decodePicture(
    await sharp(drawn, { raw: { ...size, channels: 3 } })
      .jpeg({ quality: 85 })
      .toBuffer(),
  );
}

const white = () => 255;
const caret = (x, y) => (x >= 163 && x < 166 && y >= 135 && y < 162 ? 0 : 255);

test.each([
  ['over white', white, white, 150, 150],
  ['over its own grey', () => 150],
  ["over its rim's grey", () => 70],
  ['half over a grey between the two', (x) => (x < 150 ? 110 : 255)],
  ['over stripes', (x) => (x % 6 < 3 ? 20 : 235)],
  ['beside a caret that has blinked on', white, caret],
  ['cut off by an edge', white, white, 1, 150],
  ['in a far corner', white, white, 300, 300],
])('finds the pointer %s', async (_, before, after = before, x = 150, y = 150) => {
  const [seen] = sightings(await mirrored(before, 0, 0), await mirrored(after, x, y), 25);
  expect(Math.hypot(seen.x - x, seen.y - y)).toBeLessThan(2.5);
});

test.each([
  ['a caret', caret],
  ['a panel', (_, y) => (y > 100 ? 0 : 255)],
])('does not take %s for it', async (_, after) => {
  expect(sightings(await mirrored(white, 0, 0), await mirrored(after, 0, 0), 25)).toEqual([]);
});
