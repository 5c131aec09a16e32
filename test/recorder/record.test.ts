import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { NO_ADB } from '../rigs/android/index.ts';
import { mirroir } from '../rigs/cli.ts';
import { scratch } from '../rigs/context.ts';
import { eventually, lacksDesktop } from '../rigs/desktop/x11.ts';
import { PASSWORD, recordAndReplay, SOURCES, startRecording } from '../rigs/person.ts';
import { DEMO_PHONE } from '../rigs/phone.ts';

test('an existing file is refused before any device is touched', async () => {
  const cwd = scratch();
  writeFileSync(join(cwd, 'mine.yaml'), 'kept');
  const { exit, stderr } = await mirroir(['record', '--device', `web:${DEMO_PHONE}`, '-o', 'mine.yaml'], { cwd });
  expect([exit, readFileSync(join(cwd, 'mine.yaml'), 'utf8')]).toEqual([2, 'kept']);
  expect(stderr).toContain('--force');
});

test('a driver that cannot be observed says so, without connecting', async () => {
  const { exit, stderr } = await mirroir(['record', '--device', 'appium']);
  expect([exit, stderr]).toEqual([2, expect.stringMatching(/appium cannot report a person's input\n.*studio/)]);
});

describe.skipIf(lacksDesktop())('mirroir record', { timeout: 600_000 }, () => {
  test('a sign-in with real input in the browser passes unedited, live and compiled', async () => {
    const text = await recordAndReplay(await SOURCES.web(), async (person) => {
      await person.tap('Login');
      await person.tap('Email');
      await person.type('ada@example.com\t');
      await person.type(`${PASSWORD}\n`);
    });
    expect(text).toContain('  - type: ada@example.com\n  - press_key: tab\n  - type: ${PASSWORD}\n  - press_key: return\n');
  });

  test.skipIf(NO_ADB)('an unplugged phone keeps what was recorded', async () => {
    const source = await SOURCES.android();
    const { run, saved, person } = await startRecording(source, ['--no-ocr', '--name', 'Cut short']);
    await person.tap('Shop');
    await eventually(() => run.output.stderr).toContain('- tap: [');
    await person.home();
    source.phone.unplug();
    expect((await run).exit).toBe(3);
    expect(saved()).toMatch(/^name: Cut short\n\nsteps:\n {2}- tap: \[.*\] # FIXME.*\n {2}- home\n$/);
  });
});
