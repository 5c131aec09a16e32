import type { Static, TObject } from '@sinclair/typebox';
import type { Capability } from '../core/driver.ts';
import type { Artifact } from '../core/events.ts';
import type { Picture } from '../core/picture.ts';
import type { Progress } from '../core/progress.ts';
import type { Device } from '../device/device.ts';
import type { Target } from '../device/target.ts';

export interface Location {
  file: string;
  line: number;
  column: number;
}

/** A text with `{name}` holes that `remember` fills while the scenario runs. */
export interface Template {
  /** The keys down to the argument. */
  path: string[];
  parts: (string | { name: string })[];
}

/** A checked step of a scenario, with its variables filled in. */
export interface Step {
  definition: StepDefinition;
  /** The name as written, which may be an alias. */
  type: string;
  args: Record<string, unknown>;
  location: Location;
  templates: Template[];
  /** The `{names}` that this step must fill, when it is a `remember` in prose. */
  asks?: string[];
}

/** Answers a `remember` in prose: the value of each name, from the screen and its text. */
export type ScreenReader = (
  progress: Progress,
  question: { prompt: string; names: string[]; picture: Picture; lines: string[] },
) => Promise<Record<string, string>>;

export interface StepContext {
  device: Device;
  progress: Progress;
  step: Step;
  /** `--timeout`. */
  timeoutMs: number;
  /** What `{name}` stands for. */
  remembered: Map<string, string>;
  /** Set by `--model`. */
  askModel: ScreenReader | undefined;
  /** Runs a list that one of this step's fields holds, and throws what its first failing step threw. */
  runSteps(field: string, options?: { repeating?: Target }): Promise<void>;
  /** Later steps go to the device of that name. */
  switchTo(device: string): Promise<void>;
  /** Saves a file among the scenario's results, and says where. */
  save(kind: Artifact['kind'], name: string, extension: string, data: Buffer): Promise<string>;
  warn(message: string): void;
}

export interface Outcome {
  skipped?: boolean;
  message?: string;
  data?: Record<string, unknown>;
}

/** Everything about one step. YAML checking, the editor schema, the runner, the reference, MCP and the CLI all go by it. */
export interface StepDefinition<Args extends TObject = TObject> {
  name: string;
  aliases?: string[];
  summary: string;
  /** Made by `fields`, which also names the field that a bare value fills. */
  args: Args;
  effect: 'read' | 'input' | 'destructive';
  /** Its input goes to the field that has the focus. */
  keys?: boolean;
  /** What the driver must be able to do, whatever the arguments. */
  needs?: Capability[];
  /** YAML list items. Tests run each of them. */
  examples: string[];
  /** Throws `bad_input` for what the schema cannot say. */
  check?(args: Static<Args>): void;
  /** What a run must know before its first gesture. */
  plan?(args: Static<Args>): Plan;
  /** What follows the name in reports. By default: the target, or the bare field. */
  describe?(args: Static<Args>): string;
  // biome-ignore lint/suspicious/noConfusingVoidType: most steps have nothing to return
  run(context: StepContext, args: Static<Args>): Promise<Outcome | void>;
}

export interface Plan {
  /** Needed for these arguments, besides `needs`. */
  needs?: Capability[];
  /** Text that goes into the focused field. */
  types?: string;
  /** It may move the focus to the next field. */
  leavesField?: boolean;
  /** The app that it opens or acts on. */
  app?: string;
  /** The `{name}` that it fills, or `true` for any that a model is asked for. */
  fills?: string | true;
  /** A scenario file whose steps become this step's `steps`, and whose `after` steps its `after`. */
  includes?: { file: string; env: Record<string, string> };
  /** The device that later steps go to. */
  device?: string;
}

export const defineStep = <Args extends TObject>(definition: StepDefinition<Args>): StepDefinition<Args> => definition;
