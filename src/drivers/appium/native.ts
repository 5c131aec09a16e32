import type { Capabilities } from '../../core/driver.ts';
import { messageOf } from '../../core/errors.ts';
import { writeWhole } from '../../core/files.ts';
import type { Progress } from '../../core/progress.ts';
import type { Session } from './session.ts';

/** The longest that Appium records. */
const VIDEO_SECONDS = 1800;

/** Makes a phone's session show and touch the whole screen, without waiting for the app to idle. */
export async function prepareNative(progress: Progress, session: Session, settings: object): Promise<void> {
  const { browserName, autoWebview } = session.capabilities;
  if (browserName || autoWebview)
    await session.call(progress, 'Switching to the native context', (browser) => browser.switchAppiumContext('NATIVE_APP'));
  // Some clouds refuse settings, which only makes input slower.
  await session
    .call(progress, 'Settings', (browser) => browser.updateSettings(settings))
    .catch((error: unknown) => progress.log(messageOf(error)));
}

export const videoRecorder =
  (session: Session, options: object): Capabilities['recordVideo'] =>
  async (progress, file) => {
    const wanted = { timeLimit: VIDEO_SECONDS, forceRestart: true, ...options };
    await session.call(progress, 'Recording', (browser) => browser.startRecordingScreen(wanted));
    return async (progress) => {
      const video = await session.call(progress, 'Recording', (browser) => browser.stopRecordingScreen(), { extraMs: 120_000 });
      await writeWhole(file, Buffer.from(video, 'base64'));
    };
  };

/** The server installs from its own disk or a URL; nothing is uploaded. */
export const INSTALLING = { extraMs: 240_000, hint: "Give a URL, a cloud's app id, or a path on the Appium server's computer." };
