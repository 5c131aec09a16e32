import { type Box, centerOf, clip, contains, grow, heightOf, overlaps, type Point, union, widthOf } from '../core/geometry.ts';
import type { Picture } from '../core/picture.ts';
import { backgroundOf, saturation } from './appearance.ts';
import { bodyOf, median, pointSize } from './pixels.ts';

// A scrim puts a ceiling on every colour channel of what lies behind it. The lightest scrim in use
// (an iOS alert's) takes white down to 204; dark themes use heavier ones, which take white text below 165.
const LIGHT_CEILING = 210;
const DARK_CEILING = 165;
/** No page is this grey by design, so it is dimmed whatever lies in front. */
const SURELY_DIMMED = 160;
const SAME_SURFACE = 5;

const valueAt = ({ data }: Picture, i: number): number => Math.max(data[i]!, data[i + 1]!, data[i + 2]!);

function peakIn(picture: Picture, { left, top, right, bottom }: Box): number {
  let peak = 0;
  for (let y = top; y < bottom; y++) {
    for (let x = left; x < right; x++) peak = Math.max(peak, valueAt(picture, (y * picture.width + x) * picture.channels));
  }
  return peak;
}

/** The screen's body in cells of three points. Boxes in this class are in cells. */
class Relief {
  readonly columns: number;
  readonly lines: number;
  readonly #cell: number;
  readonly #top: number;
  readonly #peaks: number[] = [];
  readonly #levels: number[] = [];

  constructor(picture: Picture) {
    const body = bodyOf(picture);
    const cell = Math.round(3 * pointSize(picture));
    this.#cell = cell;
    this.#top = body.top;
    this.columns = Math.floor(picture.width / cell);
    this.lines = Math.floor(heightOf(body) / cell);
    for (let top = body.top; top + cell <= body.bottom; top += cell) {
      for (let left = 0; left + cell <= picture.width; left += cell) {
        this.#peaks.push(peakIn(picture, { left, top, right: left + cell, bottom: top + cell }));
        this.#levels.push(valueAt(picture, (top * picture.width + left) * picture.channels));
      }
    }
  }

  toCells = ({ x, y }: Point): Point => ({
    x: x / this.#cell,
    y: Math.max(0, Math.min(this.lines - 1, (y - this.#top) / this.#cell)),
  });

  toPixels = ({ left, top, right, bottom }: Box): Box => ({
    left: left * this.#cell,
    top: top * this.#cell + this.#top,
    right: right * this.#cell,
    bottom: bottom * this.#cell + this.#top,
  });

  /** The surface colour and the brightest colour among the chosen cells, and the share of them that has the former. */
  survey(chosen: (cell: Point) => boolean): { level: number; peak: number; flat: number } {
    const indices = [...this.#levels.keys()].filter((i) => chosen({ x: i % this.columns, y: Math.floor(i / this.columns) }));
    const levels = indices.map((i) => this.#levels[i]!);
    const level = median(levels);
    const peaks = indices.map((i) => this.#peaks[i]!).sort((a, b) => a - b);
    const flat = levels.filter((each) => Math.abs(each - level) <= 2 * SAME_SURFACE).length / (levels.length || 1);
    return { level, peak: peaks[Math.floor(peaks.length * 0.97)] ?? 0, flat };
  }

  /** The surfaces that carry whatever is brighter than `ceiling`. */
  panels(ceiling: number): Box[] {
    const runs: Box[] = [];
    for (let y = 0; y < this.lines; y++) {
      // The outer columns may hold a scroll bar or a window's border.
      const row = this.#peaks
        .slice(y * this.columns, (y + 1) * this.columns)
        .fill(0, -2)
        .fill(0, 0, 1);
      const left = row.findIndex((peak) => peak > ceiling);
      if (left < 0) continue;
      const run = { left, top: y, right: row.findLastIndex((peak) => peak > ceiling) + 1, bottom: y + 1 };
      const last = runs.at(-1);
      if (last?.bottom === y) Object.assign(last, union(last, run));
      else runs.push(run);
    }
    const panels: Box[] = [];
    for (const run of runs) {
      let panel = this.#surfaceUnder(run, ceiling);
      for (let last = panels.at(-1); last && overlaps(grow(last, 1), panel); last = panels.at(-1))
        panel = union(panels.pop()!, panel);
      panels.push(panel);
    }
    return panels;
  }

  /** A bright surface is its own panel. Bright text lies on a darker one, which is followed out to its edges. */
  #surfaceUnder(run: Box, ceiling: number): Box {
    const levelAt = (x: number, y: number) => this.#levels[y * this.columns + x] ?? -255;
    const across = (y: number) => Array.from({ length: widthOf(run) }, (_, i) => levelAt(run.left + i, y));
    if (heightOf(run) > 12 && median(across((run.top + run.bottom) >> 1)) > ceiling) return run;
    const y = run.top > 0 ? run.top - 1 : run.bottom;
    const level = median(across(y));
    const reach = (from: number, step: number, limit: number, at: (i: number) => number) => {
      let last = from;
      // A divider is thinner than three cells.
      for (let i = from; i >= 0 && i < limit && Math.abs(i - last) <= 3; i += step)
        if (Math.abs(at(i) - level) <= SAME_SURFACE) last = i;
      return last;
    };
    const [left, right] = [
      reach(run.left, -1, this.columns, (x) => levelAt(x, y)),
      reach(run.right - 1, 1, this.columns, (x) => levelAt(x, y)),
    ];
    const margin = (line: number) => levelAt(left + 2, line);
    return union(run, {
      left,
      right: right + 1,
      top: reach(y, -1, this.lines, margin),
      bottom: reach(y, 1, this.lines, margin) + 1,
    });
  }

  /** A dialog, sheet or drawer, where a bar across the top is the page's own. */
  isLayer(panel: Box, behind: number): boolean {
    const { level, flat } = this.survey((cell) => contains(panel, cell));
    const header = panel.top <= 1 && widthOf(panel) > 0.95 * this.columns;
    return (
      !header &&
      heightOf(panel) >= 0.09 * this.lines &&
      widthOf(panel) >= 0.4 * this.columns &&
      flat >= 0.4 &&
      Math.abs(level - behind) >= 10
    );
  }
}

/** Undefined when `box` is in front. When it lies behind a scrim: the panels in front of that, if any. */
export function coverOf(picture: Picture, box: Box): Box[] | undefined {
  const peak = peakIn(picture, clip(grow(box, heightOf(box) / 4), picture));
  if (peak > LIGHT_CEILING) return undefined;
  const relief = new Relief(picture);
  const place = relief.toCells(centerOf(box));
  const split = (ceiling: number) => {
    const panels = relief.panels(ceiling);
    const inFront = (cell: Point) => panels.some((panel) => contains(panel, cell));
    const page = relief.survey((cell) => !inFront(cell));
    // Besides the layer itself there may be a keyboard, or a sheet's separate Cancel button.
    const layered = panels.length <= 2 && panels.some((panel) => relief.isLayer(panel, page.level));
    return { panels: panels.map(relief.toPixels), outside: !inFront(place), page, layered };
  };

  const light = split(LIGHT_CEILING);
  const { level, peak: ceiling } = light.page;
  if (level >= 50 && ceiling <= level * 1.12 + 6) {
    // The background is the brightest thing there: a light page, if it is dimmed at all.
    const grey = level <= SURELY_DIMMED && saturation(backgroundOf(picture, box)) < level / 4 && peak <= ceiling + 12;
    return light.outside && (light.layered || (grey && light.panels.length <= 2)) ? light.panels : undefined;
  }
  if (peak > DARK_CEILING) return undefined;
  const dark = split(DARK_CEILING);
  return dark.outside && dark.layered ? dark.panels : undefined;
}
