import { connect, type Socket } from 'node:net';
import type { Clock } from '../../core/clock.ts';
import { MirroirError, messageOf } from '../../core/errors.ts';
import { FrameStream } from '../../core/frame-stream.ts';

const MAX_HEADER_BYTES = 8192;
const MAX_FRAME_BYTES = 32 << 20;

/**
 * Makes a function that takes the stream's bytes as they come and calls `onFrame` with each picture.
 * Parts are cut by Content-Length: WebDriverAgent declares its boundary in a way that multipart parsers reject.
 */
export function mjpegParser(onFrame: (bytes: Buffer) => void): (chunk: Buffer) => void {
  let header: Buffer = Buffer.alloc(0);
  let frame: { bytes: Buffer; filled: number } | undefined;
  let greeted = false;
  return (chunk) => {
    let rest = chunk;
    while (rest.length > 0) {
      if (frame) {
        const copied = rest.copy(frame.bytes, frame.filled);
        frame.filled += copied;
        rest = rest.subarray(copied);
        if (frame.filled < frame.bytes.length) return;
        onFrame(frame.bytes);
        frame = undefined;
        continue;
      }
      const before = header.length;
      header = Buffer.concat([header, rest.subarray(0, MAX_HEADER_BYTES - before)]);
      const end = header.indexOf('\r\n\r\n');
      if (end < 0 && header.length === MAX_HEADER_BYTES) throw new Error('it is not an MJPEG stream');
      if (end < 0) return;
      const lines = header.toString('latin1', 0, end);
      rest = rest.subarray(end + 4 - before);
      header = Buffer.alloc(0);
      if (!greeted && !/^HTTP\/1\.\d 200.*multipart\/x-mixed-replace/is.test(lines)) throw new Error('it is not an MJPEG stream');
      const length = greeted ? Number(/^content-length: *(\d+)/im.exec(lines)?.[1] ?? 0) : 0;
      greeted = true;
      if (length > MAX_FRAME_BYTES) throw new Error(`it announced a frame of ${length} bytes`);
      if (length > 0) frame = { bytes: Buffer.allocUnsafe(length), filled: 0 };
    }
  };
}

export interface StreamPlace {
  host: string;
  port: number;
  framerate: number;
  /** How old a frame may be when it arrives. Frames carry no time of their own. */
  lagMs: number;
}

/** Dates frames by their arrival, never later than the truth. */
export class FrameDates {
  /** The newest frame is no older than this. */
  knownAt = Number.NEGATIVE_INFINITY;
  readonly #intervalMs: number;
  readonly #lagMs: number;
  #lastArrival: number;

  constructor({ framerate, lagMs }: Pick<StreamPlace, 'framerate' | 'lagMs'>, openedAt: number) {
    this.#intervalMs = 1000 / framerate;
    this.#lagMs = lagMs;
    this.#lastArrival = openedAt;
  }

  /** A late frame, and any in a burst behind it, may have sat in a buffer: only the stream's own pace shows that none is left. */
  arrived(now: number): void {
    const gap = now - this.#lastArrival;
    if (gap >= this.#intervalMs / 4) this.knownAt = this.#lastArrival + Math.min(gap, this.#intervalMs) - this.#lagMs;
    this.#lastArrival = now;
  }
}

/** One connection to WebDriverAgent's video port. */
export class MjpegStream {
  readonly frames = new FrameStream();
  readonly dates: FrameDates;
  readonly openedAt: number;
  readonly #socket: Socket;

  constructor(place: StreamPlace, clock: Clock) {
    this.openedAt = clock.now();
    this.dates = new FrameDates(place, this.openedAt);
    const parse = mjpegParser((bytes) => {
      this.dates.arrived(clock.now());
      this.frames.push(bytes);
    });
    let reason = 'the connection was closed';
    this.#socket = connect(place.port, place.host)
      .on('data', (chunk: Buffer) => {
        try {
          parse(chunk);
        } catch (error) {
          this.#socket.destroy(error as Error);
        }
      })
      .on('error', (error: NodeJS.ErrnoException) => {
        reason = error.code ?? messageOf(error);
      })
      .on('close', () => this.frames.fail(new MirroirError('device_error', reason)));
    // Nothing comes until the client has written something.
    this.#socket.write(`GET / HTTP/1.1\r\nHost: ${place.host}:${place.port}\r\n\r\n`);
  }

  get isOpen(): boolean {
    return !this.#socket.destroyed;
  }

  close(): void {
    this.#socket.destroy();
  }
}
