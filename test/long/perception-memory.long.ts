import { expect, test } from 'vitest';
import { decodePicture } from '../../src/core/picture.ts';
import { Progress } from '../../src/core/progress.ts';
import { createReader } from '../../src/vision/reader.ts';

const FRAMES = Number(process.env.FRAMES ?? 2000);

/** Each has a new size and new text, and every tenth a noisy picture for the detector. */
function frame(index) {
  const [width, height] = [360 + ((index * 37) % 820), 640 + ((index * 91) % 1900)];
  const dots = Array.from({ length: index % 10 ? 0 : 400 }, (_, dot) => {
    const [x, y] = [(dot * 7919 + index) % width, 200 + ((dot * 104729) % (height - 200))];
    return `<circle cx="${x}" cy="${y}" r="${width / 40}" fill="hsl(${dot * 47},60%,50%)"/>`;
  });
  const text = `<text x="20" y="120" font-size="${width / 22}" font-family="Inter, sans-serif">Order ${index}</text>`;
  return decodePicture(
    Buffer.from(`<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}">${dots.join('')}${text}</svg>`),
  );
}

test(`the process stays under 500 MB over ${FRAMES} frames of varying sizes`, { timeout: 900_000 }, async () => {
  const reader = createReader({ env: process.env, homeDir: '' });
  for (let index = 0; index < FRAMES; index++) {
    const text = `Order ${index}`;
    expect(await reader.find(new Progress(), await frame(index), { text }, { want: 'best' }), text).toHaveLength(1);
  }
  const megabytes = Math.round(process.resourceUsage().maxRSS / 1024);
  console.log(`peak ${megabytes} MB`);
  expect(megabytes).toBeLessThan(500);
});
