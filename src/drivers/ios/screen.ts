import type { CaptureOptions, Frame } from '../../core/driver.ts';
import { MirroirError, messageOf } from '../../core/errors.ts';
import { type Size, sameSize } from '../../core/geometry.ts';
import { decodePicture } from '../../core/picture.ts';
import type { Progress } from '../../core/progress.ts';
import { MjpegStream, type StreamPlace } from './mjpeg.ts';
import type { Wda } from './wda.ts';

/** WebDriverAgent sends frames even while nothing moves, so a silence this long is a stall. */
const STALL_MS = 1000;
const REOPEN_MS = 2000;
const PROOF_MS = 5000;
const PROOF_SCALE = 30;

/** WebDriverAgent's own values. It keeps these settings beyond a session, so they are put back. */
export const DEFAULT_STREAM_SETTINGS = { mjpegServerFramerate: 10, mjpegServerScreenshotQuality: 25, mjpegScalingFactor: 100 };

/** Full size, so that streamed frames and screenshots can stand in for each other. */
export const streamSettings = ({ framerate }: StreamPlace) => ({
  mjpegServerFramerate: framerate,
  mjpegServerScreenshotQuality: 70,
  mjpegScalingFactor: 100,
  mjpegFixOrientation: true,
});

/** The phone's screen: from the video stream while that can be trusted, else from screenshots. */
export class Screen {
  readonly #wda: Wda;
  #video: { place: StreamPlace; stream: MjpegStream } | undefined;
  /** The last screenshot. A streamed frame of another size may be sideways, or from before a turn. */
  #shot: Frame | undefined;

  constructor(wda: Wda) {
    this.#wda = wda;
  }

  /**
   * Starts using the stream, or says why not. With several phones the port may well show another one,
   * so the stream must first shrink and grow again when this WebDriverAgent is told to scale it.
   */
  async watch(progress: Progress, place: StreamPlace): Promise<string | undefined> {
    const { width, height } = await this.#screenshot(progress);
    const stream = new MjpegStream(place, progress.clock);
    const scale = (mjpegScalingFactor: number) =>
      this.#wda.inSession(progress, '/appium/settings', { body: { settings: { mjpegScalingFactor } } });
    const shows = (fits: (percent: number) => boolean) =>
      progress.within(
        PROOF_MS,
        () => new MirroirError('timeout', 'it does not show this device'),
        async (proof) => {
          for (;;) {
            const frame = await stream.frames.latest(proof, () => 0);
            if (fits((100 * (frame.width + frame.height)) / (width + height))) return;
            await proof.race(stream.frames.next());
          }
        },
      );
    try {
      await scale(PROOF_SCALE);
      // While it turns frames upright, WebDriverAgent applies the factor twice.
      await shows((percent) => percent < PROOF_SCALE + 2).finally(() => scale(100));
      await shows((percent) => Math.abs(percent - 100) < 2);
      this.#video = { place, stream };
      return undefined;
    } catch (error) {
      stream.close();
      progress.signal.throwIfAborted();
      return messageOf(error);
    }
  }

  async capture(progress: Progress, { fresh }: CaptureOptions = {}): Promise<Frame> {
    return (fresh ? undefined : await this.#streamed(progress)) ?? this.#screenshot(progress);
  }

  async nextFrame(): Promise<void> {
    await this.#video?.stream.frames.next();
  }

  /** The size of the frames that are being handed out. */
  async size(progress: Progress): Promise<Size> {
    return this.#shot ?? this.#screenshot(progress);
  }

  /** The screen may have turned. */
  forgetSize(): void {
    this.#shot = undefined;
  }

  close(): void {
    this.#video?.stream.close();
    this.#video = undefined;
  }

  async #streamed(progress: Progress): Promise<Frame | undefined> {
    if (!this.#video) return undefined;
    const { stream, place } = this.#video;
    if (!stream.isOpen || progress.now() - stream.dates.knownAt > place.lagMs + STALL_MS) return undefined;
    try {
      const frame = await stream.frames.latest(progress, () => stream.dates.knownAt);
      if (!this.#shot || !sameSize(frame, this.#shot)) return undefined;
      // Until the stream has caught up, its frames would turn time back.
      return frame.at < this.#shot.at ? this.#shot : frame;
    } catch (error) {
      progress.signal.throwIfAborted();
      progress.log(`no frame from the video stream: ${messageOf(error)}`);
      return undefined;
    }
  }

  async #screenshot(progress: Progress): Promise<Frame> {
    const at = progress.now();
    const encoded = await this.#wda.inSession<string>(progress, '/screenshot');
    const picture = await progress.race(decodePicture(Buffer.from(String(encoded), 'base64')));
    this.#shot = { ...picture, at };
    // Only now: had WebDriverAgent restarted, the screenshot's new session has just restored the stream's settings.
    const video = this.#video;
    if (video && !video.stream.isOpen && at - video.stream.openedAt > REOPEN_MS)
      video.stream = new MjpegStream(video.place, progress.clock);
    return this.#shot;
  }
}
