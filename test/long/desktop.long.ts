import { describe, expect, onTestFinished, test } from 'vitest';
import { DEMO_ON } from '../rigs/demo-devices.ts';
import { demoProject, demoScenarios } from '../rigs/demo-project.ts';
import { lacksDesktop, openDesktop } from '../rigs/desktop/x11.ts';

describe.skipIf(lacksDesktop('g++'))('on a desktop', () => {
  describe.each(['window', 'mirroring'])('%s', (driver) => {
    test.each(demoScenarios())('passes %s live and compiled', async (file) => {
      const { passLiveAndCompiled, strays } = await DEMO_ON[driver]();
      await passLiveAndCompiled(file);
      expect(strays).toEqual([]);
    });
  });

  describe("mirroring works through the phone's screens:", () => {
    test('it is listed', async () => {
      const { pass } = await DEMO_ON.mirroring();
      expect(await pass('devices')).toContain('iPhone Mirroring');
    });

    test('it opens a URL', async () => {
      const { passTest, write, page } = await DEMO_ON.mirroring();
      await passTest(write('steps.yaml', 'open_url: https://example.com/a?b=1'));
      expect(await page.locator('.address input').inputValue()).toBe('https://example.com/a?b=1');
    });

    test('it quits the right app', async () => {
      const { passTest, write, page } = await DEMO_ON.mirroring();
      await page.evaluate(() => ['Mail', 'Safari', 'Shop'].map(phone.launch));
      await passTest(write('steps.yaml', 'reset_app: Safari'));
      expect(await page.evaluate(() => Demo.running.map(({ name }) => name))).toEqual(['Shop', 'Mail']);
    });

    test.each([
      ['cellular_off', false, { airplane: false, wifi: true, cellular: false }],
      ['airplane_on', true, { airplane: true, cellular: true }],
      ['wifi_on', false, { airplane: false, wifi: true, cellular: true }],
    ])('it sets %s (dark: %s)', async (mode, dark, radios) => {
      const { passTest, write, page } = await DEMO_ON.mirroring();
      await page.evaluate((dark) => Demo.save(Demo.findApp('Settings'), { dark }), dark);
      await passTest(write('steps.yaml', `set_network: ${mode}`));
      expect(await page.evaluate(() => Demo.state(Demo.findApp('Settings')))).toMatchObject(radios);
    });

    test('it fails to launch an app that is not there', async () => {
      const { run, write } = await DEMO_ON.mirroring();
      const { exit, stdout, stderr } = await run('test', write('steps.yaml', 'launch: Nonesuch'));
      expect([exit, stdout + stderr]).toEqual([1, expect.stringContaining('did not open an app named "Nonesuch"')]);
    });
  });
});

test.skipIf(lacksDesktop('galculator'))("window drives Debian's galculator", async () => {
  const desktop = await openDesktop();
  onTestFinished(desktop.close);
  desktop.start('galculator');
  await desktop.windowNamed('^galculator$');
  const { passTest, write } = demoProject({ type: 'generic-window', process_name: 'galculator' }, desktop);
  const steps = ['type: 1024*64', 'press_key: return', 'assert_visible: 65536', 'tap: sqrt', 'assert_visible: 256', 'tap: AC'];
  expect(await passTest(write('sums.yaml', ...steps, 'assert_not_visible: 256'))).toMatchObject([{ status: 'passed' }]);
});
