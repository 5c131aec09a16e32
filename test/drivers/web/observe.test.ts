import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { parseKeyPress } from '../../../src/core/keys.ts';
import { Progress } from '../../../src/core/progress.ts';
import { findBrowser } from '../../../src/drivers/web/browser.ts';
import web from '../../../src/drivers/web/index.ts';
import { driverContext } from '../../rigs/context.ts';

// Its button leaves the page when touched, and it makes up a key of its own.
const PAGE = `<meta name="viewport" content="width=device-width"><body style="margin: 0">
  <button style="display: block; width: 100%; height: 25vh" ontouchstart="this.replaceWith(this.cloneNode())"></button>
  <iframe style="width: 85%; height: 50vh; margin-left: 10%" srcdoc="<input>"></iframe>
  <script>onclick = () => dispatchEvent(new KeyboardEvent('keydown', { key: 'x' }))</script>`;

test.skipIf(!process.env.CI && !(await findBrowser(undefined, process.env)))(
  'real input is heard in screen fractions, in frames and after a navigation, until it is stopped',
  async () => {
    const [progress, context] = [new Progress(), driverContext()];
    writeFileSync(join(context.cwd, 'page.html'), PAGE);
    const driver = await web.connect(progress, { name: 'web', driver: 'web', address: 'page.html', options: {} }, context);
    onTestFinished(() => driver.close(progress));
    const heard = [];
    const stop = await driver.observe(progress, ({ at, ...input }) => heard.push(input), expect.unreachable);
    const tap = async (x, y) => {
      await driver.touch(progress, { kind: 'tap', at: { x, y } });
      return ['down', 'up'].map((kind) => ({ kind, point: { x: expect.closeTo(x, 2), y: expect.closeTo(y, 2) } }));
    };

    const touches = [...(await tap(0.3, 0.1)), ...(await tap(0.7, 0.5))];
    await expect.poll(() => heard, { timeout: 30_000 }).toEqual(touches);
    await driver.openUrl(progress, 'page.html?again');
    await driver.type(progress, 'A ');
    for (const key of ['cmd+a', 'shift+tab']) await driver.key(progress, parseKeyPress(key));
    await stop();
    await driver.type(progress, 'unheard');
    expect(heard.slice(4)).toEqual([
      { kind: 'text', text: 'A' },
      { kind: 'text', text: ' ' },
      { kind: 'key', press: { key: 'a', modifiers: ['command'] } },
      { kind: 'key', press: { key: 'tab', modifiers: ['shift'] } },
    ]);
  },
);
