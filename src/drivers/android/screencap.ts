import type { Rows } from '../../core/driver.ts';
import { clamp, type Size } from '../../core/geometry.ts';
import { MAX_PICTURE_PIXELS, type Picture } from '../../core/picture.ts';
import { sh } from './quote.ts';

/** How this phone lays out a raw capture. */
export interface Layout extends Size {
  header: Buffer;
}

/** RGBA_8888 and RGBX_8888. */
const PLAIN_FORMATS = [1, 2];
/** Sending this many rows takes about as long as starting another `dd`. */
const BRIDGED_ROWS = 32;

export const screencap = (display: string | undefined, flags = ''): string =>
  `screencap${flags}${display ? sh` -d ${display}` : ''}`;

/** Reads raw `screencap` output. `foreign` is a picture whose pixels have some other format. */
export function parseRaw(bytes: Buffer): { picture: Picture; layout: Layout } | 'foreign' | undefined {
  if (bytes.length < 12) return undefined;
  const [width, height, format] = [bytes.readUInt32LE(0), bytes.readUInt32LE(4), bytes.readUInt32LE(8)];
  if (width * height === 0 || width * height > MAX_PICTURE_PIXELS) return undefined;
  if (!PLAIN_FORMATS.includes(format)) return 'foreign';
  const headerBytes = bytes.length - width * height * 4;
  if (headerBytes > 16) return 'foreign';
  // Newer phones add a colour space to the header.
  if (headerBytes !== 12 && headerBytes !== 16) return undefined;
  return {
    picture: { width, height, channels: 4, data: bytes.subarray(headerBytes) },
    layout: { width, height, header: Buffer.from(bytes.subarray(0, headerBytes)) },
  };
}

/** The rows as whole numbers on the screen, in order, with near neighbours joined. */
export function bandsOf(rows: Rows[], height: number): Rows[] {
  const bands: Rows[] = [];
  const whole = rows.map(({ top, bottom }) => ({
    top: clamp(Math.floor(top), 0, height),
    bottom: clamp(Math.ceil(bottom), 0, height),
  }));
  for (const band of whole.filter(({ top, bottom }) => bottom > top).sort((a, b) => a.top - b.top)) {
    const last = bands.at(-1);
    if (last && band.top - last.bottom <= BRIDGED_ROWS) last.bottom = Math.max(last.bottom, band.bottom);
    else bands.push(band);
  }
  return bands;
}

export const rowCount = (bands: Rows[]): number => bands.reduce((sum, { top, bottom }) => sum + bottom - top, 0);

/**
 * Prints a capture's header and those bands. It goes through a file because `dd` miscounts short reads from a pipe;
 * the file loses its name at once, so no screenshot stays on the phone.
 */
export function bandScript(command: string, tmp: string, { width, header }: Layout, bands: Rows[]): string {
  const cuts = bands.map(
    ({ top, bottom }, i) => `dd bs=${width * 4} skip=${top - (bands[i - 1]?.bottom ?? 0)} count=${bottom - top} <&4`,
  );
  const file = `${sh`f=${tmp}`}/mirroir-$$.raw; exec 3>"$f" 4<"$f"; rm "$f" &`;
  return `exec 2>/dev/null; ${file} ${[`${command} >&3`, `dd bs=${header.length} count=1 <&4`, ...cuts].join(' && ')}; wait`;
}

/** A full-size picture holding the bands, unless the screen has changed its shape since `layout`. */
export function parseBands(bytes: Buffer, { width, height, header }: Layout, bands: Rows[]): Picture | undefined {
  const stride = width * 4;
  if (bytes.length !== header.length + rowCount(bands) * stride || header.compare(bytes, 0, 12, 0, 12) !== 0) return undefined;
  const data = Buffer.alloc(height * stride);
  let at = header.length;
  for (const { top, bottom } of bands) at += bytes.copy(data, top * stride, at, at + (bottom - top) * stride);
  return { width, height, channels: 4, data };
}

/** Whether the upper part of the app's area, clear of the status bar and the keyboard, is pure black. */
export function looksWithheld({ data, width, height, channels }: Picture): boolean {
  for (let y = Math.floor(height * 0.12); y < height * 0.35; y += 3)
    for (let x = Math.floor(width * 0.12); x < width * 0.88; x += 3) {
      const at = (y * width + x) * channels;
      if (data[at] || data[at + 1] || data[at + 2]) return false;
    }
  return true;
}
