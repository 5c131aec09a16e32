import sharp from 'sharp';
import { beforeAll, describe, expect, test, vi } from 'vitest';
import { Progress } from '../../src/core/progress.ts';
import { MIRROR_SIZE } from '../rigs/hid/airplay.ts';
import { seeded } from '../rigs/hid/ios-input.ts';
import { iphoneFor, missOf, plainScreen } from '../rigs/hid/iphone.ts';
import { openPhone } from '../rigs/phone.ts';

const progress = new Progress();

const SCREENS = ['Home', 'Settings', 'Shop', 'Messages'];
const TAPS = 50;

/** The demo phone's screens as pictures, which taps leave as they are. */
const backdrops = [];
beforeAll(async () => {
  const glass = await openPhone();
  for (const app of SCREENS) {
    if (app !== 'Home') await glass.page.evaluate(`phone.launch('${app}')`);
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

/** The backdrop that a frame is most like, or none while it is still the plain screen that the phone starts with. */
function shownIn({ data }) {
  const distances = [...backdrops, plainScreen()].map((pixels) => {
    let sum = 0;
    for (let i = 0; i < data.length; i += 97) sum += Math.abs(data[i] - pixels[i]) > 60;
    return sum;
  });
  return backdrops[distances.indexOf(Math.min(...distances))];
}

describe.each(['absolute', 'relative'])('with the %s pointer', (pointer) => {
  const random = seeded(10);
  const cases = SCREENS.map((screen) => [screen, Array.from({ length: TAPS }, () => ({ x: random(), y: random() }))]);

  test.concurrent.for(cases)('taps on %s land within a hundredth of the width', async ([screen, places], t) => {
    const phone = await iphoneFor(t, { ios: { absolute: pointer === 'absolute' } });
    const driver = await phone.connect();
    expect(await driver.calibrate(progress)).toContain(pointer);
    const backdrop = backdrops[SCREENS.indexOf(screen)];
    phone.display(backdrop);
    await vi.waitUntil(async () => shownIn(await driver.capture(progress)) === backdrop, { timeout: 60_000 });
    const [misses, times, refusals] = [[], [], []];
    for (const at of places) {
      const started = progress.now();
      await driver.touch(progress, { kind: 'tap', at }).then(
        () => misses.push(missOf(phone.strokes.at(-1)[0], at)),
        ({ message }) => refusals.push({ at, message }),
      );
      times.push(progress.now() - started);
    }
    const [worst, median] = [Math.max(...misses), times.sort((a, b) => a - b)[TAPS / 2]];
    console.log(`${pointer} on ${screen}: worst miss ${(worst * 100).toFixed(2)}%, median tap ${Math.round(median)} ms`);
    expect(refusals).toEqual([]);
    expect(phone.strokes).toHaveLength(TAPS);
    expect(worst).toBeLessThan(0.01);
  });
});
