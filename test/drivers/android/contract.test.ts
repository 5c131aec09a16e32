import { describe } from 'vitest';
import definition from '../../../src/drivers/android/index.ts';
import { NO_ADB, openAndroid } from '../../rigs/android/index.ts';
import { driverContext } from '../../rigs/context.ts';
import { PROBE } from '../../rigs/phone.ts';
import { driverContract } from '../contract.ts';
import { progress, targetOf } from './connected.ts';

const opener = (orientation) => async () => {
  const rig = await openAndroid({ url: PROBE });
  const driver = await definition.connect(progress, targetOf(rig.serial), driverContext({ env: rig.env }));
  if (orientation) await driver.rotate(progress, orientation);
  return { definition, driver, report: () => rig.glass.page.evaluate('report()'), close: rig.close };
};

describe.skipIf(NO_ADB)('through the real adb server', () => {
  driverContract('android at 1080x2400', opener());
  driverContract('android after a rotation', opener('landscape'));
});
