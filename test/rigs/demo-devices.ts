import { onTestFinished } from 'vitest';
import { openAndroid } from './android/index.ts';
import { demoProject } from './demo-project.ts';
import { openMirroring } from './desktop/iphone-mirroring.ts';
import { openDesktop } from './desktop/x11.ts';
import { openIphone } from './hid/iphone.ts';
import { DEMO_PHONE } from './phone.ts';

function untilTestEnds(rig) {
  onTestFinished(rig.close);
  return rig;
}

export const androidProject = (rig) =>
  demoProject({ type: 'android', address: rig.serial }, { env: rig.env, page: rig.glass?.page });

/** The demo phone behind a driver, and a project that uses it, for the length of a test. */
export const DEMO_ON = {
  async android(options) {
    const rig = untilTestEnds(await openAndroid(options));
    return { rig, ...androidProject(rig) };
  },
  async hid(pointer) {
    const phone = untilTestEnds(await openIphone({ url: `${DEMO_PHONE}?edges=1`, ios: { absolute: pointer === 'absolute' } }));
    const { address, options } = phone.target();
    return demoProject({ type: 'hid', address, ...options }, phone);
  },
  async window() {
    const { env, showPage } = untilTestEnds(await openDesktop());
    const { page } = await showPage();
    const keys = { home: 'ctrl+h', app_switcher: 'cmd+2', spotlight: 'ctrl+space' };
    return { strays: [], ...demoProject({ type: 'generic-window', window_title_contains: 'Demo Phone', keys }, { env, page }) };
  },
  async mirroring() {
    const { page, strays, env } = untilTestEnds(await openMirroring());
    return { page, strays, ...demoProject({ type: 'iphone-mirroring' }, { env, page }) };
  },
};
