import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { packageFile } from '../../src/core/package-files.ts';
import { findBrowser } from '../../src/drivers/web/browser.ts';

export const DEMO_PHONE = pathToFileURL(packageFile('examples/demo-phone/index.html')).href;
export const PROBE = pathToFileURL(packageFile('test/rigs/probe.html')).href;

/** The glass of a simulated phone: a touch page that a rig shows and feeds. Points are screen fractions. */
export async function openPhone({ url = DEMO_PHONE, width = 390, height = 844, scale = 2 } = {}) {
  // With an emulated scale alone, a touch that arrives during a screenshot lands at its position divided by the scale.
  const args = [`--force-device-scale-factor=${scale}`];
  const browser = await chromium.launch({ executablePath: await findBrowser(undefined, process.env), args });
  const page = await browser.newPage({ viewport: null, hasTouch: true });
  const cdp = await page.context().newCDPSession(page);
  const size = { width, height };
  const resize = (next) =>
    cdp.send('Emulation.setDeviceMetricsOverride', { ...Object.assign(size, next), deviceScaleFactor: scale, mobile: true });
  await resize(size);
  await page.goto(url);
  const touch = (type, ...points) =>
    cdp.send('Input.dispatchTouchEvent', {
      type,
      touchPoints: points.map(({ x, y }) => ({ x: x * size.width, y: y * size.height })),
    });
  return {
    page,
    cdp,
    size,
    resize,
    down: (point) => touch('touchStart', point),
    move: (point) => touch('touchMove', point),
    up: () => touch('touchEnd'),
    async screenshot(format = 'png', quality = undefined) {
      const { data } = await cdp.send('Page.captureScreenshot', { format, quality, optimizeForSpeed: true });
      return Buffer.from(data, 'base64');
    },
    close: () => browser.close(),
  };
}
