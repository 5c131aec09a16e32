import type { Driver, DriverContext, Frame } from '../../core/driver.ts';
import type { Size } from '../../core/geometry.ts';
import { decodePicture } from '../../core/picture.ts';
import type { Progress } from '../../core/progress.ts';
import { desktopBrowser } from './browser.ts';
import { type Dialect, FOCUS_A_FIELD } from './dialect.ts';
import { endpointOf } from './endpoint.ts';
import type { AppiumTarget } from './options.ts';
import { openSession } from './session.ts';
import { uiautomator2 } from './uiautomator2.ts';
import { xcuitest } from './xcuitest.ts';

const DEFAULT_START_SECONDS = 300;
/** Appium's own 60 s would end a session during a long `sleep`, or while a person thinks in the studio. */
const IDLE_SECONDS = 300;

function dialectOf({ platformName }: Record<string, unknown>): Dialect {
  if (/^android$/i.test(String(platformName))) return uiautomator2;
  return /^(?:ios|ipados)$/i.test(String(platformName)) ? xcuitest : desktopBrowser;
}

export async function connect(progress: Progress, target: AppiumTarget, context: DriverContext): Promise<Driver> {
  const endpoint = endpointOf(target, context);
  if (Object.keys(endpoint.capabilities).some((name) => name.startsWith('appium:')))
    endpoint.capabilities['appium:newCommandTimeout'] ??= IDLE_SECONDS;
  const session = await openSession(progress, endpoint, (target.options.startTimeout ?? DEFAULT_START_SECONDS) * 1000, context);
  let size: Size | undefined;

  async function capture(progress: Progress): Promise<Frame> {
    const at = progress.now();
    const encoded = await session.call(progress, 'The screenshot', (browser) => browser.takeScreenshot());
    const picture = await progress.race(decodePicture(Buffer.from(String(encoded), 'base64')));
    size = { width: picture.width, height: picture.height };
    return { ...picture, at };
  }

  async function clearText(progress: Progress): Promise<void> {
    const clear = async (browser: WebdriverIO.Browser) =>
      browser.elementClear(String(Object.values(await browser.getActiveElement())[0]));
    await session.call(progress, 'Clearing the field', clear, { secret: true, hint: FOCUS_A_FIELD });
  }

  try {
    // Some clouds answer with their host's platform, so a phone that was asked for is believed.
    const asked = dialectOf(endpoint.capabilities);
    const dialect = asked === desktopBrowser ? dialectOf(session.capabilities) : asked;
    const controls = await dialect(progress, {
      session,
      target,
      context,
      frameSize: async (progress) => size ?? capture(progress),
      forgetSize() {
        size = undefined;
      },
    });
    return {
      capture,
      clearText,
      uiDump: (progress) => session.call(progress, 'The page source', (browser) => browser.getPageSource()),
      close: session.close,
      ...controls,
    };
  } catch (error) {
    await session.close(progress);
    throw error;
  }
}
