import { existsSync } from 'node:fs';
import type { Diagnosis } from '../core/diagnosis.ts';
import { messageOf, toMirroirError } from '../core/errors.ts';
import { decodeText, displayPath } from '../core/files.ts';
import { fromRect, NO_HINTS } from '../core/hints.ts';
import { editPicture } from '../core/picture.ts';
import type { Progress } from '../core/progress.ts';
import { MASK } from '../core/secrets.ts';
import { withoutSecrets } from '../device/snapshot.ts';
import { askAdvice, type Case } from '../diagnosis/advice.ts';
import { diagnose } from '../diagnosis/diagnose.ts';
import { ScenarioText } from '../diagnosis/edit.ts';
import { drawExpected } from '../diagnosis/expected.ts';
import { byErrorAlone, unknown } from '../diagnosis/rules/faults.ts';
import type { Edit, Scene } from '../diagnosis/scene.ts';
import type { Model } from '../models/model.ts';
import type { Incident } from '../runner/evidence.ts';
import type { Fault } from '../runner/executor.ts';
import { LIMITS } from '../scenario/limits.ts';
import { stepsOf } from '../scenario/load.ts';
import { readLimited, sha256 } from '../scenario/source.ts';
import { marksOf } from '../steps/fields.ts';
import { labelsFor, planOf, titleOf } from '../steps/inspect.ts';
import { sceneOf } from './scene.ts';
import type { Workspace } from './workspace.ts';

const DIAGNOSE_MS = 30_000;

export interface Adviser {
  model: Model;
  prompt: string;
}

/** The step's YAML and the edit to it, unless either could show a secret. */
function inSource({ cwd, secrets }: Workspace, { scenario }: Incident, { step }: Fault, edit?: Edit, label?: string) {
  const { definition, location } = step;
  const bytes = existsSync(location.file) ? readLimited(location.file, LIMITS.fileBytes) : undefined;
  // The file may have been edited during the run, or the scenario given as text.
  if (!bytes || sha256(bytes) !== scenario.sources.get(location.file) || planOf(step).types !== undefined) return {};
  const text = new ScenarioText(decodeText(bytes));
  const sharing = stepsOf(scenario).filter(
    (other) => label !== undefined && other.location.file === location.file && labelsFor(other).includes(label),
  );
  // Where the label still served an earlier step, a later one may mean that other place too.
  const others = sharing.some((other) => other.location.line < location.line) ? [] : sharing.map((other) => other.location);
  const isTarget = marksOf(definition.args).kind === 'target';
  const fits = (each: Edit) =>
    'set' in each
      ? isTarget && Object.keys(each.set).every((key) => key in definition.args.properties)
      : 'relabel' in each || isTarget || !each.sameTarget;
  const diff = edit && fits(edit) ? text.diff(displayPath(location.file, cwd), edit, location, label, others) : undefined;
  const safe = (yaml?: string) => (yaml && !secrets.showsIn(yaml) && !yaml.includes(MASK) ? yaml : undefined);
  return { source: safe(text.sourceOf(location).trimEnd()), diff: safe(diff) };
}

/** The pictures of a failure that may leave the process: the expected screen is saved, and all may go to a model. */
async function picturesOf(progress: Progress, incident: Incident, { session }: Fault, scene: Scene, forModel: boolean) {
  const { hint, frame, inputs } = scene;
  const scope = { session, progress, hints: NO_HINTS };
  if (hint) {
    const expected = await editPicture(await withoutSecrets(scope, { ...(await drawExpected(hint, frame)), at: frame.at }));
    await incident.save('expected', 'expected', 'png', await expected.png({ compressionLevel: 3 }).toBuffer());
  }
  const last = inputs.at(-1);
  const frames = [
    ...(last?.before && !last.before.rows ? [{ note: `The screen before ${last.step}`, seen: last.before }] : []),
    { note: 'The screen at the failure', seen: frame },
  ];
  return forModel
    ? Promise.all(frames.map(async ({ note, seen }) => ({ note, picture: await withoutSecrets(scope, seen) })))
    : [];
}

/** Says why a scenario failed. Whatever goes wrong on the way is a warning, and leaves a plainer diagnosis. */
export async function explain(outer: Progress, workspace: Workspace, incident: Incident, adviser?: Adviser): Promise<Diagnosis> {
  const { error, fault, frame, warn } = incident;
  const certain = byErrorAlone(error);
  let finding = certain ?? unknown(error);
  let scene: Scene | undefined;
  let pictures: Case['pictures'] = [];
  let written: Pick<Diagnosis, 'source' | 'diff'> = {};
  try {
    if (fault && frame && !certain && error.exitCode === 1) {
      await outer.within(DIAGNOSE_MS, 'The diagnosis', async (progress) => {
        scene = await sceneOf(progress, incident, fault, frame);
        finding = await diagnose(scene);
        pictures = await picturesOf(progress, incident, fault, scene, adviser !== undefined);
      });
    }
    if (fault) written = inSource(workspace, incident, fault, finding.edit, scene?.label);
  } catch (cause) {
    if (!outer.signal.aborted) warn(`The diagnosis is incomplete: ${messageOf(cause)}`);
  }

  const { edit, boxes = [], evidence = [], ...verdict } = finding;
  const { wanted } = error.evidence;
  const at = scene?.hint?.at;
  const diagnosis: Diagnosis = {
    ...verdict,
    evidence,
    ...written,
    expected: wanted ? { text: error.code === 'still_visible' ? `no ${wanted}` : wanted, box: at && fromRect(at) } : undefined,
    actual: frame && { width: frame.width, height: frame.height, lines: scene?.lines.map(({ text }) => text) ?? [], boxes },
  };
  // A model can add nothing about a device that has gone.
  if (!adviser || !fault || error.exitCode !== 1 || outer.signal.aborted) return diagnosis;

  const { heading, compiled, trail, deviceLog } = incident;
  const steps = trail.steps.map(titleOf);
  const step = { ...fault.heading, index: Number(/\d+/.exec(fault.path)?.[0]), label: scene?.label };
  try {
    const told = { scenario: heading, compiled, steps, step, error, diagnosis, edit, deviceLog, pictures };
    return { ...diagnosis, advice: await askAdvice(outer, adviser.model, adviser.prompt, told) };
  } catch (cause) {
    const { message, hint } = toMirroirError(cause);
    if (!outer.signal.aborted) warn(`No advice from the model. ${message}${hint ? `. ${hint}` : ''}`);
    return diagnosis;
  }
}
