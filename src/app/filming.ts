import { rm } from 'node:fs/promises';
import { MirroirError } from '../core/errors.ts';
import type { Progress } from '../core/progress.ts';
import { startVideo } from '../runner/video.ts';
import type { Turn } from './turn.ts';

const FINISH_MS = 120_000;

/** The video that is being recorded of one device. */
export class Filming {
  #finish: ((progress: Progress) => Promise<string>) | undefined;

  get running(): boolean {
    return this.#finish !== undefined;
  }

  async start(turn: Turn, name = 'recording'): Promise<void> {
    const { session, artifacts, owner } = turn.handset;
    await turn.device('start_recording');
    if (this.running) throw new MirroirError('bad_input', 'A recording is already running', { hint: 'Stop it first.' });
    const file = artifacts.pathFor(name.replace(/\.(mp4|mov)$/i, ''), 'mp4');
    const knewSecrets = session.secrets.size > 0;
    const stop = await startVideo(turn.progress.detached(), session, file, owner.workspace.env);
    this.#finish = async (progress) => {
      await stop(progress);
      if (!knewSecrets && session.secrets.size && session.driver.recordVideo) {
        await rm(file, { force: true });
        throw new MirroirError('forbidden', "A secret was typed while the device's own recorder ran, so the video was deleted", {
          hint: 'Record it again: now that the secret is known, it will be blacked out.',
        });
      }
      return artifacts.add('video', file);
    };
  }

  /** Says where the MP4 is. */
  async stop(progress: Progress): Promise<string> {
    const finish = this.#finish;
    if (!finish) throw new MirroirError('bad_input', 'No recording is running');
    this.#finish = undefined;
    return progress.within(FINISH_MS, 'Finishing the video', finish);
  }
}
