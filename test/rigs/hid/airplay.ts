import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { findProgram } from '../../../src/core/programs.ts';
import { scratch } from '../context.ts';

/** What an iPhone sends to a receiver that asks for 1080p. */
export const MIRROR_SIZE = { width: 500, height: 1080 };
const FRAME_MS = 33;
const POINTER_RADIUS = 12.5;

export const lacksGstreamer = () => !process.env.CI && !findProgram(['gst-launch-1.0'], process.env);

/** A translucent grey disc with a dark rim, as AssistiveTouch draws it. */
export function withPointer(pixels, at, { width, height } = MIRROR_SIZE) {
  const drawn = Buffer.from(pixels);
  const [cx, cy] = [at.x * width, at.y * height];
  for (let y = Math.max(0, Math.floor(cy - 14)); y < Math.min(height, cy + 14); y++) {
    for (let x = Math.max(0, Math.floor(cx - 14)); x < Math.min(width, cx + 14); x++) {
      const inside = POINTER_RADIUS - Math.hypot(x + 0.5 - cx, y + 0.5 - cy);
      const cover = 0.55 * Math.min(1, Math.max(0, inside + 0.5));
      const grey = inside < 2 ? 70 : 150;
      for (let i = (y * width + x) * 3, end = i + 3; i < end; i++) drawn[i] += (grey - drawn[i]) * cover;
    }
  }
  return drawn;
}

/**
 * Screen Mirroring, from the decoder on. `bin` holds a `uxplay` that runs the sink it is given in a real GStreamer
 * pipeline, fed by `show`. Like AirPlay, it sends a frame only when the picture changes.
 */
export async function startAirplay({ version = '1.62', lagMs = 40 } = {}) {
  const bin = scratch();
  const { width, height } = MIRROR_SIZE;
  const receivers = new Set();
  let [paint, changed] = [undefined, false];
  const server = createServer((socket) => {
    receivers.add(socket.setNoDelay(true));
    socket.on('error', () => {}).on('close', () => receivers.delete(socket));
    changed = true;
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const timer = setInterval(() => {
    if (!changed || !paint || !airplay.mirroring || [...receivers].some((socket) => socket.writableNeedDrain)) return;
    changed = false;
    const pixels = paint();
    setTimeout(() => {
      for (const socket of receivers) socket.write(pixels);
    }, lagMs);
  }, FRAME_MS);

  const source = `tcpclientsrc host=127.0.0.1 port=${server.address().port} blocksize=1048576 ! rawvideoparse format=rgb width=${width} height=${height} ! videoconvert ! video/x-raw,format=I420`;
  const script = `#!/bin/sh
[ "$1" = -v ] && exec echo 'UxPlay version ${version}; for help, use option "-h"'
echo $$ > '${bin}/pid'
printf '%s\\n' "$@" > '${bin}/args'
while [ "$1" != -vs ]; do shift; done
: > '${bin}/log'
tail -s 0.1 -f --pid=$$ '${bin}/log' 3>&- &
exec gst-launch-1.0 -q ${source} ! $2 name=video_sink sync=false
`;
  writeFileSync(join(bin, 'uxplay'), script, { mode: 0o755 });
  const read = (name) => readFileSync(join(bin, name), 'utf8').trim();
  const airplay = {
    bin,
    /** The head of a pipeline that gives the phone's picture. */
    source,
    /** Whether the phone is sending. */
    mirroring: true,
    show(painter) {
      [paint, changed] = [painter, true];
    },
    args: () => read('args').split('\n'),
    pid: () => Number(read('pid')),
    log: (line) => writeFileSync(join(bin, 'log'), `${line}\n`, { flag: 'a' }),
    close() {
      clearInterval(timer);
      for (const socket of receivers) socket.destroy();
      server.close();
    },
  };
  return airplay;
}
