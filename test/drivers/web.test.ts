import { chromium } from 'playwright-core';
import { expect, test } from 'vitest';
import { findBrowser } from '../../src/drivers/web/browser.ts';
import { webDriver } from '../../src/drivers/web/driver.ts';
import { DISABLED_FEATURES } from '../../src/drivers/web/features.ts';
import definition from '../../src/drivers/web/index.ts';
import { driverContext } from '../rigs/context.ts';
import { PROBE } from '../rigs/phone.ts';
import { driverContract } from './contract.ts';

driverContract(
  'web',
  async () => {
    const browser = await chromium.launch({ executablePath: await findBrowser(undefined, process.env) });
    const driver = await webDriver(browser, {
      url: PROBE,
      viewport: { width: 390, height: 844 },
      scale: 1,
      settings: driverContext().settings,
    });
    return {
      definition,
      driver,
      report: () => browser.contexts()[0].pages()[0].evaluate('report()'),
      close: () => browser.close(),
    };
  },
  { text: `Az09 #~'"$%s\\&|;<> é Привет 日本 😀` },
);

test('every feature that Playwright turns off stays off', async () => {
  const server = await chromium.launchServer({ executablePath: await findBrowser(undefined, process.env), host: '127.0.0.1' });
  const flag = server.process().spawnargs.find((arg) => arg.startsWith('--disable-features='));
  await server.close();
  expect(DISABLED_FEATURES).toEqual(expect.arrayContaining(flag.split('=')[1].split(',')));
});
