import { afterAll, beforeAll, onTestFinished } from 'vitest';
import { Progress } from '../../../src/core/progress.ts';
import android from '../../../src/drivers/android/index.ts';
import { openAndroid, startAdbServer } from '../../rigs/android/index.ts';
import { driverContext } from '../../rigs/context.ts';

export const progress = new Progress();
export const SMALL = { width: 270, height: 600 };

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
