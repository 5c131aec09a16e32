import type { Check } from '../core/checks.ts';
import { toMirroirError } from '../core/errors.ts';

import { decodePicture } from '../core/picture.ts';
import { findLanguage, type Host, LANGUAGE_CODES } from './ocr/languages.ts';
import { REINSTALL } from './ocr/runners.ts';
import { Tesseract } from './ocr/tesseract.ts';
import { createReader } from './reader.ts';

/** A small PNG and its text. */
const SAMPLE = {
  text: 'Settings 2048',
  png: 'iVBORw0KGgoAAAANSUhEUgAAAKoAAAAsAQAAAADd5B7qAAABCUlEQVQoz+3SsWrDMBAGYIEHjS5kDXYeocZLAiJ5pRYtDpjIfQK/QKlfpEO6dKxfocVQr3Zv8YHQVYksd9HcLr1J+kDHr5MYherM/jnEhtsFuK2J9Sl2PEWk0XFVcl1wxzhadoeTXT8dO8cjLnzIYDiC5+FuI2/06oUOOXzde6b3241kRVQR5fDpm0yqFQjJrkuUkfBa9I51XK8tZ5AoLeGtnANS1DwipDk0pAGeyjkgfVTrKz8QWva9CWceCAD2Pglgo69sVD8CWy1cXziDvWrxh8exfbZ8CVhjb5bc0VlsZbqNKsUEN35Uhg8nIVNhL8+S2PjB+oLw63RBxj7IEw+yTv/8V/02fwMT7lq8qAriNgAAAABJRU5ErkJggg==',
};

const ocr: Check<Host> = {
  id: 'ocr',
  async run(progress, host) {
    const reader = createReader(host);
    try {
      const lines = await reader.read(progress, await decodePicture(Buffer.from(SAMPLE.png, 'base64')));
      const text = lines.map((line) => line.text).join(' ');
      return text === SAMPLE.text
        ? { status: 'pass', message: 'PP-OCRv4 read the sample picture' }
        : { status: 'fail', message: `The OCR engine read "${text}" for "${SAMPLE.text}"`, hint: REINSTALL };
    } catch (error) {
      progress.signal.throwIfAborted();
      return { status: 'fail', message: toMirroirError(error).message, hint: REINSTALL };
    } finally {
      await reader.close();
    }
  },
};

const languages: Check<Host> = {
  id: 'languages',
  async run(progress, host) {
    const installed = LANGUAGE_CODES.flatMap((code) => findLanguage(code, host) ?? []);
    const tesseract = new Tesseract();
    try {
      for (const language of installed) await tesseract.load(progress, language);
    } catch (error) {
      progress.signal.throwIfAborted();
      const { message, hint = REINSTALL } = toMirroirError(error);
      return { status: 'warn', message, hint };
    } finally {
      await tesseract.close();
    }
    const more = installed.length
      ? `language data for ${installed.map(({ code }) => code).join(', ')}`
      : 'other scripts need language data';
    return { status: 'pass', message: `Latin scripts and simplified Chinese are built in; ${more}` };
  },
};

export const ocrChecks: Check<Host>[] = [ocr, languages];
