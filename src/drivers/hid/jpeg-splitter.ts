const START = Buffer.from([0xff, 0xd8, 0xff]);
const [SOI, EOI] = [0xd8, 0xd9];
const LARGEST_FRAME = 16 << 20;

/** Stuffing, TEM and restart markers stand alone; the others are followed by a length. */
const standsAlone = (marker: number) => marker <= 0x01 || (marker >= 0xd0 && marker <= 0xd7);

/** Cuts a byte stream into JPEG files. It follows segment lengths, as a table or thumbnail may hold an end marker. */
export class JpegSplitter {
  #bytes: Buffer = Buffer.alloc(0);
  /** How far the frame at the start of `#bytes` has been read, or 0 between frames. */
  #at = 0;

  push(chunk: Buffer): Buffer[] {
    this.#bytes = Buffer.concat([this.#bytes, chunk]);
    const frames: Buffer[] = [];
    for (let frame = this.#next(); frame; frame = this.#next()) frames.push(frame);
    if (this.#bytes.length > LARGEST_FRAME) this.#cut(this.#bytes.length);
    return frames;
  }

  #next(): Buffer | undefined {
    for (;;) {
      if (this.#at === 0) {
        const start = this.#bytes.indexOf(START);
        this.#cut(start < 0 ? Math.max(0, this.#bytes.length - 2) : start);
        if (start < 0) return undefined;
        this.#at = 2;
      }
      const at = this.#bytes.indexOf(0xff, this.#at);
      const marker = at < 0 ? undefined : this.#bytes[at + 1];
      if (marker === undefined) return undefined;
      if (marker === EOI) return this.#cut(at + 2);
      if (marker === SOI) this.#cut(at);
      else if (marker === 0xff) this.#at = at + 1;
      else if (standsAlone(marker)) this.#at = at + 2;
      else if (at + 4 > this.#bytes.length) return undefined;
      else this.#at = at + 2 + this.#bytes.readUInt16BE(at + 2);
    }
  }

  #cut(length: number): Buffer {
    const head = this.#bytes.subarray(0, length);
    this.#bytes = this.#bytes.subarray(length);
    this.#at = 0;
    return head;
  }
}
