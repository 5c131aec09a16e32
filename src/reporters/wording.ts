import type { ScenarioResult, StepHeading } from '../core/events.ts';

/** `login.yaml:4  tap "Sign In"` */
export const stepPlace = ({ file }: ScenarioResult, step: StepHeading): string =>
  `${step.file ?? file}:${step.line}  ${step.title}`;

/** A failed scenario in a few lines: the step, what went wrong, and the mend. */
export function failureLines(scenario: ScenarioResult): string[] {
  const { failure } = scenario;
  if (!failure) return [];
  return [failure.step && stepPlace(scenario, failure.step), failure.message, failure.hint].filter((line) => line !== undefined);
}
