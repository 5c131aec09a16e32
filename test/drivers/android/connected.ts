import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { packageFile } from '../../../src/core/package-files.ts';
import { Progress } from '../../../src/core/progress.ts';
import android from '../../../src/drivers/android/index.ts';
import { openAndroid, startAdbServer } from '../../rigs/android/index.ts';
import { driverContext } from '../../rigs/context.ts';
import { PROBE } from '../../rigs/phone.ts';

export const progress = new Progress();
/** Output of real phones, which is not part of the project. */
export const SAMPLES = packageFile('../shared/devices/android-output');
const SMALL = { width: 270, height: 600 };
export const eventually = (read) => expect.poll(read, { timeout: 90_000 });

/** A scope in which a wait or deadline of `ms` takes `length(ms)`. */
export const retimed = (length) =>
  new Progress({ clock: { now: progress.clock.now, after: (ms, callback) => progress.clock.after(length(ms), callback) } });

export const targetOf = (address, options = {}) => ({ name: 'android', driver: 'android', address, options });

/** One adb server for the suite. `plug` gives a test a small phone with no browser, and `connect` also the driver. */
export function useAdbServer() {
  const suite = {
    async plug(state = {}) {
      const rig = await openAndroid({ server: suite.server, url: null, physical: SMALL, ...state });
      onTestFinished(rig.close);
      return rig;
    },
    async connect({ options, settings, ...state } = {}) {
      const rig = await suite.plug(state);
      const context = driverContext({ env: rig.env, settings });
      const driver = await android.connect(progress, targetOf(rig.serial, options), context);
      onTestFinished(() => driver.close(progress));
      const ran = (tool) => rig.calls.filter(([name]) => name === tool).map(([, ...args]) => args.join(' '));
      return { ...rig, driver, context, ran };
    },
  };
  beforeAll(async () => {
    suite.server = await startAdbServer();
  });
  afterAll(() => suite.server?.close());
  return suite;
}

/** What the contract suite works on. */
export async function openProbe(orientation) {
  const rig = await openAndroid({ url: PROBE });
  const driver = await android.connect(progress, targetOf(rig.serial), driverContext({ env: rig.env }));
  if (orientation) await driver.rotate(progress, orientation);
  return { definition: android, driver, report: () => rig.glass.page.evaluate('report()'), close: rig.close };
}
