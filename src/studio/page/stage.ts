import { type Box, clamp, heightOf, type Point, type Size, toPixels, widthOf } from '../../core/geometry.ts';
import type { Gesture, Stroke } from '../../core/gestures.ts';
import { drawGesture } from '../../reporters/html/page/screen.ts';
import { ask, pause, urlOf } from './api.ts';
import { h, svg, wordsOf } from './widgets.ts';

const RETRY_MS = 1500;
const GESTURE_SHOWN_MS = 1400;

/** A device's live picture, with layers to draw on. They are measured in the frame's pixels. */
export class Stage {
  readonly #canvas = h('canvas', { 'aria-hidden': 'true' });
  readonly #still = h('img', { alt: 'The frozen frame', hidden: true, draggable: 'false' });
  readonly layers = { lines: svg('g'), found: svg('g'), hand: svg('g'), gestures: svg('g') };
  readonly #overlay = svg('svg', { 'aria-hidden': 'true' }, ...Object.values(this.layers));
  readonly #notice = h('p', { class: 'notice', role: 'status' }, 'Connecting…');
  readonly element = h(
    'div',
    { class: 'screen live', tabindex: 0, role: 'application', 'aria-label': 'Device screen', 'aria-describedby': 'hint' },
    this.#canvas,
    this.#still,
    this.#overlay,
    this.#notice,
  );
  device = '';
  size: Size = { width: 390, height: 844 };
  onFrame = () => {};
  #liveSize = this.size;
  #watching = new AbortController();
  #frames = 0;

  /** Shows this device from now on. */
  watch(device: string): void {
    this.#watching.abort();
    this.#watching = new AbortController();
    this.device = device;
    if (device) void this.#follow(device, this.#watching.signal);
  }

  /** The picture is the device's, and not a notice. */
  get isLive(): boolean {
    return Boolean(this.#notice.hidden);
  }

  /** Puts words in place of the picture. */
  say(words: string): void {
    this.#notice.textContent = words;
    this.#notice.hidden = !words;
  }

  /** Covers the live picture with a still one, or uncovers it. */
  hold(still: (Size & { picture: string }) | undefined): void {
    this.#still.hidden = !still;
    const src = still && urlOf('picture', { id: still.picture });
    if (src && this.#still.getAttribute('src') !== src) this.#still.src = src;
    this.#resize(still ?? this.#liveSize);
  }

  flash(gesture: Gesture): void {
    const mark = drawGesture(gesture, this.size);
    this.layers.gestures.append(mark);
    setTimeout(() => mark.remove(), GESTURE_SHOWN_MS);
  }

  /** Where a mouse event is, in screen fractions. */
  pointOf({ clientX, clientY }: MouseEvent): Point {
    const { left, top, width, height } = this.element.getBoundingClientRect();
    return { x: clamp((clientX - left) / width, 0, 1), y: clamp((clientY - top) / height, 0, 1) };
  }

  /** An outline of a box in pixels. */
  outline = (box: Box, kind: string) =>
    svg('rect', { class: kind, x: box.left, y: box.top, width: widthOf(box), height: heightOf(box), rx: this.size.width / 130 });

  /** An outline of a box in screen fractions. */
  region({ left, top, right, bottom }: Box): SVGElement {
    const { width, height } = this.size;
    return this.outline({ left: left * width, top: top * height, right: right * width, bottom: bottom * height }, 'region');
  }

  trail(stroke: Stroke): SVGElement {
    const points = stroke.map((point) => toPixels(point, this.size)).map(({ x, y }) => `${x},${y}`);
    return svg('polyline', { class: 'trail', points: [points[0], ...points].join(' ') });
  }

  #resize({ width, height }: Size): void {
    this.size = { width, height };
    this.#overlay.setAttribute('viewBox', `0 0 ${width} ${height}`);
    document.documentElement.style.setProperty('--live-ratio', String(width / height));
  }

  /** Each picture is asked for, so a page that is slow or hidden misses frames and nothing piles up. */
  async #follow(device: string, signal: AbortSignal): Promise<void> {
    let [seen, had] = ['', ''];
    let painted: Promise<unknown> = Promise.resolve();
    while (!signal.aborted) {
      try {
        if (document.hidden) await new Promise(requestAnimationFrame);
        const wanted = String(Math.ceil(this.element.clientWidth * devicePixelRatio));
        // A picture that is shown at another size is fetched again.
        const response = await ask(urlOf('frame', { device, seen: wanted === had ? seen : '', width: wanted }), { signal });
        had = wanted;
        if (response.status === 204) continue;
        const [id = '', width, height] = response.headers.get('x-frame')?.split(' ') ?? [];
        seen = id;
        const [jpeg] = await Promise.all([response.blob(), painted]);
        painted = this.#paint(jpeg, { width: Number(width), height: Number(height) }, signal).catch(() => {});
      } catch (error) {
        await painted;
        if (signal.aborted) return;
        seen = '';
        this.say(wordsOf(error));
        await pause(RETRY_MS);
      }
    }
  }

  async #paint(jpeg: Blob, size: Size, signal: AbortSignal): Promise<void> {
    const bitmap = await createImageBitmap(jpeg);
    if (signal.aborted) return bitmap.close();
    const canvas = this.#canvas;
    if (!this.isLive || size.width !== this.#liveSize.width || size.height !== this.#liveSize.height) {
      this.#liveSize = size;
      if (this.#still.hidden) this.#resize(size);
      this.say('');
    }
    if (canvas.width !== bitmap.width || canvas.height !== bitmap.height)
      Object.assign(canvas, { width: bitmap.width, height: bitmap.height });
    canvas.getContext('bitmaprenderer')?.transferFromImageBitmap(bitmap);
    canvas.dataset.frames = String(++this.#frames);
    this.onFrame();
  }
}
