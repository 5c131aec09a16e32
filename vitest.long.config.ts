import { defineConfig } from 'vitest/config';
import base from './vitest.config.ts';

/** Slow and opt-in runs, which CI leaves out. */
export default defineConfig({
  test: {
    ...base.test,
    include: ['test/long/**/*.long.ts'],
    testTimeout: 3_600_000,
    provide: { cliTimeoutMs: 900_000 },
    maxWorkers: 1,
  },
});
