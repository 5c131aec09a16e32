import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import sharp from 'sharp';
import { turned } from '../../../src/drivers/android/display.ts';
import { sh } from '../../../src/drivers/android/quote.ts';
import { fails } from './shims.ts';

export const DISPLAY_IDS = ['4619827259835644672', '4619827551948147201'];

export const logicalSize = (state) => turned(state.override ?? state.physical, state.rotation);

/** `screencap` and `screenrecord`. With no glass the screen is a pattern in which no row is like its neighbours. */
export function screenTools({ state, glass, root }) {
  let count = 0;
  let last;

  async function pixels(asPng) {
    const size = turned(state.physical, state.rotation);
    if (!glass) {
      const data = Buffer.alloc(size.width * size.height * 4);
      for (let y = 0; y < size.height; y++) data.fill(1 + (y % 251), y * size.width * 4, (y + 1) * size.width * 4);
      return { data, ...size };
    }
    // Chromium takes longer over a PNG than a phone over its raw pixels, which would spoil a timed profile.
    const lossless = asPng || !state.profile.rawMs;
    const shot = await (lossless ? glass.screenshot() : glass.screenshot('jpeg', 100));
    if (!last?.shot.equals(shot)) last = { shot, decoded: sharp(shot).ensureAlpha().raw().toBuffer({ resolveWithObject: true }) };
    const { data, info } = await last.decoded;
    return { data, width: info.width, height: info.height, png: asPng ? shot : undefined };
  }

  async function screencap(args) {
    const asPng = args.includes('-p');
    const ready = sleep(asPng ? state.profile.pngMs : state.profile.rawMs);
    if (state.secure && state.sdk < 31) return fails('Capturing failed.');
    const display = args.includes('-d') ? args[args.indexOf('-d') + 1] : DISPLAY_IDS[1];
    let { data, width, height, png } = await pixels(asPng);
    const dark = state.asleep || (state.activeDisplay !== undefined && display !== DISPLAY_IDS[state.activeDisplay]);
    // The status bar is another window, which a protected one does not hide.
    if (dark || state.secure) [data, png] = [Buffer.from(data).fill(0, dark ? 0 : Math.floor(height * 0.05) * width * 4)];
    const header = Uint32Array.from([width, height, state.pixelFormat, ...(state.sdk >= 28 ? [1] : [])]);
    const file = join(root, `frame-${count++}`);
    if (asPng)
      writeFileSync(
        file,
        png ??
          (await sharp(data, { raw: { width, height, channels: 4 } })
            .removeAlpha()
            .png()
            .toBuffer()),
      );
    else {
      writeFileSync(file, header);
      writeFileSync(file, data, { flag: 'a' });
    }
    await ready;
    return { script: sh`exec cat ${file}`, onSocket: (socket) => socket.on('close', () => rmSync(file, { force: true })) };
  }

  function screenrecord(args) {
    if (args.includes('--help'))
      return fails(`--time-limit TIME\n    Default is 180.${state.sdk >= 34 ? ' Set to 0 to remove the time limit.' : ''}`, 0);
    if (!state.video) return fails('ERROR: unable to configure video/avc codec');
    // Like the real one, it writes a playable file only when it ends in good order.
    const finish = sh`cp ${state.video} ${args.at(-1)}; exit 0`;
    const ticks = (state.videoSeconds?.shift() ?? 600) * 20;
    const wait = `for ((i = 0; i < ${ticks}; i++)); do sleep 0.05; done`;
    return { script: `${sh`trap ${finish} INT HUP; : >${args.at(-1)}`}; ${wait}; ${finish}` };
  }

  return { screencap, screenrecord };
}
