import definition from '../../../src/drivers/hid/index.ts';
import { openIphone } from '../../rigs/hid/iphone.ts';
import { PROBE } from '../../rigs/phone.ts';

/** What the contract suite works on. */
export async function openProbe(absolute) {
  const phone = await openIphone({ url: PROBE, ios: { absolute } });
  const driver = await phone.connect(absolute ? {} : { pointer: 'relative' });
  return { definition, driver, report: () => phone.page.evaluate('report()'), close: phone.close };
}
