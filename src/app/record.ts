import { once } from 'node:events';
import { accessSync, constants, existsSync, mkdirSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { MirroirError, messageOf, toMirroirError } from '../core/errors.ts';
import { displayPath, writeWhole } from '../core/files.ts';
import type { Progress } from '../core/progress.ts';
import { Recorder } from '../recorder/recorder.ts';
import type { Choice } from '../recorder/target-at.ts';
import { literal, scenarioText, stepsText, type WrittenStep } from '../scenario/write.ts';
import { Devices } from './devices.ts';
import { chooseTargets } from './targets.ts';
import type { Workspace } from './workspace.ts';

export { Recorder, type RecorderOptions } from '../recorder/recorder.ts';
export { withSavedImage } from '../recorder/scribe.ts';
export type { Choice };

const STOP_MS = 5000;

export interface RecordOptions {
  device?: string;
  /** A file, or `-` for none. */
  output: string;
  force?: boolean;
  name?: string;
  description?: string;
  app?: string;
  ocr: boolean;
  locale?: string;
}

export interface Recording {
  /** The scenario, unless nothing was done. */
  text: string | undefined;
  steps: WrittenStep[];
  variables: string[];
  /** The file holds all of it. */
  saved: boolean;
  /** What ended it, if the person did not. */
  fault: MirroirError | undefined;
}

/** Refuses now what would otherwise be found out after the work of recording. */
function requireWritable(file: string, name: string, force: boolean): void {
  if (existsSync(file) && !(force && statSync(file).isFile()))
    throw new MirroirError('bad_input', `${name} exists already`, {
      hint: 'Name another file with -o, or replace it with --force.',
    });
  try {
    mkdirSync(dirname(file), { recursive: true });
    accessSync(dirname(file), constants.W_OK);
  } catch (cause) {
    throw new MirroirError('setup', `Cannot write ${name}: ${messageOf(cause)}`, { cause, hint: 'Name another file with -o.' });
  }
}

const unobservable = (name: string) =>
  new MirroirError('unsupported', `${name} cannot report a person's input`, {
    hint: 'Record it on the page of "mirroir studio", or use android, mirroring, window: or web:.',
  });

/** Records until `progress` is aborted or the device goes. The file is saved after every step. */
export async function recordScenario(progress: Progress, workspace: Workspace, options: RecordOptions): Promise<Recording> {
  const { cwd, notify } = workspace;
  const file = options.output === '-' ? undefined : resolve(cwd, options.output);
  if (file) requireWritable(file, displayPath(file, cwd), options.force ?? false);
  const folder = file ? dirname(file) : cwd;
  const [name, description, app] = [options.name ?? 'Recorded scenario', options.description, options.app].map(
    (text) => text && literal(text),
  );
  const textOf = (steps: WrittenStep[]) => scenarioText({ name, description, app, locale: options.locale }, steps, folder);

  const target = (await chooseTargets(progress, workspace, options.device === undefined ? [] : [options.device]))[0]!;
  if (!target.definition.capabilities.includes('observe')) throw unobservable(target.name);
  const devices = new Devices(workspace);
  let recorder: Recorder | undefined;
  let fault: MirroirError | undefined;
  let saving = Promise.resolve(false);
  const ended = new AbortController();
  const end = (error: unknown) => {
    fault ??= toMirroirError(error);
    ended.abort();
  };
  const save = async (path: string, steps: WrittenStep[]) => {
    try {
      await writeWhole(path, textOf(steps));
      return true;
    } catch (error) {
      end(error);
      return false;
    }
  };
  try {
    const session = await devices.connect(progress, target);
    if (!session.driver.observe) throw unobservable(target.name);
    session.locale = options.locale;
    const started = await Recorder.start(progress, session, {
      ocr: options.ocr,
      imageDir: join(folder, 'images'),
      onFault: end,
      onStep(step) {
        notify(`  ${stepsText([step], folder).trimEnd()}`);
        if (file) saving = saving.then(() => save(file, started.steps));
      },
    });
    recorder = started;
    const stopObserving = await session.driver.observe(progress, (input) => started.feed(input), end);
    notify(`Recording ${session.name}. Press Ctrl-C here to finish.`);

    const over = AbortSignal.any([progress.signal, ended.signal]);
    if (!over.aborted) await once(over, 'abort');
    await progress.detached().sleep(STOP_MS, stopObserving());
    const steps = await started.stop();
    const saved = await saving;
    // Closing the browser's window is as good an ending as Ctrl-C, which may itself have ended a driver's tools.
    const natural = fault?.code === 'device_lost' && (progress.signal.aborted || session.driver.platform === 'web');
    return {
      text: steps.length ? textOf(steps) : undefined,
      steps,
      variables: started.variables,
      saved,
      fault: natural ? undefined : fault,
    };
  } finally {
    await recorder?.stop();
    await devices.closeAll(progress);
  }
}
