import { join } from 'node:path';
import type { TSchema } from '@sinclair/typebox';
import { MirroirError } from '../core/errors.ts';
import { loadScenario, type Scenario, stepsOf } from '../scenario/load.ts';
import { formatProblem, type Problem } from '../scenario/problems.ts';
import type { WrittenStep } from '../scenario/write.ts';
import { marksOf } from '../steps/fields.ts';
import { stepNamed } from '../steps/registry.ts';
import type { Workspace } from './workspace.ts';

/** A step as YAML would have it: `'home'`, `{ tap: 'General' }`, `{ tap: { text: 'Add', index: 1 } }`. */
export type StepData = string | Record<string, unknown>;

/** Steps as data, or as YAML: a list, or a whole scenario. */
export type StepInput = StepData[] | string;

const SHOWN = 20;

/** In data, only a variable that was given is one. Any other `${` is text. */
function dataAsYaml(steps: StepData[], variables: Record<string, string>): string {
  const plain = (text: string) =>
    text.replace(/\$\{(?:(\w+)\})?/g, (found, name?: string) => (name && Object.hasOwn(variables, name) ? found : `$${found}`));
  const spell = (_: string, value: unknown) => (typeof value === 'string' ? plain(value) : value === null ? {} : value);
  return `steps: [\n ${steps.map((step) => JSON.stringify(step, spell)).join(',\n ')} ]`;
}

/** Checks steps that come from no file. Their files are named from the project's folder, and they see only `variables`. */
export function loadSteps({ cwd, secrets }: Workspace, input: StepInput, variables: Record<string, string>): Scenario {
  const file = join(cwd, '(steps)');
  const isWhole = typeof input === 'string' && /^["']?steps["']?:|^\s*\{/m.test(input) && !/^(\s*#.*\n)*\s*(-\s|\[)/.test(input);
  const text =
    typeof input !== 'string' ? dataAsYaml(input, variables) : isWhole ? input : `steps:\n${input.replace(/^/gm, ' ')}`;
  const scenario = loadScenario(file, { env: variables, secrets, text });
  const places = [...scenario.problems, ...stepsOf(scenario).map(({ location }) => location)];
  for (const place of isWhole ? [] : places.filter((each) => each.file === file))
    Object.assign(place, { line: Math.max(1, place.line - 1), column: Math.max(1, place.column - 1) });
  return scenario;
}

/** Throws one error for all the problems of steps that `loadSteps` read, if there are any. */
export function refuseSteps({ file }: Scenario, input: StepInput, problems: Problem[], cwd: string): void {
  if (!problems.length) return;
  const lines = problems.slice(0, SHOWN).map((problem) => {
    if (problem.file !== file) return formatProblem(problem, cwd);
    const where = typeof input === 'string' ? `line ${problem.line}: ` : input.length > 1 ? `step ${problem.line}: ` : '';
    return `${where}${problem.message}${problem.hint ? `\n  ${problem.hint}` : ''}`;
  });
  throw new MirroirError('bad_input', lines.join('\n'));
}

/** The step's own arguments, and those of the steps that it holds, with `change` applied to all free text. */
export function mapText({ type, args = {} }: WrittenStep, change: (text: string) => string): WrittenStep {
  const walk = (value: unknown, schema: TSchema | undefined): unknown => {
    const { kind } = marksOf(schema);
    if (typeof value === 'string') return schema?.enum || kind === 'file' || kind === 'image' ? value : change(value);
    if (Array.isArray(value)) return value.map((item) => (kind === 'steps' ? mapText(item, change) : walk(item, schema?.items)));
    if (typeof value !== 'object' || value === null) return value;
    // A `run` step also carries the steps of its file, which are not its own.
    const own = Object.entries(value).filter(([key]) => !schema?.properties || Object.hasOwn(schema.properties, key));
    return Object.fromEntries(own.map(([key, each]) => [key, walk(each, schema?.properties?.[key])]));
  };
  return { type, args: walk(args, stepNamed(type)?.args) as WrittenStep['args'] };
}
