import { readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { packageFile } from '../../src/core/package-files.ts';
import { DEMO_PROJECTS } from '../rigs/desktop/scenarios.ts';
import { lacksDesktop } from '../rigs/desktop/x11.ts';

const DEMOS = readdirSync(packageFile('scenarios/demo')).filter((name) => name.endsWith('.yaml'));

describe.skipIf(lacksDesktop('g++'))('on a desktop', () => {
  describe.each(['window', 'mirroring'])('%s', (driver) => {
    test.each(DEMOS)('passes %s live and compiled', async (file) => {
      const { passesLiveAndCompiled, strays } = await DEMO_PROJECTS[driver]();
      await passesLiveAndCompiled(file);
      expect(strays).toEqual([]);
    });
  });

  describe("mirroring works through the phone's screens:", () => {
    test('it is listed, opens a URL, and quits the right app', async () => {
      const { cli, run, write, page } = await DEMO_PROJECTS.mirroring();
      expect((await cli('devices')).stdout).toContain('iPhone Mirroring');
      const url = 'example.com/a?b=1';
      await run(
        write('launch: Réglages', `open_url: https://${url}`, 'wait_for: Page loaded', 'launch: Shop', 'reset_app: Safari'),
      );
      expect(await page.evaluate(() => Demo.running.map(({ name }) => name))).toEqual(['Shop', 'Réglages']);
    });

    test('it turns each network switch only when it must', async () => {
      const { run, write, page } = await DEMO_PROJECTS.mirroring();
      const radios = () => page.evaluate(() => Demo.state(Demo.findApp('Settings')));
      await run(write('set_network: wifi_on', 'set_network: cellular_off', 'set_network: airplane_off'));
      expect(await radios()).toMatchObject({ wifi: true, cellular: false, airplane: false });
      await page.evaluate(() => Demo.save(Demo.findApp('Settings'), { dark: true }));
      await run(write('set_network: airplane_on', 'set_network: wifi_on'));
      expect(await radios()).toMatchObject({ wifi: true, cellular: false, airplane: true });
    });

    test('it fails to launch an app that is not there', async () => {
      const { cli, write } = await DEMO_PROJECTS.mirroring();
      const { exit, stdout, stderr } = await cli('test', write('launch: Nonesuch'));
      expect([exit, stdout + stderr]).toEqual([1, expect.stringContaining('did not open an app named "Nonesuch"')]);
    });
  });
});
