import { onTestFinished } from 'vitest';
import { Progress } from '../../../src/core/progress.ts';
import definition from '../../../src/drivers/ios/index.ts';
import { driverContext, scratch } from '../context.ts';

export const iosTarget = (address, options = {}) => ({ name: 'ios', driver: 'ios', address, options });

/** With no tools on the PATH unless `env` gives some, so that no test finds a real device. */
export const iosContext = (env = {}, settings = {}) => driverContext({ env: { PATH: scratch(), ...env }, settings });

/** The real driver, closed when the test ends. */
export async function connectIos(address, options = {}, context = iosContext()) {
  const driver = await definition.connect(new Progress(), iosTarget(address, options), context);
  onTestFinished(() => driver.close(new Progress()));
  return driver;
}
