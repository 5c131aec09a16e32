import type { Rows } from '../core/driver.ts';
import type { Box } from '../core/geometry.ts';
import type { Picture } from '../core/picture.ts';
import { bodyOf, lumaAt, pointSize } from './pixels.ts';

const STRIPS = 48;
const HASH_BYTES = 3;
/** A label may wrap from an unchanged strip into a changed one. */
const WRAP_POINTS = 48;

/** A hash of some rows, blind only to differences too faint to see. Equal hashes prove that no text changed. */
export function hashRows({ data, width, channels }: Picture, { top, bottom }: Rows, everyNth = 1): number {
  let hash = 0x811c9dc5;
  for (let y = top; y < bottom; y += everyNth) {
    for (let i = y * width * channels, end = i + width * channels; i < end; i += channels) {
      hash = Math.imul(hash ^ ((lumaAt(data, i) + 2048) >> 12), 0x01000193);
      hash ^= hash >>> 15;
    }
  }
  return hash >>> (32 - 8 * HASH_BYTES);
}

/** The screen but for its status bar, whose clock never stays. It stands before each replayed tap, so it reads only enough rows to cross every letter. */
export const hashScreen = (picture: Picture): number =>
  hashRows(picture, { top: bodyOf(picture).top, bottom: picture.height }, Math.round(5 * pointSize(picture)));

const stripRows = ({ height }: Picture, strip: number): Rows => ({
  top: Math.floor((strip * height) / STRIPS),
  bottom: Math.floor(((strip + 1) * height) / STRIPS),
});

export function hashStrips(picture: Picture): string {
  const bytes = Buffer.alloc(STRIPS * HASH_BYTES);
  for (let strip = 0; strip < STRIPS; strip++)
    bytes.writeUIntBE(hashRows(picture, stripRows(picture, strip)), strip * HASH_BYTES, HASH_BYTES);
  return bytes.toString('base64');
}

/** The parts of the picture that must be read, given the strips of screens that were read before: those that differ from the nearest. */
export function unknownStrips(picture: Picture, known: string[]): Box[] {
  const characters = (HASH_BYTES * 4) / 3;
  const hashOf = (hashes: string, strip: number) => hashes.slice(strip * characters, (strip + 1) * characters);
  const now = hashStrips(picture);
  const all = Array.from({ length: STRIPS }, (_, strip) => strip);
  const [fewest = all] = known
    .map((hashes) => all.filter((strip) => hashOf(hashes, strip) !== hashOf(now, strip)))
    .sort((a, b) => a.length - b.length);
  const margin = WRAP_POINTS * pointSize(picture);
  const boxes: Box[] = [];
  for (const strip of fewest) {
    const { top, bottom } = stripRows(picture, strip);
    const box = {
      left: 0,
      top: Math.max(0, top - margin),
      right: picture.width,
      bottom: Math.min(picture.height, bottom + margin),
    };
    const last = boxes.at(-1);
    if (last && last.bottom >= box.top) last.bottom = box.bottom;
    else boxes.push(box);
  }
  return boxes;
}
