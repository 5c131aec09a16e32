import { MirroirError } from '../../core/errors.ts';
import { type Size, sameSize } from '../../core/geometry.ts';
import type { Progress } from '../../core/progress.ts';

/** Rounding to whole points bends a screen's shape by far less than this. */
const SHAPE_TOLERANCE = 0.02;

const shapeOf = ({ width, height }: Size) => width / height;

/** The screen's size in the units of touch input, which are not a frame's pixels. Asking is slow, so it is asked once per frame size. */
export class WindowSize {
  readonly #ask: (progress: Progress) => Promise<Size>;
  #known: { frame: Size; window: Size } | undefined;

  constructor(ask: (progress: Progress) => Promise<Size>) {
    this.#ask = ask;
  }

  /** Refuses a window of another shape than the frame, in which a touch would land elsewhere. */
  async under(progress: Progress, frame: Size): Promise<Size> {
    if (this.#known && sameSize(this.#known.frame, frame)) return this.#known.window;
    const window = await this.#ask(progress);
    if (!(Math.abs(shapeOf(window) / shapeOf(frame) - 1) < SHAPE_TOLERANCE)) {
      throw new MirroirError(
        'device_error',
        `The app's window (${window.width}x${window.height}) has another shape than the screen (${frame.width}x${frame.height}), so nothing was touched`,
        { hint: 'Run the app full screen. If the screen was turning, wait_for a label of the turned screen first.' },
      );
    }
    this.#known = { frame: { width: frame.width, height: frame.height }, window };
    return window;
  }
}
