import { join } from 'node:path';
import { writeWhole } from '../core/files.ts';
import { editPicture, type Picture } from '../core/picture.ts';
import type { Secrets } from '../core/secrets.ts';

/** Keeps each request, frame and reply in a folder, numbered in order. */
export class Trace {
  readonly #folder: string;
  readonly #secrets: Secrets;
  #count = 0;

  constructor(folder: string, secrets: Secrets) {
    this.#folder = folder;
    this.#secrets = secrets;
  }

  /** Writes a request, and gives the function that writes its reply. */
  async request(role: string, request: object, picture: Picture): Promise<(reply: string) => Promise<void>> {
    const stem = join(this.#folder, `${String(++this.#count).padStart(3, '0')}-${role}`);
    await writeWhole(`${stem}-request.json`, JSON.stringify(this.#secrets.maskAll(request), null, 2));
    await writeWhole(`${stem}-frame.png`, await (await editPicture(picture)).png({ compressionLevel: 3 }).toBuffer());
    return (reply) => writeWhole(`${stem}-reply.txt`, this.#secrets.mask(reply));
  }
}
