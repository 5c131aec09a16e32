import type { ServerResponse } from 'node:http';
import type { Secrets } from '../core/secrets.ts';
import { printable } from '../core/text.ts';
import type { LogLine, News } from './protocol.ts';

const KEPT_LINES = 500;
const LONGEST_LINE = 4000;
/** A page this far behind is dropped. It connects again, and is sent how things stand. */
const MOST_UNSENT_BYTES = 4 << 20;

/** The open pages, and the log that they show. */
export class Audience {
  readonly #pages = new Set<ServerResponse>();
  readonly #lines: LogLine[] = [];
  readonly #secrets: Secrets;

  constructor(secrets: Secrets) {
    this.#secrets = secrets;
  }

  get size(): number {
    return this.#pages.size;
  }

  /** Streams the news to a page, starting with the log and with `present`. */
  join(page: ServerResponse, present: News[], onLeave: () => void): void {
    page.writeHead(200, { 'content-type': 'text/event-stream' }).write('retry: 1000\n\n');
    this.#pages.add(page);
    page.once('close', () => {
      this.#pages.delete(page);
      onLeave();
    });
    // Something may have become known as a secret since it was logged.
    const lines = this.#lines.map((line) => ({ ...line, text: this.#secrets.mask(line.text) }));
    for (const news of [{ type: 'log', lines, replace: true }, ...present] satisfies News[]) send(page, news);
  }

  tell(news: News): void {
    for (const page of this.#pages) send(page, news);
  }

  log(text: string, about: Pick<LogLine, 'device' | 'status'> = {}): void {
    const line = { time: Date.now(), ...about, text: printable(this.#secrets.mask(text)).slice(0, LONGEST_LINE) };
    if (this.#lines.push(line) > KEPT_LINES) this.#lines.shift();
    this.tell({ type: 'log', lines: [line] });
  }
}

function send(page: ServerResponse, news: News): void {
  if (page.writableLength > MOST_UNSENT_BYTES) page.destroy();
  else page.write(`data: ${JSON.stringify(news)}\n\n`);
}
