import { type Static, type TProperties, Type } from '@sinclair/typebox';
import type { StepResult } from '../core/events.ts';
import type { Box, Size } from '../core/geometry.ts';
import type { Gesture } from '../core/gestures.ts';

const LONGEST_TOUCH_MS = 60_000;

const object = <Fields extends TProperties>(fields: Fields) => Type.Object(fields, { additionalProperties: false });
const text = (maxLength: number, minLength = 1) => Type.String({ minLength, maxLength });
const oneOf = <const Name extends string>(...names: Name[]) => Type.Unsafe<Name>({ type: 'string', enum: names });

const fraction = Type.Number({ minimum: 0, maximum: 1 });
const point = { x: fraction, y: fraction };
const box = object({ left: fraction, top: fraction, right: fraction, bottom: fraction });
const device = text(2000);
const file = text(1000);
const draft = { file, text: text(1 << 20, 0) };
const env = Type.Record(Type.String(), Type.String(), { default: {} });
const waypoint = object({ ...point, ms: Type.Number({ minimum: 0, maximum: LONGEST_TOUCH_MS }) });

/** What the page may ask, each as a POST of JSON. Points and boxes are in screen fractions. */
export const REQUESTS = {
  devices: object({}),
  connect: object({ device: Type.Optional(device) }),
  stop: object({}),

  touch: object({ device, stroke: Type.Array(waypoint, { minItems: 1, maxItems: 5000 }) }),
  scroll: object({ device, at: object(point), by: object({ x: Type.Number(), y: Type.Number() }) }),
  type: object({ device, text: text(10_000) }),
  key: object({ device, key: text(60) }),
  press: object({ device, button: oneOf('home', 'back', 'appSwitcher') }),
  startRecording: object({ device, file }),
  stopRecording: object({ device }),

  read: object({ device }),
  inspect: object({ device, at: object(point) }),
  crop: object({ device, box }),
  stepOn: object({ finding: text(40), type: oneOf('tap', 'wait_for', 'assert_visible'), file }),
  freeze: object({ device }),
  mark: object({ regions: Type.Array(box, { maxItems: 20 }), note: text(4000, 0) }),
  thaw: object({}),

  files: object({}),
  open: object({ file }),
  check: object({ ...draft, env }),
  save: object({ ...draft, version: text(64, 0) }),
  run: object({ device, ...draft, env, line: Type.Optional(Type.Integer({ minimum: 1 })) }),

  models: object({}),
  goal: object({ device, goal: text(4000), model: text(200) }),
  answer: object({ question: text(40), allow: Type.Boolean() }),
};

export type CallName = keyof typeof REQUESTS;
export type Request<Name extends CallName> = Static<(typeof REQUESTS)[Name]>;

/** A place on the screen, and the step that would touch it. */
export interface Finding {
  id: string;
  /** What OCR reads there. */
  read?: string;
  step: string;
  /** What the target selects, in the frame's pixels. */
  box: Box;
  /** Only a touch can use it. */
  isPoint: boolean;
}

export interface LineProblem {
  line: number;
  column: number;
  message: string;
  hint?: string;
  warning: boolean;
}

interface Answers {
  devices: { device: string; description: string; problem?: string }[];
  connect: { device: string; buttons: string[] };
  read: { text: string; box: Box }[];
  inspect: Finding;
  crop: Finding;
  stepOn: string;
  files: { files: string[]; fresh: string };
  open: { text: string; version: string };
  check: { problems: LineProblem[]; steps: number[]; variables: string[] };
  save: { conflict?: string; version: string };
  /** Whether it passed. */
  run: boolean;
  models: { names: string[]; chosen?: string };
  /** The path that reached it, as a YAML list. */
  goal: string;
}

export type Answer<Name extends CallName> = Name extends keyof Answers ? Answers[Name] : unknown;

export interface Refusal {
  code: string;
  message: string;
  hint?: string;
}

export interface LiveStep extends Omit<StepResult, 'status' | 'steps'> {
  status: StepResult['status'] | 'running';
  steps?: LiveStep[];
}

/** The steps of a device's last scenario, and whatever was run on it since. */
export interface Run {
  device: string;
  /** The scenario's, while the steps are its own. */
  file?: string;
  status?: string;
  summary: string;
  steps: LiveStep[];
}

export interface LogLine {
  /** Milliseconds since 1970. */
  time: number;
  device?: string;
  status?: string;
  text: string;
}

export interface Frozen extends Size {
  picture: string;
  regions: Box[];
  note: string;
}

export interface State {
  connected: string[];
  recording: string[];
  /** The devices on which a run from the page is under way. */
  running: string[];
  /** An MCP server shares the devices. */
  agent: boolean;
  frozen?: Frozen;
  /** The destructive steps that wait for the user's word. */
  questions: { id: string; text: string }[];
}

/** What the server tells every page, as server-sent events. */
export type News =
  | { type: 'state'; state: State }
  | { type: 'run'; run: Run }
  | { type: 'log'; lines: LogLine[]; replace?: boolean }
  | { type: 'gesture'; device: string; gesture: Gesture }
  | { type: 'recorded'; device: string; steps: string }
  | { type: 'stopped' };
