import { createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import sharp from 'sharp';

const GREETING =
  'HTTP/1.0 200 OK\r\nServer: WDA MJPEG Server\r\nConnection: close\r\nContent-Type: multipart/x-mixed-replace; boundary=--BoundaryString\r\n\r\n';

const mjpegPart = (jpeg) =>
  Buffer.concat([
    Buffer.from(`--BoundaryString\r\nContent-type: image/jpeg\r\nContent-Length: ${jpeg.length}\r\n\r\n`),
    jpeg,
    Buffer.from('\r\n\r\n'),
  ]);
export const mjpegStream = (jpegs) => Buffer.concat([Buffer.from(GREETING), ...jpegs.map(mjpegPart)]);

/**
 * WebDriverAgent's MJPEG port: silent until the client writes, then a frame at each tick, moving or not, `lagMs` after it was taken.
 * `state.video` is 'on', 'stalled', or 'off' (a forward with nothing behind it).
 */
export function videoServer(phone, settings, state, lagMs) {
  const clients = new Set();
  let running = false;

  async function takeFrame() {
    const { mjpegScalingFactor: percent, mjpegServerScreenshotQuality: quality, mjpegFixOrientation } = settings;
    const jpeg = await phone.screenshot('jpeg', quality);
    const sideways = phone.size.width > phone.size.height && (!mjpegFixOrientation || state.neverUpright);
    if (percent === 100 && !sideways) return jpeg;
    const { width, height } = await sharp(jpeg).metadata();
    const turned = sideways ? sharp(jpeg).rotate(90) : sharp(jpeg);
    return turned
      .resize(Math.round(((sideways ? height : width) * percent) / 100))
      .jpeg({ quality })
      .toBuffer();
  }

  async function run() {
    running = true;
    while (clients.size > 0) {
      const tick = sleep(1000 / settings.mjpegServerFramerate);
      const due = sleep(lagMs);
      const jpeg = state.video === 'on' && (await takeFrame().catch(() => undefined));
      if (jpeg) due.then(() => state.video === 'on' && [...clients].map((client) => client.write(mjpegPart(jpeg))));
      await tick;
    }
    running = false;
  }

  const server = createServer((socket) => {
    socket.on('error', () => {}).on('close', () => clients.delete(socket));
    if (state.video === 'off') return socket.destroy();
    socket.once('data', () => {
      socket.write(GREETING);
      clients.add(socket);
      if (!running) run();
    });
  });
  return { server, clients, hangUp: () => [...clients].map((client) => client.destroy()) };
}
