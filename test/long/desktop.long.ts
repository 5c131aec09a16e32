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
    test('it is listed, and opens a URL', async () => {
      const { cli, run, write, page } = await DEMO_PROJECTS.mirroring();
      expect((await cli('devices')).stdout).toContain('iPhone Mirroring');
      await run(write('open_url: https://example.com/a?b=1'));
      expect(await page.locator('.address input').inputValue()).toBe('https://example.com/a?b=1');
    });

    test('it quits the right app', async () => {
      const { run, write, page } = await DEMO_PROJECTS.mirroring();
      await page.evaluate(() => ['Mail', 'Safari', 'Shop'].map(phone.launch));
      await run(write('reset_app: Safari'));
      expect(await page.evaluate(() => Demo.running.map(({ name }) => name))).toEqual(['Shop', 'Mail']);
    });

    test.each([
      ['cellular_off', false, { airplane: false, wifi: true, cellular: false }],
      ['airplane_on', true, { airplane: true, cellular: true }],
      ['wifi_on', false, { airplane: false, wifi: true, cellular: true }],
    ])('it sets %s (dark: %s)', async (mode, dark, radios) => {
      const { run, write, page } = await DEMO_PROJECTS.mirroring();
      await page.evaluate((dark) => Demo.save(Demo.findApp('Settings'), { dark }), dark);
      await run(write(`set_network: ${mode}`));
      expect(await page.evaluate(() => Demo.state(Demo.findApp('Settings')))).toMatchObject(radios);
    });

    test('it fails to launch an app that is not there', async () => {
      const { cli, write } = await DEMO_PROJECTS.mirroring();
      const { exit, stdout, stderr } = await cli('test', write('launch: Nonesuch'));
      expect([exit, stdout + stderr]).toEqual([1, expect.stringContaining('did not open an app named "Nonesuch"')]);
    });
  });
});
