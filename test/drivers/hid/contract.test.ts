import { describe } from 'vitest';
import definition from '../../../src/drivers/hid/index.ts';
import { lacksRig, openIphone } from '../../rigs/hid/iphone.ts';
import { PROBE } from '../../rigs/phone.ts';
import { driverContract } from '../contract.ts';

async function open(absolute) {
  const phone = await openIphone({ url: PROBE, ios: { absolute } });
  const driver = await phone.connect(absolute ? {} : { pointer: 'relative' });
  return { definition, driver, report: () => phone.page.evaluate('report()'), close: phone.close };
}

describe.skipIf(lacksRig())('hid', () => {
  driverContract('the absolute pointer', () => open(true));
  // Nothing can correct the end of a drawn path, which gathers the pointer's drift.
  driverContract('the relative pointer', () => open(false), { tolerance: 0.02 });
});
