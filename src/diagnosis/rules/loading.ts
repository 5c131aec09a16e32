import { heightOf, overlaps, widthOf } from '../../core/geometry.ts';
import { duration, quoted } from '../../core/text.ts';
import { pointSize } from '../../vision/pixels.ts';
import { movingPlaces } from '../motion.ts';
import { placeOf } from '../reading.ts';
import type { Finding, Rule, Scene } from '../scene.ts';

const WAITING =
  'please wait|one moment|just a moment|loading|chargement|cargando|carregando|wird geladen|загрузка|加载中|読み込み中';
/** These count only before an ellipsis: without one they may be a heading. */
const WORKING =
  '(sign|logg|connect|sav|send|process|fetch|search|updat|upload|download|sync|verify|prepar|check|start|submitt|install|refresh)ing';
/** OCR may read a spinner as a letter before the words. */
const BUSY = new RegExp(`^(\\S{1,2} )?((${WAITING})(?!.*(fail|error)).{0,12}|${WORKING}.{0,24}(\\.{2,}|…))$`, 'iu');
const SPINNER_POINTS = 120;
/** A screen with no more lines than this is a placeholder, whatever moves on it. */
const FEW_LINES = 3;
const LONGER_SECONDS = 30;

function loading(scene: Scene, sign: string, boxes: Finding['boxes']): Finding {
  const { step, timeoutMs, hint } = scene;
  const waited = Number(step.args.timeout ?? timeoutMs / 1000);
  const timeout = Math.max(LONGER_SECONDS, Math.ceil(2 * waited));
  const waits = step.type !== 'assert_not_visible';
  return {
    cause: 'still_loading',
    suspect: 'app',
    explanation: `The app was not ready when the time ran out: ${sign}.`,
    suggestion: `If it is only slow, ${waits ? `give the step "timeout: ${timeout}"` : 'wait with wait_for_gone'}; if it never ends, check the app's network.`,
    evidence: hint ? [`When compiled, it took at most ${duration(hint.waitMs ?? 500)}.`] : [],
    boxes,
    edit: waits ? { set: { timeout } } : { insert: 'wait_for_gone', sameTarget: true, keys: { timeout } },
  };
}

export const saysLoading: Rule = async (scene) => {
  const { lines, later, error, wanted } = scene;
  const busy = lines.find(({ text }) => BUSY.test(text.trim()));
  // An error message beside a busy line is still an error message.
  const matches = error.code === 'still_visible' && scene.step.type === 'assert_not_visible' && error.evidence?.candidates;
  if (busy && (!matches || matches.some(({ box }) => overlaps(box, busy.box))))
    return loading(scene, `the screen says ${quoted(busy.text)}`, [busy.box]);
  const last = later.at(-1);
  const late = error.code === 'not_found' && last && last.data !== scene.frame.data && (await scene.find(last));
  return late ? loading(scene, `${wanted} appeared just afterwards`, [late]) : undefined;
};

export const spinning: Rule = (scene) => {
  const { frame, lines, error, step } = scene;
  if (error.code === 'still_visible' && step.type !== 'wait_for_gone') return undefined;
  const spinner = movingPlaces(scene).find((place) => {
    const small = Math.max(widthOf(place), heightOf(place)) <= SPINNER_POINTS * pointSize(frame);
    return (
      lines.length <= FEW_LINES || (small && !lines.some(({ box }) => overlaps(box, place) && widthOf(box) > widthOf(place)))
    );
  });
  return spinner && loading(scene, `a progress indicator is moving at ${placeOf(spinner)}`, [spinner]);
};
