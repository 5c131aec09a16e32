import type { LRUCache } from 'lru-cache';
import { areaOf, type Box, boxOf, clip, grow, heightOf, moved, widthOf } from '../../core/geometry.ts';
import type { Picture } from '../../core/picture.ts';
import { intersection, scaleBox } from './boxes.ts';
import { fingerprint } from './ink.ts';
import { blankPixels, drawScaled, type Pixels } from './plane.ts';

/** Bounds the time that one picture can take. */
const MOST_PIXELS = 480_000;
const WIDEST_SHELF = 384;
const SPACING = 6;

const roundUp = (length: number) => Math.ceil(length / 32) * 32;

/** Lays the tiles on shelves in one small sheet. */
function pack(tiles: Pixels[]): { sheet: Pixels; places: Box[] } {
  const area = tiles.reduce((sum, tile) => sum + (tile.width + SPACING) * (tile.height + SPACING), 0);
  const width = roundUp(Math.max(Math.min(Math.sqrt(area), WIDEST_SHELF), ...tiles.map((tile) => tile.width)));
  const shelves: { top: number; used: number }[] = [];
  const places: Box[] = [];
  let height = 0;
  for (const tile of tiles.toSorted((a, b) => b.height - a.height)) {
    let shelf = shelves.find(({ used }) => used + tile.width <= width);
    if (!shelf) {
      shelf = { top: height, used: 0 };
      shelves.push(shelf);
      height += tile.height + SPACING;
    }
    places[tiles.indexOf(tile)] = moved(boxOf(tile), { x: shelf.used, y: shelf.top });
    shelf.used += tile.width + SPACING;
  }
  const sheet = blankPixels(width, roundUp(height - SPACING), 3);
  sheet.data.fill(200);
  tiles.forEach((tile, index) => {
    const { left, top } = places[index]!;
    const row = tile.width * 3;
    for (let y = 0; y < tile.height; y++)
      sheet.data.set(tile.data.subarray(y * row, (y + 1) * row), ((top + y) * width + left) * 3);
  });
  return { sheet, places };
}

/** The detector marks only the core of a line, shrunk by a distance that follows from its shape. */
const aroundCore = (core: Box) => grow(core, (areaOf(core) * 0.8) / (widthOf(core) + heightOf(core)));

/** Rough boxes around the text in the patches. Only patches whose pixels are new are given to `detect`, all in one run. */
export async function detectLines(
  picture: Picture,
  patches: Box[],
  zoom: number,
  cache: LRUCache<string, Box[]>,
  detect: (sheet: Pixels) => Promise<Box[]>,
): Promise<Box[]> {
  const area = patches.reduce((sum, patch) => sum + areaOf(patch), 0);
  const scale = Math.min(zoom, Math.sqrt(MOST_PIXELS / area));
  const parts = patches.map((patch) => {
    const tile = blankPixels(Math.ceil(widthOf(patch) * scale), Math.ceil(heightOf(patch) * scale), 3);
    drawScaled(picture, patch, tile, boxOf(tile));
    const key = fingerprint(tile);
    return { patch, tile, key, cores: cache.get(key) };
  });
  const fresh = parts.filter((part) => !part.cores);
  if (fresh.length) {
    const { sheet, places } = pack(fresh.map((part) => part.tile));
    const cores = await detect(sheet);
    fresh.forEach((part, index) => {
      const place = places[index]!;
      part.cores = cores
        .map((core) => moved(intersection(core, place), { x: -place.left, y: -place.top }))
        .filter((core) => widthOf(core) >= 2 && heightOf(core) >= 2);
      cache.set(part.key, part.cores);
    });
  }
  return parts.flatMap(({ patch, tile, cores }) =>
    cores!.map((core) => {
      const box = scaleBox(aroundCore(core), widthOf(patch) / tile.width, heightOf(patch) / tile.height);
      return clip(moved(box, { x: patch.left, y: patch.top }), picture);
    }),
  );
}
