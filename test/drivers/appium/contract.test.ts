import { readFileSync } from 'node:fs';
import { json } from 'node:stream/consumers';
import { describe } from 'vitest';
import { Progress } from '../../../src/core/progress.ts';
import definition from '../../../src/drivers/appium/index.ts';
import { lacksAppium, startAppium } from '../../rigs/appium/server.ts';
import { driverContext } from '../../rigs/context.ts';
import { PROBE } from '../../rigs/phone.ts';
import { startStranger } from '../../rigs/wda/tools.ts';
import { driverContract } from '../contract.ts';

/** The page sends its own reports, because chromedriver answers no question while it plays a gesture. */
const REPORTER = `<script>
  (async () => { for (;;) await fetch('/', { method: 'POST', body: JSON.stringify(report()) }); })();
</script>`;

async function serveProbe() {
  const waiting = [];
  const server = await startStranger(async (request, response) => {
    if (request.method === 'GET')
      return response.setHeader('Content-Type', 'text/html').end(readFileSync(new URL(PROBE)) + REPORTER);
    const report = await json(request).catch(() => undefined);
    for (const take of waiting.splice(0)) take(report);
    setTimeout(() => response.end(), 20);
  });
  const next = () => new Promise((take) => waiting.push(take));
  // The first report to come may have been made before the question.
  return { ...server, report: () => next().then(next) };
}

describe.skipIf(lacksAppium)('through a real Appium server', () => {
  driverContract(
    'appium',
    async () => {
      const [appium, probe] = await Promise.all([startAppium(), serveProbe()]);
      const close = () => [appium, probe].map((server) => server.close());
      const options = { capabilities: await appium.capabilities(), url: probe.url };
      const target = { name: 'appium', driver: 'appium', address: appium.url, options };
      const driver = await definition.connect(new Progress(), target, driverContext()).catch((error) => {
        close();
        throw error;
      });
      return { definition, driver, report: probe.report, close };
    },
    { text: `Az09 #~'"$%s\\&|;<>(){}*?! é 日本語 😀` },
  );
});
