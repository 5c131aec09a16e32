import { Progress } from '../../../src/core/progress.ts';
import definition from '../../../src/drivers/window/index.ts';
import { driverContext } from '../../rigs/context.ts';
import { openDesktop } from '../../rigs/desktop/x11.ts';
import { PROBE } from '../../rigs/phone.ts';

/** With `disturbed`, before each call the window moves, and another one covers it and takes the focus. */
export async function openProbe(disturbed) {
  const desktop = await openDesktop();
  const { page, id } = await desktop.showPage({ url: PROBE, title: 'Probe' });
  const target = { name: 'window:Probe', driver: 'window', address: 'Probe', options: {} };
  const driver = await definition.connect(new Progress(), target, driverContext({ env: desktop.env }));
  if (disturbed) {
    desktop.start('galculator');
    const other = await desktop.windowNamed('^galculator$');
    let turn = 0;
    for (const name of ['capture', 'touch', 'key', 'type']) {
      const call = driver[name];
      driver[name] = async (...args) => {
        const [x, y] = [100 + (turn++ % 5) * 90, 30 + (turn % 3) * 25];
        await desktop.xdotool('windowmove', id, x, y, 'windowmove', other, x + 20, y + 420, 'windowactivate', '--sync', other);
        return call(...args);
      };
    }
  }
  return { definition, driver, report: () => page.evaluate(() => window.report()), close: desktop.close };
}
