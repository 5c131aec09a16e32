import fc from 'fast-check';
import { expect, test } from 'vitest';
import { FrameDates, mjpegParser } from '../../../src/drivers/ios/mjpeg.ts';
import { mjpegStream } from '../../rigs/wda/video.ts';

function parse(bytes, chunkSize = bytes.length) {
  const frames = [];
  const feed = mjpegParser((frame) => frames.push(frame));
  for (let at = 0; at < bytes.length; at += chunkSize) feed(bytes.subarray(at, at + chunkSize));
  return frames;
}

const piece = fc.oneof(fc.uint8Array({ minLength: 1 }), fc.constantFrom('\r\n\r\n', '--BoundaryString', 'Content-Length: 9\r\n'));
const payload = fc.array(piece, { minLength: 1 }).map((pieces) => Buffer.concat(pieces.map((each) => Buffer.from(each))));

test('finds every frame, whatever it holds and however the bytes are cut', () => {
  const holds = (frames, chunkSize) => void expect(parse(mjpegStream(frames), chunkSize)).toEqual(frames);
  fc.assert(fc.property(fc.array(payload, { maxLength: 5 }), fc.integer({ min: 1, max: 400 }), holds), { seed: 6 });
});

test('noise in the stream yields no more bytes than came', () => {
  const holds = (noise) =>
    parse(Buffer.concat([mjpegStream([]), noise]), 7).reduce((sum, { length }) => sum + length, 0) <= noise.length;
  fc.assert(fc.property(payload, holds), { seed: 6, numRuns: 500 });
});

test.each([
  ['another server', Buffer.from('HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\n{}'), 'not an MJPEG stream'],
  ['an endless header', Buffer.alloc(9000, 'a'), 'not an MJPEG stream'],
  ['a huge frame', Buffer.concat([mjpegStream([]), Buffer.from('Content-Length: 99999999999\r\n\r\n')]), 'announced a frame'],
])('refuses %s', (_, bytes, message) => {
  expect(() => parse(bytes)).toThrow(message);
});

test('frames that waited in a buffer are not dated by their arrival', () => {
  const dates = new FrameDates({ framerate: 25, lagMs: 100 }, 960);
  const after = (now) => {
    dates.arrived(now);
    return dates.knownAt;
  };
  expect([1000, 1040].map(after)).toEqual([900, 940]);
  expect([1600, 1601, 1602].map(after)).toEqual([980, 980, 980]);
  expect(after(1640)).toBe(1540);
});
