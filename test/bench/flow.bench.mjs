// One flow on the demo phone: live, compiled, as a Playwright script that reads the DOM and, with MAESTRO_RUNNER
// set to its executable, in maestro-runner. The phone's server holds the clock, from the first tap to the last.
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { extname } from 'node:path';
import { chromium } from 'playwright-core';
import { packageFile } from '../../dist/core/package-files.js';
import { findBrowser } from '../../dist/drivers/web/browser.js';
import { flow, goal, median, workshop } from './kit.mjs';

const RUNS = 3;
const TRANSITION_MS = 200;
const TYPES = { '.html': 'text/html', '.css': 'text/css', '.js': 'text/javascript' };
/** Each tap, and a label that only the screen it opens has. */
const HOPS = [
  ['Playground', 'Slow Loader'],
  ['Double Tap', 'Tap twice'],
  ['Back', 'Slow Loader'],
  ['Long Press', 'Hold me'],
  ['Back', 'Slow Loader'],
  ['Drag and Drop', 'Parcel'],
  ['Back', 'Slow Loader'],
  ['Carousel', 'Mountains'],
  ['Back', 'Slow Loader'],
  ['Drawing Pad', 'Nothing yet'],
  ['Back'],
];
const floorMs = (HOPS.length - 1) * TRANSITION_MS;

let taps = [];
const server = createServer(async (request, response) => {
  const { pathname } = new URL(request.url, 'http://localhost');
  if (pathname === '/log') return response.end(void taps.push(performance.now()));
  const file = await readFile(packageFile(`examples/demo-phone${pathname}`)).catch(() => '');
  response.writeHead(file ? 200 : 404, { 'content-type': TYPES[extname(pathname)] ?? 'text/plain' }).end(file);
});
await new Promise((ready) => server.listen(0, '127.0.0.1', ready));
const url = `http://127.0.0.1:${server.address().port}/index.html?log=/log`;

const { mirroir, run, write } = workshop();
const steps = (tap, see) => HOPS.flatMap(([label, shows]) => [`${tap}: ${label}`, ...(shows ? [`${see}: ${shows}`] : [])]);
write('flow.yaml', flow(steps('tap', 'assert_visible')));
write('peer.yaml', `url: ${url}\n---\n- launchApp\n- ${steps('tapOn', 'assertVisible').join('\n- ')}\n`);
const executablePath = await findBrowser(undefined, process.env);
const ours = (...args) => mirroir([...args, 'flow.yaml', '--device', `web:${url}`]);

const runners = {
  live: () => ours('test', '--no-compiled'),
  compiled: () => ours('test'),
  async playwright() {
    const browser = await chromium.launch({ executablePath });
    const page = await browser.newPage({ viewport: { width: 390, height: 844 }, isMobile: true, hasTouch: true });
    await page.goto(url);
    const labelled = (text) => page.getByText(text, { exact: true }).locator('visible=true').last();
    for (const [label, shows] of HOPS) {
      await labelled(label).tap();
      if (shows) await labelled(shows).waitFor();
    }
    await page.waitForTimeout(100);
    await browser.close();
  },
};
if (process.env.MAESTRO_RUNNER) {
  const args = ['--platform', 'web', '--browser', executablePath, '--window-size', '390x844', 'test', 'peer.yaml'];
  runners['maestro-runner'] = () => run(process.env.MAESTRO_RUNNER, args, { MAESTRO_NO_SANDBOX: '1' });
}

await ours('compile');
const overheads = Object.fromEntries(Object.keys(runners).map((name) => [name, []]));
for (let round = 0; round < RUNS; round++) {
  for (const [name, runner] of Object.entries(runners)) {
    taps = [];
    await runner();
    if (taps.length !== HOPS.length) throw new Error(`${name} made ${taps.length} taps, not ${HOPS.length}`);
    overheads[name].push(taps.at(-1) - taps[0] - floorMs);
  }
}
server.close().closeAllConnections();

const [live, compiled, ...peers] = Object.entries(overheads).map(([name, times]) => {
  console.log(`${name.padEnd(15)} ${Math.round(median(times))} ms above the app's ${floorMs} ms of transitions`);
  return median(times);
});
goal('compiled, against the fastest peer', compiled / Math.min(...peers), 0.5);
goal('live, against the fastest peer', live / Math.min(...peers), 2);
