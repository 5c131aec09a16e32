import type { Browser, CDPSession, Page } from 'playwright-core';
import { systemClock } from '../../core/clock.ts';
import type { Frame } from '../../core/driver.ts';
import { MirroirError, messageOf } from '../../core/errors.ts';
import { FrameStream } from '../../core/frame-stream.ts';
import type { Size } from '../../core/geometry.ts';
import type { Progress } from '../../core/progress.ts';
import { makeMouseAFinger } from './touch.ts';

const LOAD_TIMEOUT_MS = 30_000;
const CAPTURE_TRIES = 20;
const CAPTURE_TRY_MS = 1000;
const QUIET_MS = 150;
const LOG_LINES = 2000;

/** One touch page with storage of its own, and the stream of its frames. */
export class Tab {
  readonly frames = new FrameStream();
  readonly log: string[] = [];
  readonly page: Page;
  readonly cdp: CDPSession;
  readonly #scale: number;
  viewport: Size;
  crash: string | undefined;
  #streamedAt = 0;
  #shotAt = 0;
  /** As of the newest frame, when that came from the stream. */
  #zoom: number | undefined;

  private constructor(page: Page, cdp: CDPSession, viewport: Size, scale: number) {
    this.page = page;
    this.cdp = cdp;
    this.viewport = viewport;
    this.#scale = scale;
    cdp.on('Page.screencastFrame', ({ data, sessionId, metadata }) => {
      this.#zoom = metadata.pageScaleFactor;
      cdp.send('Page.screencastFrameAck', { sessionId }).catch(() => {});
      this.#streamedAt = systemClock.now();
      this.#push(data);
    });
    page.on('console', (message) => this.#note(`${message.type()}: ${message.text()}`));
    page.on('pageerror', (error) => this.#note(`uncaught: ${error.stack ?? error.message}`));
    page.on('crash', () => {
      this.crash = 'The page crashed';
      this.frames.fail(new MirroirError('app_crashed', this.crash));
    });
    page.on('close', () => this.frames.fail(new MirroirError('device_lost', 'The browser has closed')));
    // The browser's own dialogs are not in the picture, so nobody could see or answer one.
    page.on('dialog', (dialog) => {
      this.#note(`${dialog.type()} dialog: ${dialog.message()}`);
      (dialog.type() === 'beforeunload' ? dialog.accept() : dialog.dismiss()).catch(() => {});
    });
    // A phone shows a link's new tab in place of the old one.
    page.on('popup', (popup) => {
      const follow = async () => {
        await popup.waitForURL((url) => url.href !== 'about:blank', { waitUntil: 'commit', timeout: LOAD_TIMEOUT_MS });
        await Promise.all([page.goto(popup.url()), popup.close()]);
      };
      follow().catch((error: unknown) => this.#note(`new tab: ${messageOf(error)}`));
    });
  }

  static async open(browser: Browser, viewport: Size, scale: number): Promise<Tab> {
    // The viewport is set on our own session, since a second one does not inherit Playwright's pixel ratio.
    const page = await browser.newPage({ viewport: null });
    const tab = new Tab(page, await page.context().newCDPSession(page), viewport, scale);
    await Promise.all([
      tab.resize(viewport),
      tab.cdp.send('Emulation.setTouchEmulationEnabled', { enabled: true }),
      makeMouseAFinger(tab.cdp),
    ]);
    await tab.cdp.send('Page.startScreencast', { format: 'png', sendLastFrame: true });
    return tab;
  }

  async resize(viewport: Size): Promise<void> {
    this.viewport = viewport;
    const turned = viewport.width > viewport.height;
    await this.cdp.send('Emulation.setDeviceMetricsOverride', {
      ...viewport,
      deviceScaleFactor: this.#scale,
      mobile: true,
      screenOrientation: turned ? { type: 'landscapePrimary', angle: 90 } : { type: 'portraitPrimary', angle: 0 },
    });
  }

  async goto(progress: Progress, url: string): Promise<void> {
    await progress.race(this.page.goto(url, { timeout: LOAD_TIMEOUT_MS })).catch((cause: unknown) => {
      progress.signal.throwIfAborted();
      const reason = /net::\w+/.exec(messageOf(cause))?.[0] ?? messageOf(cause).split('\n')[0];
      throw new MirroirError('device_error', `Cannot open ${url}: ${reason}`, {
        cause,
        hint: 'Check the address, and that its server is running.',
      });
    });
    await this.#screenshot(progress);
  }

  /** Touches are placed in CSS pixels, and a page with no viewport tag is zoomed out to fit. */
  async cssViewport(): Promise<Size> {
    const zoom = this.#zoom || (await this.cdp.send('Page.getLayoutMetrics')).cssVisualViewport.scale;
    return { width: this.viewport.width / zoom, height: this.viewport.height / zoom };
  }

  async capture(progress: Progress, fresh: boolean): Promise<Frame> {
    const asked = progress.now();
    // A browser that does not know `sendLastFrame` drops frames when it is busy, an animation's last among them.
    const unchecked = this.#shotAt < this.#streamedAt && systemClock.now() - this.#streamedAt > QUIET_MS;
    if (fresh || unchecked) await this.#screenshot(progress);
    return this.frames.latest(progress, () => asked);
  }

  /** Puts a newly drawn frame in the stream. The browser refuses or stalls for a moment around a navigation. */
  async #screenshot(progress: Progress): Promise<void> {
    this.#shotAt = systemClock.now();
    for (let tries = 1; !this.crash && !this.page.isClosed(); tries++) {
      try {
        const { data } = await progress.within(tries * CAPTURE_TRY_MS, 'A screenshot of the page', () =>
          this.cdp.send('Page.captureScreenshot', { format: 'png', optimizeForSpeed: true }),
        );
        this.#zoom = undefined;
        return this.#push(data);
      } catch (cause) {
        progress.signal.throwIfAborted();
        if (tries === CAPTURE_TRIES)
          throw new MirroirError('device_error', `The page cannot be captured: ${messageOf(cause)}`, { cause });
        await progress.sleep(50);
      }
    }
  }

  /** Frames of another size come while the viewport is being set. A PNG gives its width at byte 16. */
  #push(base64: string): void {
    const png = Buffer.from(base64, 'base64');
    const off = (offset: number, wanted: number) => Math.abs(png.readUInt32BE(offset) - wanted * this.#scale) > 1;
    if (!off(16, this.viewport.width) && !off(20, this.viewport.height)) this.frames.push(png);
  }

  #note(line: string): void {
    if (this.log.push(line) > LOG_LINES) this.log.shift();
  }
}
