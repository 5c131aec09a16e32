import type { Failure } from '../../core/events.ts';
import { plain, quoted } from '../../core/text.ts';
import { screenName, textLikeness } from '../reading.ts';
import type { Finding, Rule } from '../scene.ts';

const CRASH_NOTICE = /keeps stopping|has stopped|isn.?t responding|quit unexpectedly|has crashed|aw,? snap/i;
const SAME_SCREEN = 0.8;

const crash = (explanation: string): Finding => ({
  cause: 'app_crashed',
  suspect: 'app',
  explanation,
  suggestion: 'Look for the crash in the device log. No edit to the scenario will mend it.',
});

/** What the error says by itself, with no screen to look at. */
export function byErrorAlone({ code, message }: Failure): Finding | undefined {
  if (code === 'app_crashed') return crash(`The app crashed: ${message.split(/\. |\n/)[0]}.`);
  if (code !== 'device_lost' && code !== 'timeout') return undefined;
  return {
    cause: 'device_lost',
    suspect: 'device',
    explanation: `The device ${code === 'timeout' ? 'stopped answering' : 'was lost'}, so this run says nothing of the app.`,
    suggestion: 'Check its connection with "mirroir doctor", and run again.',
  };
}

export function unknown({ code, message, hint }: Failure): Finding {
  const ofDevice = code === 'device_error';
  return {
    cause: 'unknown',
    suspect: ofDevice ? 'device' : undefined,
    explanation: message.split('\n')[0] ?? message,
    suggestion: hint ?? (ofDevice ? 'Run "mirroir doctor".' : 'Compare the step with the screenshot of the failure.'),
  };
}

/** A crash that no log reported: the system says so, or the phone is back where the app was opened from. */
export const crashed: Rule = async (scene) => {
  const { lines, launch, inputs } = scene;
  const notice = lines.find(({ text }) => CRASH_NOTICE.test(text));
  if (notice) return { ...crash(`The system says ${quoted(notice.text)}.`), boxes: [notice.box] };
  if (!launch || launch.inFront || !lines.some(({ text }) => plain(text) === plain(launch.app))) return undefined;
  if (textLikeness(lines, await scene.read(launch.from)) < SAME_SCREEN) return undefined;
  // An app that never opened looks the same, unless it was seen in between.
  const last = inputs.at(-1);
  const seen = last?.before === launch.from ? scene.samples : [last?.before];
  for (const frame of seen) {
    if (frame && !frame.rows && textLikeness(lines, await scene.read(frame)) < SAME_SCREEN)
      return crash(`${quoted(launch.app)} closed by itself after ${last?.step}: the home screen is back.`);
  }
  return undefined;
};

export const blank: Rule = ({ error, inputs }) => {
  if (error.code !== 'blank_screen') return undefined;
  const last = inputs.at(-1);
  return {
    cause: 'blank_screen',
    suspect: last ? 'app' : 'device',
    explanation: last ? `The screen went blank after ${last.step}.` : 'The screen was blank before any input.',
    suggestion: last
      ? 'See the device log: the app failed to draw, or forbids screenshots here.'
      : 'Wake and unlock the device, or check that the page loads.',
  };
};

export const otherApp: Rule = (scene) => {
  const { step, frontApp } = scene;
  if (step.type !== 'assert_app') return undefined;
  return {
    cause: 'wrong_screen',
    suspect: 'app',
    explanation: `${frontApp ? quoted(frontApp.name || frontApp.id) : 'No app'} is in front, showing ${screenName(scene)}.`,
    suggestion: 'Check that the steps before it open the app, and that it is named as the device names it.',
  };
};
