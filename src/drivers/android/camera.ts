import type { CaptureOptions, Frame, Rows } from '../../core/driver.ts';
import { MirroirError } from '../../core/errors.ts';
import { type Size, sameSize } from '../../core/geometry.ts';
import { decodePicture, type Picture } from '../../core/picture.ts';
import type { Progress } from '../../core/progress.ts';
import { type Display, readDisplay, turned } from './display.ts';
import type { Options } from './options.ts';
import type { Phone } from './phone.ts';
import { bandScript, bandsOf, type Layout, looksWithheld, parseBands, parseRaw, rowCount, screencap } from './screencap.ts';
import { whyBlack } from './windows.ts';

/** A phone takes about a second to make a PNG, so one is worth trying only when raw pixels take longer. */
const SLOW_RAW_MS = 1200;
/** Each PNG makes the last raw time count for less, so that one hiccup does not settle the matter. */
const FORGET = 0.98;
const CAPTURE_MS = 60_000;

const BLACK_NOTICES = {
  asleep: 'The phone has gone to sleep, so its screen is black. "Stay awake" in Developer options keeps it on.',
  protected: 'This screen forbids screenshots (FLAG_SECURE), so it comes out black. Test a build without that flag.',
};

const isWide = ({ width, height }: Size) => width > height;

/** Takes screenshots the cheapest way that this phone and link allow, and follows the screen's shape. */
export class Camera {
  display: Display;
  /** The size of the newest frame, which gestures are fractions of. */
  private seen: Size | undefined;
  private layout: Layout | undefined;
  private format: NonNullable<Options['capture']>;
  private readonly cost = { raw: 0, png: 0 };
  private readonly told = new Set<string>();
  private readonly phone: Phone;
  private readonly notify: (message: string) => void;

  constructor(phone: Phone, display: Display, format: Options['capture'], notify: (message: string) => void) {
    this.phone = phone;
    this.display = display;
    this.format = format ?? 'auto';
    this.notify = notify;
  }

  /** The frame and the space of `input`, both as now turned. */
  get shape(): { frame: Size; logical: Size } {
    const logical = turned(this.display.logical, this.display.rotation);
    const frame = this.seen ?? logical;
    // The frame has the last word: the screen may have turned again since the display was read.
    return { frame, logical: isWide(frame) === isWide(logical) ? logical : turned(logical, 1) };
  }

  /** Call it when the screen is known to have turned. */
  async remeasure(progress: Progress): Promise<void> {
    this.display = await readDisplay(progress, this.phone.link);
    this.seen = undefined;
    this.layout = undefined;
  }

  async capture(progress: Progress, { rows }: CaptureOptions = {}): Promise<Frame> {
    const at = progress.now();
    const partial = rows && (await this.bands(progress, rows));
    if (partial) return { ...partial, at };
    const picture = await this.visible(progress);
    if (this.seen && !sameSize(picture, this.seen)) this.display = await readDisplay(progress, this.phone.link);
    this.seen = { width: picture.width, height: picture.height };
    return { ...picture, at };
  }

  private get prefersPng(): boolean {
    const { raw, png } = this.cost;
    return this.format === 'png' || (this.format === 'auto' && raw > SLOW_RAW_MS && png < raw);
  }

  private async bands(progress: Progress, wanted: Rows[]): Promise<(Picture & { rows: Rows[] }) | undefined> {
    const { layout, phone, cost } = this;
    if (!layout || !this.seen || !sameSize(layout, this.seen)) return undefined;
    const rows = bandsOf(wanted, layout.height);
    const share = rowCount(rows) / layout.height;
    if (share > 0.9 || (this.prefersPng && cost.png > 0 && share * cost.raw > cost.png)) return undefined;
    const script = bandScript(screencap(this.display.id), phone.tmp, layout, rows);
    const picture = parseBands((await phone.link.run(progress, 'screencap', script, CAPTURE_MS)).stdout, layout, rows);
    return picture && { ...picture, rows };
  }

  /** The whole screen, having looked into why it is black or missing if it is. */
  private async visible(progress: Progress): Promise<Picture> {
    const { link } = this.phone;
    const picture = await this.whole(progress);
    if (typeof picture !== 'string' && !looksWithheld(picture)) return picture;
    const reason = await whyBlack(progress, link);
    if (reason) return this.blank(typeof picture === 'string' ? this.shape.frame : picture, BLACK_NOTICES[reason]);
    // A phone that was folded or opened now shows its apps on another panel.
    const { id } = this.display;
    if (id) this.display = await readDisplay(progress, link);
    const last = this.display.id === id ? picture : await this.whole(progress);
    if (typeof last !== 'string') return last;
    throw new MirroirError('device_error', `The phone gave no screenshot: ${last}`, {
      hint: 'Check that it is awake, and that `adb exec-out screencap -p` gives a picture.',
    });
  }

  /** The bars around a protected window stay readable, and would pass for a screen that merely lacks some text. */
  private blank({ width, height }: Size, notice: string): Picture {
    if (!this.told.has(notice)) this.notify(notice);
    this.told.add(notice);
    return { width, height, channels: 3, data: Buffer.alloc(width * height * 3) };
  }

  /** The picture, or the phone's reason for giving none. */
  private async whole(progress: Progress): Promise<Picture | string> {
    const kind = this.prefersPng ? 'png' : 'raw';
    const start = progress.now();
    const command = screencap(this.display.id, kind === 'png' ? ' -p' : '');
    const { stdout, stderr } = await this.phone.link.run(progress, 'screencap', command, CAPTURE_MS);
    const reason = stderr.trim().slice(0, 200) || `${stdout.length} bytes that are not a picture`;
    if (stdout.length === 0) return reason;
    this.cost[kind] = progress.now() - start;
    if (kind === 'png') {
      this.cost.raw *= FORGET;
      return decodePicture(stdout);
    }
    const raw = parseRaw(stdout);
    if (raw === 'foreign') {
      progress.log('screencap uses an unknown pixel format; asking for PNG from now on');
      this.format = 'png';
      this.layout = undefined;
      return this.whole(progress);
    }
    this.layout = raw?.layout;
    return raw?.picture ?? reason;
  }
}
