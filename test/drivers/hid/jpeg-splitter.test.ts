import fc from 'fast-check';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { JpegSplitter } from '../../../src/drivers/hid/jpeg-splitter.ts';

const noise = Buffer.from(Array.from({ length: 24 * 24 * 3 }, (_, i) => (i * i * 31) % 251));
const encode = (options) =>
  sharp(noise, { raw: { width: 24, height: 24, channels: 3 } })
    .jpeg(options)
    .toBuffer();
const [plain, progressive] = [await encode({ quality: 100 }), await encode({ progressive: true })];
const thumbnailed = Buffer.concat([Buffer.from('ffd8ffe10008ffd8ff00ffd9', 'hex'), plain.subarray(2)]);

function split(stream, size) {
  const splitter = new JpegSplitter();
  const frames = [];
  for (let at = 0; at < stream.length; at += size) frames.push(...splitter.push(stream.subarray(at, at + size)));
  return frames.map((frame) => frame.toString('hex'));
}

test('gives each frame as soon as it is whole, however the stream is cut', () => {
  const frames = fc.array(fc.constantFrom(plain, progressive, thumbnailed), { maxLength: 4 });
  const property = fc.property(frames, fc.integer({ min: 1, max: 3000 }), (sent, size) => {
    const stream = Buffer.concat(sent.flatMap((frame) => [Buffer.from('--boundary\r\n'), frame]));
    expect(split(stream, size)).toEqual(sent.map((frame) => frame.toString('hex')));
  });
  fc.assert(property, { seed: 1, numRuns: 50 });
});

test('joins a stream in mid-frame, and skips a frame that was cut short', () => {
  const stream = Buffer.concat([plain.subarray(700), plain.subarray(0, -40), progressive]);
  expect(split(stream, 100)).toEqual([progressive.toString('hex')]);
});

test('gives only delimited frames out of any bytes', () => {
  const bytes = fc.array(fc.constantFrom(0xff, 0xff, 0xd8, 0xd9, 0xe0, 0, 2), { maxLength: 200, size: 'max' });
  const property = fc.property(bytes, fc.integer({ min: 1, max: 9 }), (junk, size) => {
    const frames = split(Buffer.from(junk), size);
    expect(frames).toEqual(split(Buffer.from(junk), 200));
    for (const frame of frames) expect(frame).toMatch(/^ffd8.*ffd9$/);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
