import sharp from 'sharp';
import { beforeAll, expect, test, vi } from 'vitest';
import { Progress } from '../../src/core/progress.ts';
import { MIRROR_SIZE } from '../rigs/hid/airplay.ts';
import { seeded } from '../rigs/hid/ios-input.ts';
import { iphoneFor, missOf } from '../rigs/hid/iphone.ts';
import { openPhone } from '../rigs/phone.ts';

const progress = new Progress();

/** The demo phone's screens as pictures, which taps leave as they are. */
const backdrops = [];
beforeAll(async () => {
  const glass = await openPhone();
  for (const app of [undefined, 'Settings', 'Shop', 'Messages']) {
    if (app) await glass.page.evaluate(`phone.launch('${app}')`);
    await progress.sleep(1500);
    backdrops.push(
      await sharp(await glass.screenshot())
        .resize({ ...MIRROR_SIZE, fit: 'fill' })
        .removeAlpha()
        .raw()
        .toBuffer(),
    );
  }
  await glass.close();
});

/** The backdrop that a frame is most like. */
function shownIn({ data }) {
  const distances = backdrops.map((pixels) => {
    let sum = 0;
    for (let i = 0; i < data.length; i += 97) sum += Math.abs(data[i] - pixels[i]) > 60;
    return sum;
  });
  return backdrops[distances.indexOf(Math.min(...distances))];
}

test.concurrent.for(['absolute', 'relative'])('%s: 200 taps land within a hundredth of the width', async (pointer, t) => {
  const phone = await iphoneFor(t, { ios: { absolute: pointer === 'absolute' } });
  const driver = await phone.connect();
  expect(await driver.calibrate(progress)).toContain(pointer);
  const random = seeded(10);
  const [misses, times] = [[], []];
  for (const backdrop of backdrops) {
    phone.display(backdrop);
    await vi.waitUntil(async () => shownIn(await driver.capture(progress)) === backdrop, { timeout: 60_000 });
    for (let i = 0; i < 50; i++) {
      const [at, started] = [{ x: random(), y: random() }, progress.now()];
      await driver.touch(progress, { kind: 'tap', at });
      times.push(progress.now() - started);
      misses.push(missOf(phone.strokes.at(-1)[0], at));
    }
  }
  const worst = Math.max(...misses);
  console.log(
    `${pointer}: worst miss ${(worst * 100).toFixed(2)}%, median tap ${Math.round(times.sort((a, b) => a - b)[100])} ms`,
  );
  expect(phone.strokes).toHaveLength(200);
  expect(worst).toBeLessThan(0.01);
});
