import { expect, test } from 'vitest';
import { demoProject } from '../../rigs/hid/demo.ts';
import { lacksRig } from '../../rigs/hid/iphone.ts';

test.skipIf(lacksRig())(
  'the CLI calibrates, compiles a demo scenario in a live run, and replays it',
  { timeout: 300_000 },
  async (t) => {
    const project = await demoProject(t, 'absolute', 'login');
    expect(await project.run('calibrate')).toMatch(/^The phone takes absolute positions\. Saved in .*500x1080\.json\n$/);
    await project.compile();
    expect(await project.test()).toMatchObject({ status: 'passed', mode: 'compiled' });
  },
);
