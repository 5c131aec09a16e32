import type { Frame } from './driver.ts';
import type { MirroirError } from './errors.ts';
import { decodePicture, type Picture } from './picture.ts';
import type { Progress } from './progress.ts';

interface Entry {
  bytes: Buffer;
  decoded?: Promise<Picture>;
}

/** The newest picture of a stream of encoded frames. Only frames that are asked for are decoded. */
export class FrameStream {
  #newest: Entry | undefined;
  #taken: Entry | undefined;
  #failure: MirroirError | undefined;
  #arrival: { promise: Promise<void>; resolve(): void } | undefined;

  push(bytes: Buffer): void {
    if (this.#newest?.bytes.equals(bytes)) return;
    this.#newest = { bytes };
    this.#wake();
  }

  /** The stream has ended: its last picture must not stand for the screen any longer. */
  fail(error: MirroirError): void {
    this.#failure = error;
    this.#wake();
  }

  /** A driver's `nextFrame`. */
  next(): Promise<void> {
    return this.#failure || (this.#newest && this.#newest !== this.#taken) ? Promise.resolve() : this.#nextArrival();
  }

  /** The newest frame, waiting for the first. `knownAt` gives its `Frame.at`. */
  async latest(progress: Progress, knownAt: () => number): Promise<Frame> {
    while (!this.#failure && !this.#newest) await progress.race(this.#nextArrival());
    const entry = this.#newest;
    if (this.#failure || !entry) throw this.#failure;
    const at = knownAt();
    this.#taken = entry;
    entry.decoded ??= decodePicture(entry.bytes);
    return { ...(await progress.race(entry.decoded)), at };
  }

  #nextArrival(): Promise<void> {
    if (!this.#arrival) {
      let resolve = () => {};
      const promise = new Promise<void>((done) => {
        resolve = done;
      });
      this.#arrival = { promise, resolve };
    }
    return this.#arrival.promise;
  }

  #wake(): void {
    this.#arrival?.resolve();
    this.#arrival = undefined;
  }
}
