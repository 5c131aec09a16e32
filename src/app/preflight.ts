import type { Capability } from '../core/driver.ts';
import { type Scenario, stepsOf } from '../scenario/load.ts';
import type { Problem } from '../scenario/problems.ts';
import { labelsFor, needsOf, planOf } from '../steps/inspect.ts';

/** A device, or a driver that is not connected yet. */
export interface Able {
  name: string;
  can(capability: Capability): boolean;
}

/** The devices that `target` steps name. */
export const switchedDevices = (scenarios: Scenario[]): string[] => [
  ...new Set(scenarios.flatMap(stepsOf).flatMap((step) => planOf(step).device ?? [])),
];

/** Every label that OCR will be asked for. */
export const labelsIn = (scenarios: Scenario[]): string[] => [...new Set(scenarios.flatMap(stepsOf).flatMap(labelsFor))];

/** Each step that a device it may run on cannot do. */
export function unsupportedSteps(scenarios: Scenario[], pool: Able[], switched: Map<string, Able>): Problem[] {
  return scenarios.flatMap((scenario) => {
    let devices = pool;
    return stepsOf(scenario).flatMap((step) => {
      const next = switched.get(planOf(step).device ?? '');
      if (next) devices = [next];
      return devices
        .filter((device) => !needsOf(step).every(device.can))
        .map(({ name }) => ({
          ...step.location,
          message: `${name} cannot do ${step.type}`,
          hint: 'docs/steps.md has a table of what each driver can do.',
        }));
    });
  });
}
