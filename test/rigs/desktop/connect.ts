import { onTestFinished } from 'vitest';
import { Progress } from '../../../src/core/progress.ts';
import { driverContext } from '../context.ts';

const targetOf = ({ address = undefined, ...options }) => ({ name: 'desk', driver: 'desk', address, options });

/** Connects a driver for the length of the test. `entry` is its entry in `targets.json`. */
export async function connect(definition, env, entry = {}) {
  const driver = await definition.connect(
    new Progress(),
    targetOf(entry),
    driverContext({ env, settings: { keystrokeDelayUs: 0 } }),
  );
  onTestFinished(() => driver.close(new Progress()));
  return driver;
}

export const identify = (definition, env, entry) => definition.identify(new Progress(), targetOf(entry), driverContext({ env }));

/** Runs one of a driver's doctor checks, for a user with these entries in `targets.json`. */
export const check = (definition, id, env, ...entries) =>
  definition.checks
    .find((one) => one.id === id)
    .run(new Progress(), { ...driverContext({ env }), targets: entries.map(targetOf) });

/** A scope whose clock runs twenty times as fast in the driver's own waits, for tests of giving up. */
export const impatient = () =>
  new Progress({
    clock: { now: () => performance.now() * 20, after: (ms, callback) => new Progress().clock.after(ms, callback) },
  });
