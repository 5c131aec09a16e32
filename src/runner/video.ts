import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdir, rename, rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import type { Frame } from '../core/driver.ts';
import { MirroirError } from '../core/errors.ts';
import { NO_HINTS } from '../core/hints.ts';
import { editPicture } from '../core/picture.ts';
import { findProgram } from '../core/programs.ts';
import type { Progress } from '../core/progress.ts';
import { Session } from '../device/session.ts';
import { withoutSecrets } from '../device/snapshot.ts';

const FPS = 10;
const LONGEST_SIDE = 1280;

/** Stops a recording and finishes its file. */
export type StopVideo = (progress: Progress) => Promise<void>;

export function findFfmpeg(env: NodeJS.ProcessEnv): string {
  const ffmpeg = findProgram(['ffmpeg'], env);
  if (ffmpeg) return ffmpeg;
  throw new MirroirError('setup', 'Recording a video needs ffmpeg', {
    hint: 'Install it: apt-get install ffmpeg, or brew install ffmpeg.',
  });
}

/**
 * Records an MP4 of the screen. The device's own recorder cannot black out a secret,
 * so where there are any, or it has none, the frames are captured here and given to ffmpeg.
 */
export async function startVideo(progress: Progress, session: Session, file: string, env: NodeJS.ProcessEnv): Promise<StopVideo> {
  await mkdir(dirname(file), { recursive: true });
  const { name, driver, reader, secrets } = session;
  if (driver.recordVideo && !secrets.size) return driver.recordVideo(progress, file);

  // A session of its own keeps the video's looks and reads out of the scenario's.
  const camera = new Session(name, driver, reader.fork(), secrets);
  const background = progress.detached();
  const first = await camera.screen.look(progress);
  const shrink = Math.min(1, LONGEST_SIDE / Math.max(first.width, first.height));
  const [width, height] = [first.width, first.height].map((side) => 2 * Math.round((side * shrink) / 2));
  const partial = `${file}.part`;
  const input = ['-f', 'rawvideo', '-pix_fmt', 'rgb24', '-s', `${width}x${height}`, '-r', String(FPS), '-i', '-'];
  const output = ['-preset', 'ultrafast', '-pix_fmt', 'yuv420p', '-movflags', '+faststart', '-f', 'mp4', `file:${partial}`];
  // Detached, so that Ctrl-C reaches mirroir alone and the file still gets its end.
  const ffmpeg = spawn(findFfmpeg(env), ['-y', '-loglevel', 'error', ...input, ...output], {
    stdio: ['pipe', 'ignore', 'pipe'],
    detached: true,
  });
  let complaint = '';
  ffmpeg.stderr.on('data', (text) => {
    complaint = (complaint + text).slice(-500);
  });
  ffmpeg.stdin.on('error', () => {});
  const closed = once(ffmpeg, 'close');
  closed.catch(() => {});

  const encode = async (frame: Frame) => {
    const picture = await editPicture(await withoutSecrets({ session: camera, progress: background, hints: NO_HINTS }, frame));
    return picture.resize(width, height, { fit: 'contain' }).raw().toBuffer();
  };
  // OCR cannot be trusted to find a secret that is half typed or in motion, so those frames are left out.
  const isSafe = () => !secrets.size || (camera.screen.stillFor(camera.screen.restless()) > 0 && !session.typing);

  let recording = true;
  async function record(): Promise<void> {
    const began = background.now();
    let shown = { frame: first, pixels: await encode(first) };
    for (let written = 0, last = false; !last; await background.sleep(last ? 0 : 1000 / FPS)) {
      last = !recording;
      const frame = await camera.screen.look(background).catch(() => shown.frame);
      const due = ((background.now() - began) * FPS) / 1000;
      const held = shown.pixels;
      if (frame.data !== shown.frame.data && isSafe()) shown = { frame, pixels: await encode(frame) };
      for (; written < due; written++)
        await new Promise((done) => ffmpeg.stdin.write(written + 1 < due ? held : shown.pixels, done));
    }
  }
  const recorded = record().finally(() => ffmpeg.stdin.end());
  recorded.catch(() => {});

  return async (stopping) => {
    recording = false;
    try {
      const [, [exitCode]] = await stopping.race(Promise.all([recorded, closed]));
      if (exitCode !== 0) throw new MirroirError('setup', `ffmpeg failed: ${complaint.trim()}`);
      await rename(partial, file);
    } finally {
      ffmpeg.kill('SIGKILL');
      await rm(partial, { force: true });
    }
  };
}
