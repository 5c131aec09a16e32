import type { Frame, Rows } from '../core/driver.ts';
import { type Box, heightOf, type Size, sameSize, union, widthOf } from '../core/geometry.ts';
import type { Picture } from '../core/picture.ts';
import { cellMean, pointSize } from './pixels.ts';

type Seen = Picture & Pick<Frame, 'rows'>;

/** A cell's mean brightness moves less than this under video compression. */
const NOISE = 22;
/** Changed cells this close, in cells, belong to one region. */
const TILE = 4;
const ROUGH_ROWS = 97;

export interface Region extends Box {
  /** The changed area in square points. */
  area: number;
}

export const covers = ({ rows }: Seen, { top, bottom }: Rows): boolean =>
  !rows || rows.some((band) => band.top <= top && bottom <= band.bottom);

/** The screen as cells of two points. */
export class CellGrid {
  readonly cell: number;
  readonly columns: number;
  readonly lines: number;

  constructor(size: Size) {
    this.cell = Math.round(2 * pointSize(size));
    this.columns = Math.floor(size.width / this.cell);
    this.lines = Math.floor(size.height / this.cell);
  }

  /** Calls `visit` with the index of each cell under the box. */
  forEach(box: Box, visit: (index: number) => void): void {
    const right = Math.min(this.columns, Math.ceil(box.right / this.cell));
    const bottom = Math.min(this.lines, Math.ceil(box.bottom / this.cell));
    for (let y = Math.max(0, Math.floor(box.top / this.cell)); y < bottom; y++) {
      for (let x = Math.max(0, Math.floor(box.left / this.cell)); x < right; x++) visit(y * this.columns + x);
    }
  }
}

/** Where two frames differ by more than noise, within the rows that both hold. */
export class Changes {
  readonly grid: CellGrid;
  /** The indices of the changed cells. */
  readonly cells: number[] = [];
  #regions: Region[] | undefined;

  constructor(before: Seen, after: Seen) {
    this.grid = new CellGrid(after);
    if (before.data === after.data) return;
    const { cell, columns, lines } = this.grid;
    const resized = !sameSize(before, after);
    const band = ({ data, width, channels }: Picture, y: number) =>
      data.subarray(y * width * channels, (y + cell) * width * channels);
    for (let line = 0; line < lines; line++) {
      const rows = { top: line * cell, bottom: (line + 1) * cell };
      const y = rows.top;
      if (!resized && (!covers(before, rows) || !covers(after, rows) || !Buffer.compare(band(before, y), band(after, y))))
        continue;
      for (let column = 0; column < columns; column++) {
        const x = column * cell;
        if (resized || Math.abs(cellMean(before, x, y, cell) - cellMean(after, x, y, cell)) > NOISE)
          this.cells.push(line * columns + column);
      }
    }
  }

  /** The changed cells, gathered. Specks are left out. */
  get regions(): Region[] {
    this.#regions ??= this.#gather().filter(({ area }) => area > 8);
    return this.#regions;
  }

  #gather(): Region[] {
    const { cell, columns } = this.grid;
    // A spare column keeps a row's last tile from touching the next row's first.
    const stride = Math.ceil(columns / TILE) + 1;
    const tiles = new Map<number, Region>();
    for (const index of this.cells) {
      const [x, y] = [index % columns, Math.floor(index / columns)];
      const key = Math.floor(y / TILE) * stride + Math.floor(x / TILE);
      const tile = tiles.get(key);
      if (!tile) tiles.set(key, { left: x * cell, top: y * cell, right: (x + 1) * cell, bottom: (y + 1) * cell, area: 4 });
      else {
        tile.left = Math.min(tile.left, x * cell);
        tile.right = Math.max(tile.right, (x + 1) * cell);
        tile.bottom = (y + 1) * cell;
        tile.area += 4;
      }
    }
    const around = [-stride - 1, -stride, -stride + 1, -1, 1, stride - 1, stride, stride + 1];
    const regions: Region[] = [];
    for (const [start, first] of tiles) {
      let region = first;
      tiles.delete(start);
      for (const queue = [start]; queue.length; ) {
        const key = queue.pop()!;
        for (const step of around) {
          const next = tiles.get(key + step);
          if (!next) continue;
          tiles.delete(key + step);
          queue.push(key + step);
          region = { ...union(region, next), area: region.area + next.area };
        }
      }
      regions.push(region);
    }
    return regions;
  }

  touches(box: Box): boolean {
    const changed = new Set(this.cells);
    let found = false;
    this.grid.forEach(box, (index) => {
      found ||= changed.has(index);
    });
    return found;
  }
}

/** The share of a few rows that differ: a rough measure, a hundred times cheaper than `Changes`. */
export function roughChange(before: Picture, after: Picture): number {
  const stride = after.width * after.channels;
  let differing = 0;
  for (let i = 0; i < ROUGH_ROWS; i++) {
    const start = Math.floor(((i + 0.5) * after.height) / ROUGH_ROWS) * stride;
    if (Buffer.compare(before.data.subarray(start, start + stride), after.data.subarray(start, start + stride))) differing++;
  }
  return differing / ROUGH_ROWS;
}

/** Shaped like a text caret. */
export function isCaret(region: Box, size: Size): boolean {
  const point = pointSize(size);
  return widthOf(region) <= 6.5 * point && heightOf(region) >= 9 * point && heightOf(region) <= 48 * point;
}
