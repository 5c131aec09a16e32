import { describe, expect, onTestFinished, test } from 'vitest';
import { DEMO_PROJECTS, projectFor } from '../../rigs/desktop/scenarios.ts';
import { lacksDesktop, openDesktop } from '../../rigs/desktop/x11.ts';

describe.skipIf(lacksDesktop('galculator', 'g++'))('through the CLI', () => {
  test.each([
    ['window', 'messages.yaml', 'Delete'],
    ['mirroring', 'settings.yaml', 'Developer'],
  ])('%s passes %s', async (driver, file, lastTap) => {
    const { run, page, strays } = await DEMO_PROJECTS[driver]();
    await run(file);
    expect([await page.evaluate(() => phone.events.at(-1)), strays]).toEqual([lastTap, []]);
  });

  test("window drives Debian's galculator", async () => {
    const desktop = await openDesktop();
    onTestFinished(desktop.close);
    desktop.start('galculator');
    await desktop.windowNamed('^galculator$');
    const { run, write } = projectFor({ type: 'generic-window', process_name: 'galculator' }, desktop.env);
    const steps = ['type: 1024*64', 'press_key: return', 'assert_visible: 65536', 'tap: sqrt', 'assert_visible: 256', 'tap: AC'];
    expect(await run(write(...steps, 'assert_not_visible: 256'))).toMatchObject({ status: 'passed' });
  });
});
