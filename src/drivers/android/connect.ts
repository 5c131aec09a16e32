import type { Driver, DriverContext, Target } from '../../core/driver.ts';
import { messageOf } from '../../core/errors.ts';
import type { Progress } from '../../core/progress.ts';
import { Apps } from './apps.ts';
import { Camera } from './camera.ts';
import { inputPixel, readDisplay, reframe } from './display.ts';
import { installApp, pullFile, pushFile, uiDump } from './files.ts';
import { clearText, keyevent, pressKey } from './keys.ts';
import type { Link } from './link.ts';
import { accessProblem, problemOf, reach, unusable } from './listing.ts';
import { markLog, readLog } from './logcat.ts';
import { observe } from './observe.ts';
import type { Options } from './options.ts';
import { inject, meet } from './phone.ts';
import { rotate, setNetwork } from './switches.ts';
import { touch } from './touch.ts';
import { typeText } from './typing.ts';
import { Undo } from './undo.ts';
import { recordVideo } from './video.ts';
import { readKeyboardTop } from './windows.ts';

const SHELL_MS = 120_000;

async function drive(first: Progress, link: Link, options: Options, context: DriverContext): Promise<Driver> {
  const [phone, display, connected] = await Promise.all([meet(first, link), readDisplay(first, link), markLog(first, link)]);
  let logStart = connected;
  const { clickHoldUs = 0, keystrokeDelayUs = 0 } = context.settings;
  const camera = new Camera(phone, display, options.capture, (message) => context.notify(message));
  const undo = new Undo(link);
  const apps = new Apps(phone, (progress, gesture) => driver.touch(progress, gesture));
  const button = (name: string) => (progress: Progress) => inject(progress, phone, keyevent(name));

  const driver: Driver = {
    platform: 'android',
    capture: (progress, wanted) => camera.capture(progress, wanted),
    touch(progress, gesture) {
      const { frame, logical } = camera.shape;
      return touch(progress, phone, gesture, (point) => inputPixel(point, frame, logical), clickHoldUs / 1000);
    },
    key: (progress, press) => pressKey(progress, phone, press),
    type: (progress, text) => typeText(progress, phone, undo, text, keystrokeDelayUs / 1000),
    async close(progress) {
      // Whatever is not restored here, the phone restores as the link closes.
      await undo.restore(progress).catch((error) => progress.log(messageOf(error)));
      link.close();
    },
    async reset(progress) {
      await undo.restore(progress);
      logStart = await markLog(progress, link);
    },

    home: button('HOME'),
    back: button('BACK'),
    appSwitcher: button('APP_SWITCH'),
    async hideKeyboard(progress) {
      // Without a keyboard, Back would leave the screen.
      if ((await readKeyboardTop(progress, link)) !== undefined) await inject(progress, phone, keyevent('BACK'));
    },
    clearText: (progress, hands) => clearText(progress, phone, hands),

    launch: (progress, app, hands) => apps.launch(progress, app, hands),
    resetApp: (progress, app, hands) => apps.stop(progress, app, hands),
    clearState: (progress, app) => apps.clear(progress, app),
    installApp: (progress, file) => installApp(progress, phone, file).finally(() => apps.forget()),
    uninstallApp: (progress, app) => apps.uninstall(progress, app),
    grantPermission: (progress, app, permission) => apps.grant(progress, app, permission),
    openUrl: (progress, url) => apps.openUrl(progress, url),
    currentApp: (progress) => apps.current(progress),
    resolveApp: (progress, app) => apps.resolve(progress, app),
    listApps: (progress) => apps.list(progress),

    setNetwork: (progress, mode) => setNetwork(progress, phone, undo, mode),
    async rotate(progress, orientation) {
      await rotate(progress, phone, undo, camera.display, orientation);
      await camera.remeasure(progress);
    },

    recordVideo: (progress, file) => recordVideo(progress, phone, file, context),
    async deviceLog(progress) {
      const ids = (await apps.list(progress)).map(({ id }) => id);
      return readLog(progress, link, logStart, ids);
    },
    observe: (progress, onInput, onEnd) => observe(progress, link, camera, onInput, onEnd),
    async keyboardTop(progress) {
      const top = await readKeyboardTop(progress, link);
      const { frame, logical } = camera.shape;
      return top === undefined ? undefined : reframe({ x: 0, y: top / logical.height }, logical, frame, logical).y;
    },
    uiDump: (progress) => uiDump(progress, phone),
    pushFile: (progress, local, remote) => pushFile(progress, phone, local, remote),
    pullFile: (progress, remote, local) => pullFile(progress, phone, remote, local),
    async shell(progress, command) {
      const result = await link.runAlone(progress, command, SHELL_MS).finally(() => apps.forget());
      return { ...result, stdout: result.stdout.toString() };
    },
  };
  return driver;
}

export async function connect(progress: Progress, target: Target<Options>, context: DriverContext): Promise<Driver> {
  const { server, link, state } = await reach(progress, target, context);
  try {
    const problem = await problemOf(progress, server, link, state);
    if (problem) throw unusable(link.serial, problem);
    return await drive(progress, link, target.options, context);
  } catch (error) {
    link.close();
    throw error;
  }
}

export async function identify(progress: Progress, target: Target<Options>, context: DriverContext): Promise<string> {
  const { server, link, state } = await reach(progress, target, context);
  try {
    const problem = await accessProblem(progress, server, link.serial, state);
    if (problem) throw unusable(link.serial, problem);
    const { emulator, serialNumber } = await meet(progress, link);
    // Emulators of one version share a serial number.
    return `android:${emulator || !serialNumber ? `${server.name}/${link.serial}` : serialNumber}`;
  } finally {
    link.close();
  }
}
