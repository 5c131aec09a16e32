import { type Box, centerOf, clip, contains, grow, heightOf, overlaps, type Point, union, widthOf } from '../core/geometry.ts';
import type { Picture } from '../core/picture.ts';
import { backgroundOf, colourAt, saturation } from './appearance.ts';
import { bodyOf, median, pointSize } from './pixels.ts';

/** No page is this grey by design, so it is dimmed whatever lies in front. */
const SURELY_DIMMED = 182;
/** A page lighter than that, with more colour than this, is taken to be tinted by design. */
const FAINT_TINT = 9;
/** The layer itself, and a keyboard, a toast or a sheet's separate Cancel button. */
const MOST_PANELS = 3;
const DIALOG_INSET = 0.06;
const DARK_SURFACE = 90;
const SAME_SURFACE = 5;

/** A block's mean colour. A single pixel will not do, since compression rings above any ceiling. */
function meanOf({ data, width, channels }: Picture, left: number, top: number, columns: number, rows: number) {
  let [red, green, blue] = [0, 0, 0];
  for (let y = top; y < top + rows; y++) {
    for (let i = (y * width + left) * channels, end = i + columns * channels; i < end; i += channels) {
      red += data[i]!;
      green += data[i + 1]!;
      blue += data[i + 2]!;
    }
  }
  const count = columns * rows;
  return { luma: (0.3 * red + 0.586 * green + 0.114 * blue) / count, channel: Math.max(red, green, blue) / count };
}

/** A square of three points. */
interface Cell {
  /** Its brightness, and its highest colour channel. */
  level: number;
  channel: number;
  /** The same for its brightest sliver, which the stem of one letter can fill. */
  peak: number;
  peakChannel: number;
}

function cellsIn(picture: Picture, { left, top, right, bottom }: Box, side: number): Cell[] {
  const stem = Math.round(side / 3);
  const cells: Cell[] = [];
  for (let y = top; y + side <= bottom; y += side) {
    for (let x = left; x + side <= right; x += side) {
      const { luma: level, channel } = meanOf(picture, x, y, side, side);
      const cell = { level, channel, peak: 0, peakChannel: 0 };
      for (let i = 0; i + stem <= side; i += stem) {
        const sliver = meanOf(picture, x + i, y, stem, side);
        cell.peak = Math.max(cell.peak, sliver.luma);
        cell.peakChannel = Math.max(cell.peakChannel, sliver.channel);
      }
      cells.push(cell);
    }
  }
  return cells;
}

const sideOf = (picture: Picture): number => Math.round(3 * pointSize(picture));

type Lit = (cell: Cell) => boolean;
// A scrim puts a ceiling on every colour channel of what lies behind it. The lightest scrim in use
// (an iOS alert's) takes white down to 204; dark themes use heavier ones, which take white text to 160 or less.
const overLightCeiling: Lit = ({ level, peak, channel }) => level > 214 || peak > 232 || channel > 246;
const overDarkCeiling: Lit = ({ peakChannel }) => peakChannel > 176;

/** The screen's body in cells of three points. Boxes in this class are in cells. */
class Relief {
  readonly columns: number;
  readonly lines: number;
  readonly #cell: number;
  readonly #top: number;
  readonly #cells: Cell[];

  constructor(picture: Picture) {
    const body = bodyOf(picture);
    const cell = sideOf(picture);
    this.#cell = cell;
    this.#top = body.top;
    this.columns = Math.floor(picture.width / cell);
    this.lines = Math.floor(heightOf(body) / cell);
    this.#cells = cellsIn(picture, body, cell);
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
  survey(chosen: (cell: Point) => boolean): { level: number; ceiling: number; flat: number } {
    const levels = this.#cells
      .filter((_, i) => chosen({ x: i % this.columns, y: Math.floor(i / this.columns) }))
      .map(({ level }) => level)
      .sort((a, b) => a - b);
    const level = levels[levels.length >> 1] ?? 0;
    const flat = levels.filter((each) => Math.abs(each - level) <= 2 * SAME_SURFACE).length / (levels.length || 1);
    return { level, ceiling: levels[Math.floor(levels.length * 0.99)] ?? 0, flat };
  }

  /** The surfaces that carry whatever is too bright to lie behind a scrim. */
  panels(lit: Lit): Box[] {
    const runs: Box[] = [];
    for (let y = 0; y < this.lines; y++) {
      // The outer columns may hold a scroll bar or a window's border.
      const row = this.#cells
        .slice(y * this.columns, (y + 1) * this.columns)
        .map(lit)
        .fill(false, -2)
        .fill(false, 0, 1);
      const left = row.indexOf(true);
      if (left < 0) continue;
      const run = { left, top: y, right: row.lastIndexOf(true) + 1, bottom: y + 1 };
      const last = runs.at(-1);
      if (last?.bottom === y) Object.assign(last, union(last, run));
      else runs.push(run);
    }
    const panels: Box[] = [];
    for (const run of runs) {
      let panel = this.#surfaceUnder(run);
      for (let last = panels.at(-1); last && overlaps(grow(last, 1), panel); last = panels.at(-1))
        panel = union(panels.pop()!, panel);
      panels.push(panel);
    }
    return panels;
  }

  /** A bright surface is its own panel. Bright text lies on a darker one, which is followed out to its edges. */
  #surfaceUnder(run: Box): Box {
    const levelAt = (x: number, y: number) => this.#cells[y * this.columns + x]?.level ?? -255;
    const across = (y: number) => Array.from({ length: widthOf(run) }, (_, i) => levelAt(run.left + i, y));
    const y = run.top > 1 ? run.top - 2 : run.bottom + 1;
    const level = median(across(y));
    if (level > DARK_SURFACE || (heightOf(run) > 12 && median(across((run.top + run.bottom) >> 1)) > DARK_SURFACE)) return run;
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

  /** Whether the panel is a surface of its own, and not bright text on the page. */
  standsOut(panel: Box, behind: number): boolean {
    return Math.abs(this.survey((cell) => contains(panel, cell)).level - behind) >= 10;
  }

  /** A dialog, sheet or drawer. A page's own cards reach nearer its sides than a dialog does. */
  isLayer(panel: Box): boolean {
    const inset = Math.min(panel.left, this.columns - panel.right) >= DIALOG_INSET * this.columns;
    const large = heightOf(panel) >= 0.09 * this.lines && widthOf(panel) >= 0.4 * this.columns;
    return large && (inset || panel.bottom > 0.9 * this.lines) && this.survey((cell) => contains(panel, cell)).flat >= 0.4;
  }
}

/** Undefined when `box` is in front. When it lies behind a scrim: the panels in front of that, if any. */
export function coverOf(picture: Picture, box: Box): Box[] | undefined {
  const own = cellsIn(picture, clip(grow(box, heightOf(box) / 3), picture), sideOf(picture));
  if (own.some(overLightCeiling)) return undefined;
  const relief = new Relief(picture);
  const place = relief.toCells(centerOf(box));
  const split = (lit: Lit) => {
    const panels = relief.panels(lit);
    const page = relief.survey((cell) => !panels.some((panel) => contains(grow(panel, 2), cell)));
    const outside = panels.length <= MOST_PANELS && !panels.some((panel) => contains(panel, place));
    const layered =
      outside && panels.some((panel) => relief.isLayer(panel)) && panels.every((panel) => relief.standsOut(panel, page.level));
    return { panels: panels.map(relief.toPixels), outside, page, layered };
  };

  const light = split(overLightCeiling);
  const { level, ceiling } = light.page;
  if (level >= 50 && ceiling <= level * 1.12 + 6 && own.every(({ peak }) => peak <= ceiling + 30)) {
    // The background is the brightest thing there: a light page, if it is dimmed at all.
    const tint = Math.min(saturation(backgroundOf(picture, box)), saturation(colourAt(picture, 4, bodyOf(picture).top + 4)));
    const dimmed = level <= SURELY_DIMMED ? light.layered || tint < level / 5 : light.layered && tint <= FAINT_TINT;
    return light.outside && dimmed ? light.panels : undefined;
  }
  if (own.some(overDarkCeiling)) return undefined;
  const dark = split(overDarkCeiling);
  return dark.layered ? dark.panels : undefined;
}
