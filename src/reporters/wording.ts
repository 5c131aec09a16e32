import type { Advice, Diagnosis } from '../core/diagnosis.ts';
import type { ScenarioResult, StepHeading } from '../core/events.ts';
import { quoted } from '../core/text.ts';

/** `login.yaml:4  tap "Sign In"` */
export const stepPlace = ({ file }: ScenarioResult, step: StepHeading): string =>
  `${step.file ?? file}:${step.line}  ${step.title}`;

/** A failed scenario in a few lines: the step, what went wrong, the mend, and the likely cause. */
export function failureLines(scenario: ScenarioResult): string[] {
  const { failure, diagnosis } = scenario;
  if (!failure) return [];
  const lines = [failure.step && stepPlace(scenario, failure.step), failure.message, failure.hint];
  return [...lines, diagnosis && causeLine(diagnosis, failure.message)].filter((line) => line !== undefined);
}

/** An explanation that only repeats the error is left out. */
export const causeLine = ({ cause, explanation }: Diagnosis, message: string): string =>
  `cause: ${cause}${message.startsWith(explanation) ? '' : `. ${explanation}`}`;

export function adviceLines({ analysis, fixes, recompile }: Advice): string[] {
  return [
    analysis,
    ...fixes.map(({ field, was, shouldBe }) => `Change ${field}: ${was || '(nothing)'} → ${shouldBe}`),
    ...(recompile === undefined ? [] : [recompile ? 'Compiling again will help.' : 'Compiling again will not help.']),
  ];
}

/** The rest of a diagnosis, after its cause. */
export function evidenceLines({ suspect, suggestion, evidence, actual, diff, advice }: Diagnosis): string[] {
  const facts = [...evidence, ...(actual?.lines.length ? [`On the screen: ${actual.lines.map(quoted).join(', ')}.`] : [])];
  const indented = (lines: string[]) => lines.flatMap((line) => line.split('\n')).map((line) => `  ${line}`);
  return [
    ...(suspect ? [`look first at: the ${suspect}`] : []),
    ...(facts.length ? ['evidence:', ...indented(facts)] : []),
    `suggestion: ${suggestion}`,
    ...(diff ? indented([diff.trimEnd().replaceAll('\r', '')]) : []),
    ...(advice ? [`${advice.model} (${advice.confidence} confidence):`, ...indented(adviceLines(advice))] : []),
  ];
}
