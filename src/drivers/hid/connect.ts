import type { Driver, DriverContext } from '../../core/driver.ts';
import type { Gesture } from '../../core/gestures.ts';
import type { KeyPress } from '../../core/keys.ts';
import type { Progress } from '../../core/progress.ts';
import { type IphoneControls, iphoneScreens } from '../shared/iphone-screens.ts';
import { frameSourceOf } from './frame-source.ts';
import { keyCommand, typingCommands } from './keyboard.ts';
import { BoardListener } from './listener.ts';
import { Mirror } from './mirror.ts';
import type { HidTarget } from './options.ts';
import { Phone } from './phone.ts';

/** Time for a person to pick the receiver on the phone. */
const PICTURE_SECONDS = 90;
/** Longer texts have set off the watchdog of other firmware. */
const TYPED_AT_ONCE = 16;

const BACK: Gesture = { kind: 'swipe', from: { x: 0.005, y: 0.45 }, to: { x: 0.7, y: 0.45 }, ms: 250 };
/** The swipe that goes Home opens the App Switcher if it rests before it lifts. */
const RESTING_SWIPE_UP: Gesture = {
  kind: 'draw',
  points: [
    { x: 0.5, y: 0.995 },
    { x: 0.5, y: 0.6 },
    { x: 0.5, y: 0.6 },
    { x: 0.5, y: 0.6 },
  ],
  ms: 900,
};

const command = (key: string): KeyPress => ({ key, modifiers: ['command'] });

function controlsOf(phone: Phone, { settings }: DriverContext): IphoneControls {
  const pauseMs = (settings.keystrokeDelayUs ?? 0) / 1000;
  const key = async (progress: Progress, press: KeyPress) => phone.send(progress, [keyCommand(press)]);
  return {
    key,
    type: async (progress, text) => phone.send(progress, typingCommands(text, pauseMs ? 1 : TYPED_AT_ONCE), pauseMs),
    touch: (progress, gesture) => phone.touch(progress, gesture),
    home: (progress) => key(progress, command('h')),
    openSpotlight: (progress) => key(progress, command('space')),
    appSwitcher: (progress) => phone.touch(progress, RESTING_SWIPE_UP),
  };
}

export async function connect(progress: Progress, target: HidTarget, context: DriverContext): Promise<Driver> {
  const source = await frameSourceOf(progress, target, context);
  const listener = await BoardListener.open(progress, target, context);
  const mirror = new Mirror(progress, source, context);
  const phone = new Phone(listener, mirror, target, context);
  const close = async () => void (await Promise.all([listener.close(), mirror.close()]));
  try {
    await listener.board(progress);
    if (!target.options.frames) context.notify(source.instruction);
    await phone.awaitPicture(progress, (target.options.waitSeconds ?? PICTURE_SECONDS) * 1000);
  } catch (error) {
    await close();
    throw error;
  }

  const controls = controlsOf(phone, context);
  const { openSpotlight, ...inputs } = controls;
  // No `setNetwork`: the picture comes over the phone's Wi-Fi.
  const { launch, openUrl, resetApp } = iphoneScreens(controls);
  return {
    platform: 'ios',
    ...inputs,
    launch,
    openUrl,
    resetApp,
    close,
    capture: (progress, options) => phone.capture(progress, options?.fresh),
    nextFrame: () => mirror.nextFrame(),
    spotlight: openSpotlight,
    back: (progress) => phone.touch(progress, BACK),
    clearText: (progress) => phone.send(progress, [command('a'), { key: 'backspace', modifiers: [] }].map(keyCommand)),
    async calibrate(progress) {
      const { calibration, file } = await phone.calibrate(progress);
      const found =
        calibration.pointer === 'absolute'
          ? 'The phone takes absolute positions'
          : `The pointer is relative, at ${calibration.gain.toFixed(2)} pixels for each unit`;
      return `${found}. Saved in ${file}`;
    },
  };
}
