import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { MirroirError } from '../../src/core/errors.ts';
import { Progress } from '../../src/core/progress.ts';
import { ocrChecks } from '../../src/vision/checks.ts';
import { findLanguage } from '../../src/vision/ocr/languages.ts';
import { runModel } from '../../src/vision/ocr/models.ts';
import { scratch } from '../rigs/context.ts';

vi.mock('../../src/vision/ocr/models.ts', { spy: true });
afterEach(() => vi.mocked(runModel).mockReset());

const run = (id, env = {}) => ocrChecks.find((check) => check.id === id).run(new Progress(), { env, homeDir: scratch() });

test('ocr passes when the sample is read', async () => {
  expect(await run('ocr')).toMatchObject({ status: 'pass' });
});

test('ocr fails when the model cannot run, or reads nothing', async () => {
  vi.mocked(runModel).mockRejectedValue(new MirroirError('setup', 'no such model file'));
  expect(await run('ocr')).toMatchObject({ status: 'fail', message: 'no such model file' });
  vi.mocked(runModel).mockResolvedValue([]);
  expect(await run('ocr')).toMatchObject({ status: 'fail', message: expect.stringContaining('read ""') });
});

test.skipIf(!process.env.CI && !findLanguage('rus', { env: {}, homeDir: '' }))('languages lists the installed data', async () => {
  expect(await run('languages')).toMatchObject({ status: 'pass', message: expect.stringContaining('rus') });
});

test('languages passes without data, and warns of a damaged file', async () => {
  const env = { TESSDATA_PREFIX: scratch() };
  expect(await run('languages', env)).toMatchObject({ status: 'pass', message: expect.stringContaining('need language data') });
  writeFileSync(join(env.TESSDATA_PREFIX, 'rus.traineddata'), 'not language data');
  expect(await run('languages', env)).toMatchObject({ status: 'warn', hint: expect.stringContaining('tesseract-ocr-rus') });
});
