import { describe } from 'vitest';
import { Progress } from '../../../src/core/progress.ts';
import definition from '../../../src/drivers/mirroring/index.ts';
import { driverContext } from '../../rigs/context.ts';
import { openMirroring } from '../../rigs/desktop/iphone-mirroring.ts';
import { lacksDesktop } from '../../rigs/desktop/x11.ts';
import { PROBE } from '../../rigs/phone.ts';
import { driverContract } from '../contract.ts';

async function open() {
  const { env, page, close } = await openMirroring({ url: PROBE });
  const target = { name: 'mirroring', driver: 'mirroring', address: undefined, options: {} };
  const driver = await definition.connect(new Progress(), target, driverContext({ env }));
  return { definition, driver, report: () => page.evaluate(() => window.report()), close };
}

describe.skipIf(lacksDesktop('g++'))('on the stand-in Mac', () => {
  driverContract('mirroring', open, { text: `Az09 #~'"$%s\\&|;<>(){}*?! éÈüñôç` });
});
