import { createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import sharp from 'sharp';

const PAINT_QUALITY = 70;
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

  /** The glass as last painted. Screenshots at this rate would take a whole core. */
  let painted;
  let shaped = {};
  const onPaint = ({ data, sessionId }) => {
    painted = Buffer.from(data, 'base64');
    phone.cdp.send('Page.screencastFrameAck', { sessionId }).catch(() => {});
  };

  async function shape(jpeg, { mjpegScalingFactor: percent, mjpegServerScreenshotQuality: quality, mjpegFixOrientation }) {
    const { width, height } = await sharp(jpeg).metadata();
    const sideways = width > height && (!mjpegFixOrientation || state.neverUpright);
    if (percent === 100 && !sideways && quality >= PAINT_QUALITY) return jpeg;
    const turned = sideways ? sharp(jpeg).rotate(90) : sharp(jpeg);
    // The renderer that turns frames upright takes the factor both as its size and as its scale.
    const factor = (percent / 100) ** (mjpegFixOrientation && !state.scalesOnce ? 2 : 1);
    return turned
      .resize(Math.round((sideways ? height : width) * factor))
      .jpeg({ quality })
      .toBuffer();
  }

  function takeFrame() {
    const how = JSON.stringify(settings);
    if (shaped.painted !== painted || shaped.how !== how) shaped = { painted, how, jpeg: shape(painted, settings) };
    return shaped.jpeg;
  }

  async function run() {
    running = true;
    painted = undefined;
    phone.cdp.on('Page.screencastFrame', onPaint);
    // Starting afresh brings a first frame even when nothing moves.
    await phone.cdp.send('Page.stopScreencast').catch(() => {});
    await phone.cdp.send('Page.startScreencast', { format: 'jpeg', quality: PAINT_QUALITY }).catch(() => {});
    while (clients.size > 0) {
      const tick = sleep(1000 / settings.mjpegServerFramerate);
      const due = sleep(lagMs);
      const jpeg = state.video === 'on' && painted && (await takeFrame());
      if (jpeg) due.then(() => state.video === 'on' && [...clients].map((client) => client.write(mjpegPart(jpeg))));
      await tick;
    }
    phone.cdp.off('Page.screencastFrame', onPaint);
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
