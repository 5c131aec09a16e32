import { Type } from '@sinclair/typebox';
import { newScenarioPath, scenarioForAgent, scenariosForAgent } from '../app/agent-scenarios.ts';
import { toolNameOf } from '../app/permissions.ts';
import type { StepData, StepInput } from '../app/step-input.ts';
import { MirroirError } from '../core/errors.ts';
import { displayPath } from '../core/files.ts';
import { counted, duration } from '../core/text.ts';
import { fields, Text } from '../steps/fields.ts';
import { stepDefinitions } from '../steps/registry.ts';
import { stepLines, withScreen } from './replies.ts';
import { defineTool, type Tool } from './tool.ts';

const Name = Text('A name from list_scenarios.');

/** A model that knows the tool `type_text` will write that for the step `type`. */
function withStepNames(steps: StepData[]): StepData[] {
  const stepName = (name: string) => stepDefinitions.find((definition) => toolNameOf(definition) === name)?.name ?? name;
  const inner = (args: unknown) => {
    const lists = Object.entries(args ?? {}).filter(
      ([key, list]) => ['steps', 'then', 'else'].includes(key) && Array.isArray(list),
    );
    return lists.length
      ? { ...Object(args), ...Object.fromEntries(lists.map(([key, list]) => [key, withStepNames(list as StepData[])])) }
      : args;
  };
  return steps.map((step) =>
    typeof step === 'string'
      ? stepName(step)
      : Object.fromEntries(Object.entries(step ?? {}).map(([name, args]) => [stepName(name), inner(args)])),
  );
}

const runSteps = defineTool({
  name: 'run_steps',
  description:
    'Do several steps in one call. Steps take the fields of their tools, with `point: [x, y]` as fractions for id, x and y. ' +
    'Also: condition {if_visible|if_not_visible, then, else}, repeat {times|while_visible|until_visible, max, steps}.',
  args: fields({
    steps: Type.Unsafe<StepInput>({
      anyOf: [{ type: 'array', items: { anyOf: [{ type: 'object' }, { type: 'string' }] } }, { type: 'string' }],
      description: 'A list or its YAML: [{"launch":"Shop"},{"tap":"Search"},{"type":"lamp"},{"wait_for":"Add"},"back","home"]',
    }),
    keep_going: Type.Optional(Type.Boolean({ description: 'Go on after a step fails.' })),
  }),
  effect: 'input',
  run: (call, { steps, keep_going }) =>
    call.take(async (turn) => {
      const { history } = turn.handset;
      const first = history.last + 1;
      const { results, error } = await turn.run(typeof steps === 'string' ? steps : withStepNames(steps), {
        keepGoing: keep_going,
        onEvent: call.onEvent,
      });
      const kept = history.last >= first ? [`(steps ${first} to ${history.last})`] : [];
      return withScreen(turn, [...stepLines(results, error), ...kept], error, { acted: false });
    }),
});

const runScenario = defineTool({
  name: 'run_scenario',
  description: 'Run a saved scenario.',
  args: fields({
    name: Name,
    env: Type.Optional(
      Type.Unsafe<Record<string, string>>({
        type: 'object',
        additionalProperties: { type: 'string' },
        description: 'Its variables.',
      }),
    ),
  }),
  effect: 'input',
  run: (call, { name, env }) =>
    call.take(async (turn) => {
      const result = await turn.runScenario({ scenario: name, env, onEvent: call.onEvent });
      const { status, mode, durationMs, ocrCalls, before = [], steps, after = [], failure, diagnosis, warnings } = result;
      const lines = [
        `${result.name}: ${status} (${mode}, ${duration(durationMs)}, ${counted(ocrCalls, 'OCR call')})`,
        ...stepLines([...before, ...steps, ...after], failure),
        ...(diagnosis ? [`Cause (${diagnosis.cause}): ${diagnosis.explanation} ${diagnosis.suggestion ?? ''}`.trim()] : []),
        ...warnings.map((warning) => `warning: ${warning}`),
      ];
      return withScreen(turn, lines, failure, { acted: false });
    }),
});

const saveScenario = defineTool({
  name: 'save_scenario',
  description:
    'Save the steps that passed as a compiled scenario, which `mirroir test` replays with no model. End with an assertion first.',
  args: fields({
    name: Text('Its name.'),
    description: Type.Optional(Text('What it checks.')),
    from: Type.Optional(
      Type.Integer({ minimum: 1, description: 'The first step to keep. By default, the one after the last save.' }),
    ),
    to: Type.Optional(Type.Integer({ minimum: 1 })),
    overwrite: Type.Optional(Type.Boolean()),
  }),
  effect: 'destructive',
  run: (call, { name, description, from, to, overwrite }) =>
    call.take(async ({ handset: { history, owner } }) => {
      const { cwd } = owner.workspace;
      if (from !== undefined && to !== undefined && to < from) throw new MirroirError('bad_input', 'to is before from');
      const file = newScenarioPath(owner, name, overwrite);
      const saved = await history.save(file, { name, description }, { from: from ?? history.lastSaved + 1, to });
      return [
        `Saved ${counted(saved.steps, 'step')} as ${displayPath(file, cwd)}${saved.compiledFile ? ', compiled' : ''}.`,
        saved.uncompiled > 0 && 'The scenarios that it runs will be read with OCR until `mirroir compile` is run.',
        saved.variables.length > 0 && `Running it needs these variables: ${saved.variables.join(', ')}.`,
        saved.text,
      ]
        .filter(Boolean)
        .join('\n');
    }),
});

const listScenarios = defineTool({
  name: 'list_scenarios',
  description: 'List the saved scenarios.',
  args: fields({}),
  effect: 'read',
  deviceless: true,
  async run({ handsets }) {
    const lines = scenariosForAgent(handsets).map(({ id, name, description, compiled, problems }) => {
      const state = problems ? ` [${counted(problems, 'problem')}]` : compiled === 'fresh' ? ' [compiled]' : '';
      return `${id}${state}: ${[name, description].filter(Boolean).join('. ')}`.replace(/\s+/g, ' ');
    });
    return lines.join('\n') || 'There are no scenarios yet.';
  },
});

const getScenario = defineTool({
  name: 'get_scenario',
  description: "Read a scenario's YAML.",
  args: fields({ name: Name }),
  effect: 'read',
  deviceless: true,
  async run({ handsets }, { name }) {
    const { file, compiled, text } = scenarioForAgent(handsets, name);
    return `# ${file}${{ none: '', stale: ' (its compiled file is stale)', fresh: ' (compiled)' }[compiled]}\n${text}`;
  },
});

export const flowTools: Tool[] = [runSteps, runScenario, saveScenario, listScenarios, getScenario];
