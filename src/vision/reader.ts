import { type Box, boxOf, clip, grow, heightOf, overlaps, widthOf } from '../core/geometry.ts';
import type { Picture } from '../core/picture.ts';
import type { Progress } from '../core/progress.ts';
import { parseLabel } from './match/label.ts';
import { inReadingOrder, matchLabel, matchRegex, toTextLine } from './match/lines.ts';
import type { Glyph } from './ocr/glyph.ts';
import { hugInk } from './ocr/hug.ts';
import { inkRuns, liftInk, makeStrip } from './ocr/ink.ts';
import { runModel } from './ocr/models.ts';
import { placeGlyphs } from './ocr/placing.ts';
import { blankPixels, drawScaled } from './ocr/plane.ts';
import type { TextReader } from './text.ts';

export interface ReaderOptions {
  env: NodeJS.ProcessEnv;
  homeDir: string;
  locale?: string;
}

export function createReader(options: ReaderOptions): TextReader {
  let ocrCalls = 0;
  const pages = new WeakMap<Picture, Glyph[][]>();
  async function readAll(progress: Progress, picture: Picture) {
    const scale = 384 / Math.min(picture.width, picture.height);
    const side = (length: number) => Math.max(32, Math.round((length * scale) / 32) * 32);
    const small = blankPixels(side(picture.width), side(picture.height), 3);
    drawScaled(picture, boxOf(picture), small, boxOf(small));
    const [x, y] = [picture.width / small.width, picture.height / small.height];
    ocrCalls++;
    const lines: Glyph[][] = [];
    for (const core of await runModel(progress, 'detect', small)) {
      const { left, top, right, bottom } = grow(core, (widthOf(core) * heightOf(core) * 0.8) / (widthOf(core) + heightOf(core)));
      for (const box of hugInk(picture, clip({ left: left * x, top: top * y, right: right * x, bottom: bottom * y }, picture))) {
        const ink = liftInk(picture, box);
        const { strip, place } = makeStrip(ink, boxOf(ink), { height: 48, inkHeight: 32, stretch: 0.9, margin: 6 });
        ocrCalls++;
        const seen = (await runModel(progress, 'recognise', strip)).map((s) => ({
          ...s,
          at: (s.at * strip.width - place.left) / widthOf(place),
        }));
        const move = (b: Box) => ({
          left: b.left + box.left,
          top: b.top + box.top,
          right: b.right + box.left,
          bottom: b.bottom + box.top,
        });
        if (seen.length)
          lines.push(placeGlyphs(seen, inkRuns(ink), ink.width).map((glyph) => ({ ...glyph, box: move(glyph.box) })));
      }
    }
    return lines.filter((line) => line.length);
  }
  async function linesOf(progress: Progress, picture: Picture, regions?: Box[]) {
    if (!pages.has(picture)) pages.set(picture, await readAll(progress, picture));
    return pages.get(picture)!.filter((line) => regions?.some((region) => overlaps(region, toTextLine(line).box)) ?? true);
  }
  return {
    get ocrCalls() {
      return ocrCalls;
    },
    warmUp: (progress) => runModel(progress, 'load'),
    async find(progress, picture, query, { regions } = {}) {
      const lines = await linesOf(progress, picture, regions);
      const found = lines.flatMap((line) =>
        'regex' in query ? matchRegex(query.regex, line) : matchLabel(parseLabel(query.text, query.exact), [line]),
      );
      return inReadingOrder(found).sort((a, b) => Number(b.whole) - Number(a.whole));
    },
    read: async (progress, picture, { regions } = {}) =>
      inReadingOrder((await linesOf(progress, picture, regions)).map(toTextLine).filter((line) => line.text)),
    fork: () => createReader(options),
    async close() {},
  };
}
