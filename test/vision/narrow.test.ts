import { expect, test } from 'vitest';
import { Progress } from '../../src/core/progress.ts';
import { createReader } from '../../src/vision/reader.ts';
import { scratch } from '../rigs/context.ts';
import { narrowScreen, tryNarrow } from './narrow.ts';

test.each([1, 2, 4, 6, 15, 20, 216])('narrow characters are neither lost nor made up on screen %i', async (seed) => {
  const reader = createReader({ env: process.env, homeDir: scratch() });
  const { missed, accepted } = await tryNarrow(new Progress(), reader, await narrowScreen(seed));
  expect({ missed, accepted }).toEqual({ missed: [], accepted: [] });
});
