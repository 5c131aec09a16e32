import { Progress } from '../../../src/core/progress.ts';
import definition from '../../../src/drivers/ios/index.ts';
import { driverContext, scratch } from '../../rigs/context.ts';
import { PROBE } from '../../rigs/phone.ts';
import { startWda } from '../../rigs/wda/server.ts';
import { driverContract } from '../contract.ts';

driverContract(
  'ios',
  async () => {
    const wda = await startWda({ url: PROBE, scale: 1.5 });
    const target = { name: 'ios', driver: 'ios', address: wda.url, options: {} };
    const driver = await definition.connect(new Progress(), target, driverContext({ env: { PATH: scratch() } }));
    return { definition, driver, report: () => wda.phone.page.evaluate(() => window.report()), close: wda.close };
  },
  { text: `Az09 #~'"$%s\\&|;<>(){}*?! é 日本語 😀` },
);
