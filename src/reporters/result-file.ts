import type { Reporter, RunResult } from '../core/events.ts';
import { writeWhole } from '../core/files.ts';

/** A reporter that writes one file from the run's result. */
export function resultFile(
  path: string | undefined,
  render: (result: RunResult) => string | Promise<string>,
): Reporter | undefined {
  if (path === undefined) return undefined;
  let result: RunResult | undefined;
  return {
    onEvent(event) {
      if (event.type === 'run_end') result = event.result;
    },
    async flush() {
      if (result) await writeWhole(path, await render(result));
    },
  };
}
