import type { Worker as Thread } from 'node:worker_threads';
import type { Worker } from 'tesseract.js';
import { MirroirError, messageOf } from '../../core/errors.ts';
import type { Progress } from '../../core/progress.ts';
import type { Sighting } from './glyph.ts';
import { installHint, type LanguageData } from './languages.ts';
import type { Pixels } from './plane.ts';

const JOB_TIMEOUT_MS = 60_000;
/** Each language holds a thread of about 70 MB. */
const MOST_LOADED = 2;

const RAW_LINE = '13';

const threadOf = (worker: Worker) => (worker as Worker & { worker: Thread }).worker;

async function start({ code, folder, gzip }: LanguageData): Promise<Worker> {
  const { createWorker, OEM, PSM } = (await import('tesseract.js')).default;
  // It starts with no language, because a failure to load one there would never be reported and would leave the thread running.
  const worker = await createWorker([], OEM.LSTM_ONLY, { langPath: folder, gzip, cacheMethod: 'none', errorHandler: () => {} });
  try {
    await worker.reinitialize(code, OEM.LSTM_ONLY);
    await worker.setParameters({ tessedit_pageseg_mode: PSM.SINGLE_LINE, user_defined_dpi: '300', tessedit_do_invert: '0' });
    return worker;
  } catch (cause) {
    // Its thread answers a failed load twice, and the second answer would be an uncaught exception.
    threadOf(worker).removeAllListeners('message');
    await worker.terminate();
    throw new MirroirError('setup', `The OCR language data "${code}" in ${folder} cannot be loaded: ${messageOf(cause)}`, {
      cause,
      hint: `Delete the damaged file. ${installHint(code)}`,
    });
  }
}

async function readStrip(worker: Worker, { data, width, height }: Pixels): Promise<Sighting[]> {
  const image = Buffer.concat([Buffer.from(`P5\n${width} ${height}\n255\n`), data]);
  const wordsIn = async (options: object) => {
    const { blocks } = (await worker.recognize(image, options, { text: false, blocks: true })).data;
    return (blocks ?? []).flatMap((block) => block.paragraphs.flatMap(({ lines }) => lines.flatMap((line) => line.words)));
  };
  let words = await wordsIn({});
  // Its layout step now and then throws a whole line away as noise.
  if (!words.length && width > height * 1.5) words = await wordsIn({ tessedit_pageseg_mode: RAW_LINE });
  return words.flatMap(({ symbols }) =>
    symbols.map(({ text, confidence, bbox }, index) => ({
      // Its confidence in a character is seldom under 90, however wrong.
      guesses: [{ char: text, chance: (confidence / 100) ** 4 }],
      x: (bbox.x0 + bbox.x1) / 2,
      space: index ? 0 : 0.6,
    })),
  );
}

/** The second engine. Its threads keep the process alive only while they have work. */
export class Tesseract {
  readonly #workers = new Map<string, Worker>();
  #queue: Promise<unknown> = Promise.resolve();

  async load(progress: Progress, language: LanguageData): Promise<void> {
    await this.#use(progress, language, async () => {});
  }

  recognise(progress: Progress, language: LanguageData, strip: Pixels): Promise<Sighting[]> {
    return this.#use(progress, language, (worker) => readStrip(worker, strip));
  }

  async close(): Promise<void> {
    await this.#queue;
    for (const code of [...this.#workers.keys()]) await this.#drop(code);
  }

  async #drop(code: string): Promise<void> {
    const worker = this.#workers.get(code);
    this.#workers.delete(code);
    await worker?.terminate();
  }

  #use<T>(progress: Progress, language: LanguageData, work: (worker: Worker) => Promise<T>): Promise<T> {
    const run = async () => {
      const loaded = this.#workers.get(language.code);
      if (!loaded && this.#workers.size >= MOST_LOADED) await this.#drop(this.#workers.keys().next().value!);
      const worker = loaded ?? (await start(language));
      this.#workers.set(language.code, worker);
      threadOf(worker).ref();
      return work(worker).finally(() => threadOf(worker).unref());
    };
    // The turn has a deadline of its own, so that one caller's abort leaves the queue in order.
    const turn = this.#queue.then(() => progress.detached().within(JOB_TIMEOUT_MS, `Reading "${language.code}" text`, run));
    this.#queue = turn.catch(() => {});
    return progress.race(turn);
  }
}
