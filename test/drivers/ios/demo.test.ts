import { onTestFinished, test } from 'vitest';
import { scratch } from '../../rigs/context.ts';
import { demoProject } from '../../rigs/demo-project.ts';
import { startWda } from '../../rigs/wda/server.ts';

test('a scenario passes live and compiled over MJPEG', async () => {
  const wda = await startWda();
  onTestFinished(wda.close);
  // On a busy computer the stand-in's frames are late.
  const target = { type: 'ios', address: wda.url, streamLagMs: 300 };
  const { write, passLiveAndCompiled } = demoProject(target, { env: { PATH: scratch() } });
  await passLiveAndCompiled(write('short.yaml', 'launch: Settings', 'tap: General', 'assert_visible: About'));
});
