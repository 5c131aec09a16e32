import type { Point } from '../../core/geometry.ts';
import type { Picture } from '../../core/picture.ts';

export interface Switch {
  /** In screen fractions. */
  at: Point;
  on: boolean;
}

interface Track {
  left: number;
  right: number;
  green: boolean;
}

type Colour = [red: number, green: number, blue: number];

// Fractions of the screen's width. A switch is about 0.13 by 0.08, at the right end of its row.
const STRIP = { left: 0.7, right: 0.94 };
const SHORTEST_TRACK = 0.035;
const HEIGHT = { least: 0.05, most: 0.1 };
const WIDTH = { least: 0.09, most: 0.18 };

const distance = (a: Colour, b: Colour) => Math.max(...a.map((value, i) => Math.abs(value - (b[i] ?? 0))));
const isGreen = ([red, green, blue]: Colour) => green > red + 50 && green > blue + 40;

/** The longest stretch of the strip that is not the row's background, if it is too long to be a letter. */
function trackIn({ data, width, channels }: Picture, y: number): Track | undefined {
  const colourAt = (x: number): Colour => {
    const start = (y * width + Math.floor(x)) * channels;
    return [data[start] ?? 0, data[start + 1] ?? 0, data[start + 2] ?? 0];
  };
  const samples = Array.from({ length: 31 }, (_, i) => colourAt(width * (0.08 + i * 0.022)));
  const background = samples.sort((a, b) => a[1] - b[1])[15] ?? colourAt(0);
  let [run, longest, end, greens] = [0, 0, 0, 0];
  for (let x = Math.floor(width * STRIP.left); x < width * STRIP.right; x++) {
    const colour = colourAt(x);
    run = distance(colour, background) > 10 ? run + 1 : 0;
    if (run > longest) [longest, end] = [run, x];
    if (isGreen(colour)) greens++;
  }
  return longest < width * SHORTEST_TRACK
    ? undefined
    : { left: end - longest, right: end, green: greens >= width * SHORTEST_TRACK };
}

/** The switches of an iOS settings page, from the top. Text cannot tell their state; their colour does. */
export function findSwitches(picture: Picture): Switch[] {
  const { width, height } = picture;
  const switches: Switch[] = [];
  let rows: Track[] = [];
  for (let y = 0; y <= height; y++) {
    const track = y < height && trackIn(picture, y);
    if (track) {
      rows.push(track);
      continue;
    }
    const [left, right] = [Math.min(...rows.map((row) => row.left)), Math.max(...rows.map((row) => row.right))];
    const fits = (pixels: number, { least, most }: typeof WIDTH) => pixels >= width * least && pixels <= width * most;
    if (fits(rows.length, HEIGHT) && fits(right - left, WIDTH) && left > width * STRIP.left) {
      const at = { x: (left + right) / 2 / width, y: (y - rows.length / 2) / height };
      switches.push({ at, on: rows[rows.length >> 1]?.green ?? false });
    }
    rows = [];
  }
  return switches;
}
