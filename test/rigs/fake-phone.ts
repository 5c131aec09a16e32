import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Progress } from '../../src/core/progress.ts';
import { Secrets } from '../../src/core/secrets.ts';
import { Session } from '../../src/device/session.ts';
import { runScenario } from '../../src/runner/scenario.ts';
import { loadScenario } from '../../src/scenario/load.ts';
import { createReader } from '../../src/vision/reader.ts';
import { scratch } from './context.ts';
import { paint } from './paint.ts';

const ROW = 50;
const CAPABILITIES = `home back appSwitcher spotlight hideKeyboard shake clearText launch resetApp clearState
  installApp grantPermission openUrl setNetwork rotate`.split(/\s+/);

let reader;

/** A heading over rows. A row is a label, or a label and a control at its right. */
export const page = (title, ...rows) => [
  { text: title, y: 90, size: 30, bold: true },
  ...rows.flatMap((row, i) => {
    const [text, control] = [row].flat();
    const y = 160 + i * ROW;
    return control
      ? [
          { text, y },
          { text: control, y, x: 290, id: `${control} ${text}` },
        ]
      : [{ text, y }];
  }),
];

/**
 * A device for testing the engine above the drivers. It shows `items`, logs all input, and calls `on[label]` for a tap.
 * With `lagMs` its frames are that old, as a stream's are; with `partial` it honours requests for rows.
 */
export class FakePhone {
  log = [];
  on = {};
  captures = [];
  #history = [];
  #pictures = new Map();

  constructor(items, { name = 'fake', platform = 'android', lagMs = 0, partial = false } = {}) {
    this.name = name;
    this.#history.push({ at: Number.NEGATIVE_INFINITY, items });
    this.driver = {
      platform,
      ...Object.fromEntries(
        CAPABILITIES.map((each) => [
          each,
          async (_progress, value) => void this.log.push(typeof value === 'string' ? `${each} ${value}` : each),
        ]),
      ),
      ...(lagMs && { nextFrame: () => new Promise(() => {}) }),
      currentApp: async () => ({ id: 'com.example.settings', name: 'Settings' }),
      capture: async (progress, { rows } = {}) => {
        const at = progress.now() - lagMs;
        const picture = await this.#picture(this.#itemsAt(at));
        this.captures.push(rows ? 'rows' : 'full');
        if (!partial || !rows) return { ...picture, at };
        const data = new Uint8Array(picture.data.length);
        const stride = picture.width * picture.channels;
        for (const { top, bottom } of rows) data.set(picture.data.subarray(top * stride, bottom * stride), top * stride);
        return { ...picture, data, rows, at };
      },
      touch: async (_progress, gesture) => this.#touch(gesture),
      key: async (_progress, { key, modifiers }) => void this.log.push(`key ${[...modifiers, key].join('+')}`),
      type: async (_progress, text) => {
        this.log.push(`type ${text}`);
        this.on.type?.(text);
      },
      close: async () => {},
    };
  }

  /** Shows other items, `afterMs` from now. */
  show(items, afterMs = 0) {
    this.#history.push({ at: performance.now() + afterMs, items });
    this.#history.sort((a, b) => a.at - b.at);
  }

  #itemsAt(time) {
    return this.#history.findLast(({ at }) => at <= time).items;
  }

  #picture(items) {
    const key = JSON.stringify(items);
    if (!this.#pictures.has(key)) this.#pictures.set(key, paint(items));
    return this.#pictures.get(key);
  }

  #touch(gesture) {
    const point = gesture.at ?? gesture.from ?? gesture.points[0];
    const [x, y] = [point.x * 390, point.y * 844];
    const hit = this.#itemsAt(performance.now()).findLast(
      (item) => item.text && Math.abs(item.y - 6 - y) < 20 && x >= (item.x ?? 16),
    );
    const id = gesture.kind === 'scroll' ? 'scroll' : (hit?.id ?? hit?.text ?? '(nothing)');
    this.log.push(gesture.kind === 'tap' || gesture.kind === 'scroll' ? id : `${gesture.kind} ${id}`);
    this.on[id]?.(gesture);
  }

  session(secrets = new Secrets()) {
    reader ??= createReader({ env: process.env, homeDir: scratch() });
    return new Session(this.name, this.driver, reader.fork(), secrets);
  }
}

export const flow = (steps) => (Array.isArray(steps) ? `steps:\n${steps.map((step) => `  - ${step}\n`).join('')}` : steps);

/** Writes a scenario, given as steps or as its text, and loads it. */
export function scenarioOf(steps, { cwd = scratch(), env = {}, secrets = new Secrets(), name = 'flow' } = {}) {
  const file = join(cwd, `${name}.yaml`);
  writeFileSync(file, flow(steps));
  return loadScenario(file, { env, secrets });
}

export const runOptions = (cwd, overrides = {}) => ({
  id: 0,
  attempt: 0,
  cwd,
  folder: join(cwd, 'results'),
  env: process.env,
  timeoutMs: 10_000,
  compiled: { replay: true, record: false },
  emit() {},
  ...overrides,
});

/** Runs real YAML on the phone. Pass the same `cwd` to replay what `compile: true` wrote. */
export async function play(
  phone,
  steps,
  { cwd = scratch(), env = {}, compile = false, progress = new Progress(), ...overrides } = {},
) {
  const secrets = new Secrets();
  const scenario = scenarioOf(steps, { cwd, env, secrets });
  if (scenario.problems.length) throw new Error(JSON.stringify(scenario.problems));
  const session = phone.session(secrets);
  if (compile) await session.reader.warmUp(progress, []);
  return runScenario(
    progress,
    scenario,
    session,
    runOptions(cwd, { ...(compile && { compiled: { replay: false, record: true } }), ...overrides }),
  );
}
