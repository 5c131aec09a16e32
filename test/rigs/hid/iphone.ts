import { delimiter } from 'node:path';
import sharp from 'sharp';
import { vi } from 'vitest';
import { Progress } from '../../../src/core/progress.ts';
import hid from '../../../src/drivers/hid/index.ts';
import { driverContext } from '../context.ts';
import { openPhone } from '../phone.ts';
import { lacksGstreamer, MIRROR_SIZE, startAirplay, withPointer } from './airplay.ts';
import { freePort, lacksCompiler, startBoard, TOKEN } from './board.ts';
import { iosInput } from './ios-input.ts';

export const lacksRig = () => lacksCompiler() || lacksGstreamer();

const POINTS = { width: 390, height: 844 };
export const plainScreen = (grey = 242) => Buffer.alloc(MIRROR_SIZE.width * MIRROR_SIZE.height * 3, grey);

/** Shows a page as the phone's screen, and feeds it the pointer's touches and the keys. */
async function attachPage(url, input, display) {
  const glass = await openPhone({ url, ...POINTS, scale: MIRROR_SIZE.height / POINTS.height });
  let queue = Promise.resolve();
  const inOrder = (work) => {
    queue = queue.then(work).catch(() => {});
  };
  // A slow browser skips to the newest point of a run of moves.
  let run;
  input.on('move', (at) => {
    if (!input.down) return;
    if (run && Math.hypot(at.x - run.from.x, at.y - run.from.y) < 0.06) return void Object.assign(run, { at });
    const started = { from: at, at };
    run = started;
    inOrder(() => {
      if (run === started) run = undefined;
      return glass.move(started.at);
    });
  });
  input.on('down', (at) => inOrder(() => glass.down(at)));
  input.on('up', () => {
    run = undefined;
    inOrder(() => glass.up());
  });
  input.on('key', (keys) => inOrder(() => glass.page.keyboard.press(keys.join('+'))));

  let [newest, count, shown, lastLook] = ['', 0, 0, undefined];
  async function show(jpeg) {
    const number = ++count;
    const pixels = await sharp(jpeg)
      .resize({ ...MIRROR_SIZE, fit: 'fill' })
      .raw()
      .toBuffer();
    if (number < shown) return;
    shown = number;
    display(pixels);
  }
  glass.cdp.on('Page.screencastFrame', ({ data, sessionId }) => {
    glass.cdp.send('Page.screencastFrameAck', { sessionId }).catch(() => {});
    if (data === newest) return;
    newest = data;
    show(Buffer.from(data, 'base64'));
    // A busy browser's screencast can drop the last frame of an animation, which AirPlay would not. A screenshot makes it send another.
    clearTimeout(lastLook);
    lastLook = setTimeout(() => glass.screenshot('jpeg', 1).catch(() => {}), 200);
  });
  await glass.cdp.send('Page.startScreencast', { format: 'jpeg', quality: 95 });
  await vi.waitUntil(() => shown, { timeout: 60_000 });
  return glass;
}

/**
 * An iPhone with the board plugged in and Screen Mirroring on. Its screen is the page at `url`, or else whatever
 * `display` is given. `strokes` and `keys` list what it has received.
 */
export async function openIphone({ url, board: boardOptions, ios, airplay: airplayOptions } = {}) {
  const port = await freePort();
  const airplay = await startAirplay(airplayOptions);
  const board = await startBoard(port, boardOptions);
  const input = iosInput(board, POINTS, ios);
  const [strokes, keys] = [[], []];
  let screen;
  const paint = () => (phone.pointerShown ? withPointer(screen, input.at) : screen);
  const display = (pixels) => {
    screen = pixels;
    airplay.show(paint);
  };
  const note = (at) => strokes.at(-1).push({ ...at, ms: performance.now() });
  input.on('down', (at) => strokes.push([]) && note(at));
  input.on('up', note);
  input.on('move', (at) => {
    if (input.down) note(at);
    if (phone.pointerShown) airplay.show(paint);
  });
  input.on('key', (pressed) => keys.push(pressed.join('+')));

  const env = { PATH: `${airplay.bin}${delimiter}${process.env.PATH}`, MIRROIR_HID_TOKEN: TOKEN };
  const drivers = [];
  const phone = {
    port,
    board,
    airplay,
    input,
    strokes,
    keys,
    env,
    display,
    pointerShown: true,
    context: driverContext({ env }),
    target: (options) => ({ name: 'iphone', driver: 'hid', address: String(port), options: { listen: '127.0.0.1', ...options } }),
    async connect(options, progress = new Progress()) {
      drivers.push(await hid.connect(progress, phone.target(options), phone.context));
      return drivers.at(-1);
    },
    async close() {
      for (const driver of drivers) await driver.close(new Progress());
      board.unplug();
      airplay.close();
      await glass?.close();
    },
  };
  display(plainScreen());
  const glass = url && (await attachPage(url, input, display));
  return Object.assign(phone, { page: glass?.page });
}

/** A phone that is closed when the test ends. */
export async function iphoneFor({ onTestFinished }, options) {
  const phone = await openIphone(options);
  onTestFinished(phone.close);
  return phone;
}

/** How far apart two points are, as a share of the screen's width. */
export const missOf = (a, b) => Math.hypot(a.x - b.x, ((a.y - b.y) * POINTS.height) / POINTS.width);
