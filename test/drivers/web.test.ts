import { chromium } from 'playwright-core';
import { expect, onTestFinished, test } from 'vitest';
import { Progress } from '../../src/core/progress.ts';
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

test('on a page with no viewport tag, each tap is a touch and a click in the same place, with no zoom', async () => {
  const browser = await chromium.launch({ executablePath: await findBrowser(undefined, process.env) });
  onTestFinished(() => browser.close());
  const script = 'clicks=[];onclick=e=>clicks.push([e.pointerType,Math.round(10*e.clientX/innerWidth),visualViewport.width])';
  const url = `data:text/html,<p style="height:3000px">Text<script>${script}</script>`;
  const driver = await webDriver(browser, { url, viewport: { width: 390, height: 844 }, scale: 1, settings: {} });
  const progress = new Progress();
  await driver.capture(progress);
  for (let i = 0; i < 3; i++) await driver.touch(progress, { kind: 'tap', at: { x: 0.3, y: 0.2 } });
  const clicks = () => browser.contexts()[0].pages()[0].evaluate('clicks');
  await expect.poll(clicks, { timeout: 30_000 }).toEqual(Array(3).fill(['touch', 3, expect.closeTo(980, -1)]));
});
