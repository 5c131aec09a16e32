import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { describe, expect, test } from 'vitest';
import { mirroir } from '../rigs/cli.ts';
import { DEMO_PHONE } from '../rigs/phone.ts';

const UPSTREAM = resolve('../shared/upstream-scenarios');

describe.skipIf(!existsSync(UPSTREAM))("the original mirroir's scenarios", () => {
  test('load unchanged', async () => {
    expect(await mirroir(['test', '--dry-run', UPSTREAM])).toMatchObject({
      exit: 0,
      stdout: expect.stringMatching(/\d\d scenarios checked/),
    });
  });

  test('run to the end on the demo phone', async () => {
    const files = ['check-about-fr', 'batch-archive', 'login-flow'].map((name) => `${UPSTREAM}/**/${name}.yaml`);
    const { stdout } = await mirroir([
      'test',
      ...files,
      '--device',
      `web:${DEMO_PHONE}`,
      '-e',
      'TEST_EMAIL=a@example.com',
      '-e',
      'TEST_PASSWORD=hunter2-9f3k',
    ]);
    expect(stdout).toContain('3 passed in');
  });
});
