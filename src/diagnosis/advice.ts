import type { Advice, Diagnosis } from '../core/diagnosis.ts';
import type { Failure, ScenarioHeading, StepHeading } from '../core/events.ts';
import type { Picture } from '../core/picture.ts';
import type { Progress } from '../core/progress.ts';
import type { Model } from '../models/model.ts';
import { objectIn } from '../models/reply.ts';
import type { Edit } from './scene.ts';

const LIMITS = { logCharacters: 4000, analysis: 2000, fixes: 10 };

/** A failure as a model is told of it. Its pictures have had their secrets blacked out. */
export interface Case {
  scenario: ScenarioHeading;
  compiled: boolean;
  /** The titles of the latest steps. */
  steps: string[];
  step: StepHeading & { index: number; label?: string };
  error: Failure;
  diagnosis: Diagnosis;
  edit?: Edit;
  deviceLog?: string;
  pictures: { note: string; picture: Picture }[];
}

/** The keys that the original mirroir sends keep their names, so that its agents work unchanged. */
function payloadOf({ scenario, compiled, steps, step, error, diagnosis, edit, deviceLog, pictures }: Case) {
  const { cause, explanation, suggestion, evidence, source, diff, expected, actual } = diagnosis;
  return {
    scenarioName: scenario.name,
    scenarioFilePath: scenario.file,
    compiled,
    steps,
    failedSteps: [
      {
        stepIndex: step.index,
        stepType: step.type,
        label: step.label,
        line: step.line,
        yaml: source ?? step.title,
        error: error.message,
        expectedText: expected?.text,
        actualText: actual?.lines,
        deterministicDiagnosis: `${cause}: ${explanation} ${suggestion}`,
        evidence,
        patches: edit && 'relabel' in edit ? [{ field: 'label', was: step.label, shouldBe: edit.relabel }] : [],
        diff,
      },
    ],
    deviceLog: deviceLog?.slice(-LIMITS.logCharacters) || undefined,
    screenshotNotes: pictures.map(({ note }) => note),
  };
}

const textOf = (value: unknown): string => (typeof value === 'string' ? value : (JSON.stringify(value) ?? ''));

/** Any answer is of some use: one that is not the JSON asked for becomes the analysis. */
export function adviceIn(answer: string, model: string): Advice {
  const reply = objectIn(answer);
  const { analysis, suggested_fixes: fixes, recompile, confidence } = reply ?? {};
  return {
    model,
    analysis: (typeof analysis === 'string' ? analysis : answer).slice(0, LIMITS.analysis),
    fixes: (Array.isArray(fixes) ? fixes : [])
      .filter((fix) => typeof fix === 'object' && fix !== null)
      .slice(0, LIMITS.fixes)
      .map(({ field, was, should_be, shouldBe }) => ({
        field: textOf(field),
        was: textOf(was),
        shouldBe: textOf(should_be ?? shouldBe),
      })),
    recompile: typeof recompile === 'boolean' ? recompile : undefined,
    confidence: confidence === 'high' || confidence === 'medium' ? confidence : 'low',
  };
}

/** `prompt` serves unless the model's profile has its own. */
export async function askAdvice(progress: Progress, model: Model, prompt: string, failure: Case): Promise<Advice> {
  const data = payloadOf(failure);
  const message = {
    role: 'user' as const,
    text: JSON.stringify(data, null, 2),
    pictures: failure.pictures.map(({ picture }) => picture),
  };
  const answer = await model.ask(progress, { system: model.profile.system_prompt ?? prompt, messages: [message], data });
  return adviceIn(answer, model.profile.name);
}
