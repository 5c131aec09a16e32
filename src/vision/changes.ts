import type { Frame, Rows } from '../core/driver.ts';
import { type Box, clip, heightOf, type Size, sameSize, widthOf } from '../core/geometry.ts';
import type { Picture } from '../core/picture.ts';
import { lumaAt, pointSize } from './pixels.ts';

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

  /** The cells under a box of pixels. */
  under({ left, top, right, bottom }: Box): Box {
    const { cell } = this;
    return clip(
      { left: left / cell, top: top / cell, right: right / cell, bottom: bottom / cell },
      { width: this.columns, height: this.lines },
    );
  }
}

/** Adds to each of `sums` how much brighter a row's next `cell` pixels have become. */
function addRowChange(sums: Int32Array, cell: number, before: Picture, after: Picture, pixel: number): void {
  const [was, is] = [before.data, after.data];
  const [wasStep, isStep] = [before.channels, after.channels];
  for (let column = 0, from = pixel * wasStep, to = pixel * isStep; column < sums.length; column++) {
    let sum = 0;
    for (let x = 0; x < cell; x++, from += wasStep, to += isStep) sum += lumaAt(is, to) - lumaAt(was, from);
    sums[column]! += sum;
  }
}

/** Where two frames differ by more than noise, within the rows that both hold. Only what is asked about is compared. */
export class Changes {
  readonly grid: CellGrid;
  readonly #before: Seen;
  readonly #after: Seen;
  readonly #lines: number[][] = [];
  #cells: number[] | undefined;
  #regions: Region[] | undefined;

  constructor(before: Seen, after: Seen) {
    this.grid = new CellGrid(after);
    this.#before = before;
    this.#after = after;
  }

  get isEmpty(): boolean {
    for (let line = 0; line < this.grid.lines; line++) if (this.#columnsIn(line).length) return false;
    return true;
  }

  /** The indices of the changed cells. */
  get cells(): number[] {
    if (this.#cells) return this.#cells;
    const { columns, lines } = this.grid;
    this.#cells = [];
    for (let line = 0; line < lines; line++)
      for (const column of this.#columnsIn(line)) this.#cells.push(line * columns + column);
    return this.#cells;
  }

  /** The changed cells, gathered. Specks are left out. */
  get regions(): Region[] {
    this.#regions ??= this.#gather().filter(({ area }) => area > 8);
    return this.#regions;
  }

  touches(box: Box): boolean {
    const { left, top, right, bottom } = this.grid.under(box);
    for (let line = top; line < bottom; line++) if (this.#columnsIn(line).some((x) => x >= left && x < right)) return true;
    return false;
  }

  /** The changed cells of one line of the grid. */
  #columnsIn(line: number): number[] {
    this.#lines[line] ??= this.#compare(line);
    return this.#lines[line];
  }

  #compare(line: number): number[] {
    const [before, after] = [this.#before, this.#after];
    const { cell, columns } = this.grid;
    if (before.data === after.data) return [];
    if (!sameSize(before, after)) return Array.from({ length: columns }, (_, column) => column);
    const rows = { top: line * cell, bottom: (line + 1) * cell };
    const band = ({ data, width, channels }: Picture) =>
      data.subarray(rows.top * width * channels, rows.bottom * width * channels);
    if (!covers(before, rows) || !covers(after, rows) || !Buffer.compare(band(before), band(after))) return [];
    const sums = new Int32Array(columns);
    for (let y = rows.top; y < rows.bottom; y++) addRowChange(sums, cell, before, after, y * after.width);
    const changed: number[] = [];
    for (let column = 0; column < columns; column++)
      if (Math.abs(sums[column]!) > NOISE * 256 * cell * cell) changed.push(column);
    return changed;
  }

  #gather(): Region[] {
    const { cell, columns, lines } = this.grid;
    // A spare column keeps a row's last tile from touching the next row's first.
    const stride = Math.ceil(columns / TILE) + 1;
    const tiles = new Array<Region | undefined>(stride * Math.ceil(lines / TILE)).fill(undefined);
    const order: number[] = [];
    for (let y = 0; y < lines; y++) {
      for (const x of this.#columnsIn(y)) {
        const key = Math.floor(y / TILE) * stride + Math.floor(x / TILE);
        const tile = tiles[key];
        if (tile) absorb(tile, x * cell, y * cell, (x + 1) * cell, (y + 1) * cell, 4);
        else {
          tiles[key] = { left: x * cell, top: y * cell, right: (x + 1) * cell, bottom: (y + 1) * cell, area: 4 };
          order.push(key);
        }
      }
    }
    const around = [-stride - 1, -stride, -stride + 1, -1, 1, stride - 1, stride, stride + 1];
    const take = (key: number) => {
      const tile = key >= 0 && key < tiles.length ? tiles[key] : undefined;
      if (tile) tiles[key] = undefined;
      return tile;
    };
    return order.flatMap((start) => {
      const region = take(start);
      for (const queue = [start]; region && queue.length; ) {
        const key = queue.pop()!;
        for (const step of around) {
          const next = take(key + step);
          if (!next) continue;
          queue.push(key + step);
          absorb(region, next.left, next.top, next.right, next.bottom, next.area);
        }
      }
      return region ?? [];
    });
  }
}

function absorb(region: Region, left: number, top: number, right: number, bottom: number, area: number): void {
  region.left = Math.min(region.left, left);
  region.top = Math.min(region.top, top);
  region.right = Math.max(region.right, right);
  region.bottom = Math.max(region.bottom, bottom);
  region.area += area;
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
