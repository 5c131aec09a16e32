import { onTestFinished, test } from 'vitest';
import { scratch } from '../../rigs/context.ts';
import { demoProject } from '../../rigs/demo-project.ts';
import { startWda } from '../../rigs/wda/server.ts';

test('a demo scenario passes live, and compiled with no OCR over MJPEG', { timeout: 240_000 }, async () => {
  const wda = await startWda();
  onTestFinished(wda.close);
  // On a busy computer the stand-in's frames are late.
  await demoProject({ type: 'ios', address: wda.url, streamLagMs: 300 }, { PATH: scratch() }).passLiveAndCompiled(
    'messages.yaml',
  );
});
