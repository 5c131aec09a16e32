import { readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { packageFile } from '../../src/core/package-files.ts';
import { demoProject } from '../rigs/hid/demo.ts';

const names = readdirSync(packageFile('scenarios/demo')).flatMap((file) => /^(.*)\.yaml$/.exec(file)?.[1] ?? []);

describe.each(['absolute', 'relative'])('with the %s pointer', (pointer) => {
  test.for(names)('%s passes live and compiled', async (name, t) => {
    const project = await demoProject(t, pointer, name);
    const live = await project.test();
    await project.compile();
    const compiled = await project.test();
    const healed = compiled.steps.filter((step) => step.healed).map(({ line }) => line);
    const figures = ({ mode, durationMs, ocrCalls }) => `${mode} ${durationMs} ms, ${ocrCalls} OCR calls`;
    console.log(`${pointer} ${name}: ${figures(live)}; ${figures(compiled)}; healed lines: [${healed}]`);
    expect([live.mode, compiled.mode]).toEqual(['live', 'compiled']);
  });
});
