import { type Box, centerOf, contains, grow } from '../../core/geometry.ts';
import { fromRect } from '../../core/hints.ts';
import { plain, quoted } from '../../core/text.ts';
import { coverOf } from '../../vision/layers.ts';
import { pointSize } from '../../vision/pixels.ts';
import type { TextLine } from '../../vision/text.ts';
import { labelOf, listed, newIn } from '../reading.ts';
import type { Finding, Rule, Scene } from '../scene.ts';

/** Choices that put a dialog away and commit to nothing, the likeliest first. */
const DISMISSALS = [
  /^(notnow|(maybe|remindme|askme)?later|nothanks|skip|dismiss|plustard|spater|ahorano)$/,
  /^(close|gotit|fermer|schließen|cerrar)$/,
  /^(cancel|annuler|abbrechen|cancelar|dontallow|reject(all)?|decline)$/,
  /^ok(ay)?$/,
];

export interface Layer {
  panels: Box[];
  /** The lines on it, and those behind its scrim. */
  front: TextLine[];
  behind: TextLine[];
}

/** The dialog or sheet in front of the screen, if there is one. */
export function layerIn({ frame, lines }: Scene): Layer | undefined {
  // The page behind may have no text that can still be read.
  const probes = [0.1, 0.5, 0.9].map((share) => {
    const [x, y] = [0.02 * frame.width, share * frame.height];
    return grow({ left: x, top: y, right: x, bottom: y }, 3 * pointSize(frame));
  });
  const ends = [lines[0], lines.at(-1)].flatMap((line) => line?.box ?? []);
  for (const box of [...ends, ...probes]) {
    const panels = coverOf(frame, box);
    const front = lines.filter((line) => panels?.some((panel) => contains(panel, centerOf(line.box))));
    if (panels && front.length) return { panels, front, behind: lines.filter((line) => !front.includes(line)) };
  }
  return undefined;
}

/** Whether the last input opened the layer over the screen that it was sent to. */
export async function answersLastInput(scene: Scene, { behind, front }: Layer): Promise<boolean> {
  const before = await scene.read(scene.inputs.at(-1)?.before);
  return before.length > 0 && newIn(behind, before).length <= behind.length / 4 && newIn(front, before).length > 0;
}

const dismissalIn = (lines: TextLine[]): TextLine | undefined =>
  DISMISSALS.map((words) => lines.findLast(({ text }) => words.test(plain(text)))).find(Boolean);

function byPanel(explanation: string, front: TextLine[], boxes: Box[], way: TextLine | undefined): Finding {
  const label = way && labelOf(way);
  return {
    cause: 'covered',
    suspect: label ? 'scenario' : 'app',
    explanation,
    suggestion: label
      ? `If it may show, dismiss it first with an optional tap on ${quoted(label)}.`
      : 'If the app is right to show it, add a step that answers it.',
    evidence: [`In front: ${front.map((line) => quoted(line.text)).join(', ') || 'no text'}.`],
    boxes,
    edit: label ? { insert: 'tap', keys: { text: label, optional: 'true' } } : undefined,
  };
}

export const behindDialog: Rule = async (scene) => {
  const { error, wanted, inputs, hint } = scene;
  const layer = layerIn(scene);
  const matches = error.evidence?.candidates?.map(({ box }) => box) ?? [];
  if (!layer) return error.code === 'covered' ? byPanel(`${wanted} is behind a scrim.`, [], matches, undefined) : undefined;
  const { front, panels } = layer;
  const name = `the dialog ${listed(front.slice(0, 1))}`;
  const asked = error.code !== 'covered' && (await answersLastInput(scene, layer));
  const hidden = error.code === 'covered' || (hint?.at && panels.some((panel) => contains(panel, centerOf(fromRect(hint.at!)))));
  const explanation = asked
    ? `${inputs.at(-1)?.step} opened ${name}, which has ${listed(front.slice(1)) || 'nothing else'} but no ${wanted}.`
    : hidden
      ? `${wanted} is behind ${name}.`
      : `The screen is covered by ${name}, and ${wanted} does not show.`;
  const way = dismissalIn(front);
  // Cancelling what the last input asked for, or agreeing to its error, does not lead on.
  const undoes = asked && way && !DISMISSALS[0]!.test(plain(way.text));
  return byPanel(explanation, front, panels, undoes ? undefined : way);
};

export const behindKeyboard: Rule = async (scene) => {
  const { keyboardTop, frame, hint, inputs, wanted } = scene;
  if (keyboardTop === undefined) return undefined;
  let place = hint?.at && fromRect(hint.at);
  for (const { before } of inputs.toReversed()) if (before && !before.rows) place ??= await scene.find(before);
  if (!place || place.bottom < keyboardTop) return undefined;
  return byKeyboard(scene, `${wanted} is behind the keyboard.`, { ...place, left: 0, right: frame.width });
};

/** With nothing else to go by, a keyboard that is up is the likeliest reason. */
export const keyboardUp: Rule = (scene) => {
  const { keyboardTop: top, frame, wanted, hint, step } = scene;
  if (top === undefined || hint?.at || !step.touches) return undefined;
  const keyboard = { left: 0, top, right: frame.width, bottom: frame.height };
  return byKeyboard(scene, `The keyboard is up, and may hide ${wanted}.`, keyboard);
};

const byKeyboard = ({ keyboardTop = 0 }: Scene, explanation: string, box: Box): Finding => ({
  cause: 'covered',
  suspect: 'scenario',
  explanation,
  suggestion: 'Add hide_keyboard before this step.',
  evidence: [`The keyboard starts at y = ${Math.round(keyboardTop)}.`],
  boxes: [box],
  edit: { insert: 'hide_keyboard' },
});

/** A banner has no scrim. It is known by lying over the compiled place with a way to put it away. */
export const behindBanner: Rule = ({ hint, lines, frame, wanted }) => {
  if (!hint?.at) return undefined;
  const band = grow(fromRect(hint.at), frame.width, 60 * pointSize(frame));
  const near = lines.filter(({ box }) => contains(band, centerOf(box)));
  const way = dismissalIn(near);
  const [notice] = near.filter((line) => line !== way).sort((a, b) => b.text.length - a.text.length);
  if (!way || !notice || /^(cancel|ok)/.test(plain(way.text))) return undefined;
  return byPanel(`${wanted} is behind the banner ${listed([notice])}.`, [notice, way], [notice.box, way.box], way);
};
