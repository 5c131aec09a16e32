import { describe, expect, test } from 'vitest';
import { DEMO_ON } from '../rigs/demo-devices.ts';
import { demoScenarios } from '../rigs/demo-project.ts';

describe.each(['absolute', 'relative'])('with the %s pointer', (pointer) => {
  test.each(demoScenarios())('%s passes live and compiled', async (file) => {
    const { durationMs, ocrCalls, healed } = await (await DEMO_ON.hid(pointer)).passLiveAndCompiled(file);
    console.log(`${pointer} ${file}: replayed in ${durationMs} ms with ${ocrCalls} OCR calls; healed lines: [${healed}]`);
  });
});

test('the CLI calibrates the pointer', async () => {
  const { pass } = await DEMO_ON.hid('absolute');
  expect(await pass('calibrate')).toMatch(/^The phone takes absolute positions\. Saved in .*500x1080\.json$/m);
});
