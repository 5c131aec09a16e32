import type { StepHeading, StepResult } from '../core/events.ts';
import { mayBeSecret } from '../core/secrets.ts';
import type { Step } from '../steps/definition.ts';
import { planOf, titleOf } from '../steps/inspect.ts';

export const headingOf = (step: Step): StepHeading => ({ type: step.type, title: titleOf(step), line: step.location.line });

/** The heading of a step that has not run. Only typing a word shows whether it is a password, so until then it is left out. */
export const headingAhead = (step: Step): StepHeading => ({
  ...headingOf(step),
  ...(mayBeSecret(planOf(step).types ?? '') && { title: step.type }),
});

export const skippedResult = (step: Step): StepResult => ({
  ...headingAhead(step),
  status: 'skipped',
  durationMs: 0,
  healed: false,
});
