import { expect, test } from 'vitest';
import { Progress } from '../../src/core/progress.ts';
import { seeded } from '../rigs/hid/ios-input.ts';
import { iphoneFor, missOf } from '../rigs/hid/iphone.ts';
import { DEMO_PHONE } from '../rigs/phone.ts';

const progress = new Progress();
const SCREENS = ['home', 'Settings', 'Shop', 'Messages'];

test.concurrent.for(['absolute', 'relative'])('%s: 200 taps land within a hundredth of the width', async (pointer, t) => {
  const phone = await iphoneFor(t, { url: DEMO_PHONE, ios: { absolute: pointer === 'absolute' } });
  // The screens are only a backdrop, which must hold still.
  phone.input.removeAllListeners('down').removeAllListeners('up');
  const landings = [];
  phone.input.on('down', (at) => landings.push(at));
  const driver = await phone.connect();
  expect(await driver.calibrate(progress)).toContain(pointer);
  const random = seeded(10);
  const [misses, times] = [[], []];
  for (const screen of SCREENS) {
    if (screen !== 'home') await phone.page.evaluate(`phone.launch('${screen}')`);
    await progress.sleep(2000);
    for (let i = 0; i < 50; i++) {
      const [at, started] = [{ x: random(), y: random() }, progress.now()];
      await driver.touch(progress, { kind: 'tap', at });
      times.push(progress.now() - started);
      misses.push(missOf(landings.at(-1), at));
    }
  }
  const worst = Math.max(...misses);
  console.log(
    `${pointer}: worst miss ${(worst * 100).toFixed(2)}%, median tap ${Math.round(times.sort((a, b) => a - b)[100])} ms`,
  );
  expect(landings).toHaveLength(200);
  expect(worst).toBeLessThan(0.01);
});
