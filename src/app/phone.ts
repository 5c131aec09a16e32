import { resolve } from 'node:path';
import type { Static } from '@sinclair/typebox';
import { MirroirError } from '../core/errors.ts';
import type { ScenarioResult, StepResult } from '../core/events.ts';
import { writeWhole } from '../core/files.ts';
import { editPicture } from '../core/picture.ts';
import type { Progress } from '../core/progress.ts';
import type { Target } from '../device/target.ts';
import type { StepDefinition } from '../steps/definition.ts';
import { marksOf } from '../steps/fields.ts';
import * as steps from '../steps/index.ts';
import { type Action, actions, perform } from './actions.ts';
import { runAimed, standsAlone } from './aiming.ts';
import type { Handset } from './handset.ts';
import type { Saved } from './history.ts';
import type { Place } from './look.ts';
import type { Element } from './sight.ts';
import { loadSteps, type StepInput } from './step-input.ts';
import type { StepsOutcome, Turn } from './turn.ts';

type Steps = Omit<typeof steps, 'condition' | 'repeat' | 'run' | 'target' | 'screenshot'>;
type ArgsOf<Definition extends Pick<StepDefinition, 'args'>> = Static<Definition['args']>;

/** A pixel, or an element of the last `describe`. */
type Spot = { x: number; y: number } | { id: string };
/** A field that holds a target also takes a label or a spot. */
type Loose<Args> = { [Key in keyof Args]: 'text' extends keyof NonNullable<Args[Key]> ? Args[Key] | string | Spot : Args[Key] };
/** What a bare value fills, as in YAML. */
type Bare<Args> = 'point' extends keyof Args
  ? string | string[] | Spot
  : 'text' extends keyof Args
    ? string
    : Args[keyof Args & ('direction' | 'app' | 'url' | 'key' | 'mode' | 'orientation' | 'seconds' | 'file' | 'path' | 'prompt')];
type StepMethod<Args> = keyof Args extends never
  ? () => Promise<StepResult>
  : (value: NonNullable<Bare<Args>> | Loose<Args>, options?: Partial<Loose<Args>>) => Promise<StepResult>;
type StepMethods = { [Name in keyof Steps]: StepMethod<ArgsOf<Steps[Name]>> };

type DataOf<Name extends keyof typeof actions> = ReturnType<(typeof actions)[Name]['run']>;

/** A device for a script or a test. Every method waits its turn, and rejects with a `MirroirError`. */
export interface Phone extends StepMethods {
  readonly name: string;
  /** Every line of text, in the screen's pixels. */
  describe(): Promise<{ width: number; height: number; elements: Element[] }>;
  /** Every match on the screen now, best first. */
  find(label: string | RegExp, options?: { exact?: boolean }): Promise<Place[]>;
  /** Judges the settled screen, as `condition` does. */
  isVisible(target: string | Omit<Target, 'point' | 'offset' | 'timeout' | 'optional' | 'first'>): Promise<boolean>;
  /** A PNG, with secrets blacked out. It is also saved, if a file is named. */
  screenshot(file?: string): Promise<Buffer>;
  /** Steps as data or as YAML, with `condition`, `repeat` and the rest. */
  run(steps: StepInput): Promise<StepResult[]>;
  runScenario(name: string, env?: Record<string, string>): Promise<ScenarioResult>;
  /** Writes the steps that have passed as a compiled scenario. */
  saveScenario(file: string, header?: { name?: string; description?: string; tags?: string[] }): Promise<Saved>;
  /** Keeps a value out of results, errors, pictures and saved scenarios, and gives it back. */
  secret(value: string): string;
  startRecording(name?: string): Promise<void>;
  /** Says where the MP4 is. */
  stopRecording(): Promise<string>;
  getOrientation(): DataOf<'getOrientation'>;
  currentApp(): DataOf<'currentApp'>;
  listApps(): DataOf<'listApps'>;
  uiDump(): DataOf<'uiDump'>;
  uninstallApp(app: string): DataOf<'uninstallApp'>;
  pushFile(local: string, remote: string): DataOf<'pushFile'>;
  pullFile(remote: string, local?: string): DataOf<'pullFile'>;
  shell(command: string): DataOf<'shell'>;
  /** Frees the device. */
  close(): Promise<void>;
}

/** An element or a match carries its text and box too, but is meant as a place. */
function spotOf(value: unknown): unknown {
  if (typeof value !== 'object' || value === null || !('box' in value)) return value;
  const { id, x, y } = value as Partial<Element>;
  return id === undefined ? { x, y } : { id };
}

function argsOf({ name, args: schema }: StepDefinition, value: unknown, options: object = {}): Record<string, unknown> {
  const { bare, bareList } = marksOf(schema);
  const isFields = value === undefined || (typeof value === 'object' && !Array.isArray(value));
  const field = Array.isArray(value) && typeof value[0] !== 'string' ? bareList : bare;
  if (!isFields && !field) throw new MirroirError('bad_input', `${name} takes no bare value`);
  const args = { ...(isFields ? (spotOf(value) as object) : { [field!]: value }), ...options };
  return Object.fromEntries(Object.entries(args).flatMap(([key, each]) => (each === undefined ? [] : [[key, spotOf(each)]])));
}

function passed({ results, error }: StepsOutcome): StepResult[] {
  if (error) throw error;
  return results;
}

export function phoneOf(progress: Progress, handset: Handset, close: () => Promise<void>): Phone {
  const { workspace, guard, options } = handset.owner;
  const { cwd, secrets } = workspace;

  async function take<T>(work: (turn: Turn) => Promise<T>): Promise<T> {
    try {
      return await handset.take(progress, work);
    } catch (error) {
      if (!(error instanceof MirroirError)) throw error;
      const { message, hint, evidence } = secrets.maskAll({ message: error.message, hint: error.hint, evidence: error.evidence });
      // Made after an await, its stack leads to the caller's own line.
      throw new MirroirError(error.code, message, { hint, evidence });
    }
  }
  const looking = <T>(permission: string, work: (turn: Turn) => Promise<T>) =>
    take((turn) => {
      guard.permissions.demand(permission);
      return work(turn);
    });

  /** Read as a step's target would be, with its variables and its file. */
  function checkedTarget(method: string, target: unknown): Target {
    const {
      problems: [problem],
      steps: [step],
    } = loadSteps(workspace, [{ assert_not_visible: target }], options.variables ?? {});
    if (problem) throw new MirroirError('bad_input', problem.message.replace('assert_not_visible', method), problem);
    return step!.args;
  }

  const stepMethods = Object.entries<StepDefinition>(steps)
    .filter(([, definition]) => standsAlone(definition))
    .map(([method, definition]) => [
      method,
      (value?: unknown, more?: object) =>
        take(async (turn) => passed(await runAimed(turn, definition, argsOf(definition, value, more)))[0]),
    ]);
  const actionMethods = Object.entries(actions as Record<string, Action>).map(([method, action]) => [
    method,
    (...values: unknown[]) => {
      const args = Object.keys(action.args.properties).flatMap((key, i) => (values[i] === undefined ? [] : [[key, values[i]]]));
      return take((turn) => perform(turn, action, Object.fromEntries(args)));
    },
  ]);

  const own: Omit<Phone, keyof StepMethods | keyof typeof actions> = {
    name: handset.name,
    describe: () =>
      looking('describe_screen', async (turn) => {
        const { width, height, elements } = await turn.look();
        return { width, height, elements: structuredClone(elements) };
      }),
    find: (label, { exact } = {}) =>
      looking('find', async (turn) => {
        if (label instanceof RegExp && label.ignoreCase)
          throw new MirroirError('bad_input', 'find takes no pattern with the i flag');
        const target = checkedTarget('find', label instanceof RegExp ? { regex: label.source } : { text: label, exact });
        return (await turn.find([target])).matches[0]!;
      }),
    isVisible: (target) =>
      take(async (turn) => (await (await turn.device('find')).judge(checkedTarget('isVisible', target))) !== undefined),
    screenshot: (file) =>
      looking('screenshot', async (turn) => {
        const png = await (await editPicture((await turn.look({ ocr: false })).picture)).png({ compressionLevel: 3 }).toBuffer();
        if (file !== undefined) await writeWhole(resolve(cwd, file), png);
        return png;
      }),
    run: (input) => looking('run_steps', async (turn) => passed(await turn.run(input))),
    runScenario: (scenario, env) =>
      take(async (turn) => {
        const result = await turn.runScenario({ scenario, env });
        const { failure, file } = result;
        if (!failure) return result;
        throw new MirroirError(
          failure.code,
          `${failure.step?.file ?? file}:${failure.step?.line ?? 1}: ${failure.message}`,
          failure,
        );
      }),
    saveScenario: (file, header) => looking('save_scenario', () => handset.history.save(resolve(cwd, file), header)),
    secret(value) {
      secrets.add(value);
      return value;
    },
    startRecording: (name) => take((turn) => handset.filming.start(turn, name)),
    stopRecording: () => take((turn) => handset.filming.stop(turn.progress)),
    close,
  };
  return { ...Object.fromEntries([...stepMethods, ...actionMethods]), ...own };
}
