import { quoted } from '../../core/text.ts';
import { passingLines, showsEffect } from '../motion.ts';
import { listed, placeOf, screenName } from '../reading.ts';
import type { Finding, PastInput, Rule } from '../scene.ts';
import { LAYOUT, layoutKept } from './label.ts';

const isScroll = ({ gesture }: PastInput): boolean => gesture?.kind === 'scroll';

function noEffect({ step, kind, label, pressed }: PastInput, outcome: string, evidence: string[] = []): Finding {
  const control = label ? quoted(label) : 'what it touches';
  const suggestions = {
    touch: `Check that ${control} is enabled and works by hand. If it needs time to become ready, wait for a sign of that first.`,
    text: 'No field seems to have the focus: tap one first.',
    other: 'Check that this input does something on that screen.',
  };
  return {
    cause: 'input_had_no_effect',
    suspect: kind === 'text' ? 'scenario' : 'app',
    explanation: `${step} had no effect${outcome}.`,
    suggestion: suggestions[kind],
    evidence: [...(pressed ? [`It landed at ${placeOf(pressed)}.`] : []), ...evidence],
  };
}

export const lastInputIdle: Rule = async (scene) => {
  const { inputs, frame, later, samples, hint } = scene;
  // A scroll that moves nothing has only found the end of its list.
  const index = inputs.findLastIndex((input) => !isScroll(input));
  const [input, next] = [inputs[index], inputs[index + 1]];
  // A target that stood there before the input did not depend on it.
  if (!input || (hint?.stood && !hint.cue)) return undefined;
  const after = next ? [next.before ?? frame] : [frame, ...later];
  if (after.some((look) => showsEffect(scene, input, look))) return undefined;
  // Keys that do nothing follow from a tap that gave no field the focus.
  const tap = inputs[index - 1];
  const culprit = input.kind === 'text' && tap?.pressed && !showsEffect(scene, tap, frame) ? tap : input;
  const passing = !next && samples.some((sample) => showsEffect(scene, input, sample)) ? await passingLines(scene) : [];
  const finding = passing.length
    ? noEffect(culprit, ` that lasted: ${listed(passing)} showed for a moment`)
    : noEffect(culprit, `: the phone still shows ${screenName(scene)}`);
  return { ...finding, boxes: culprit.pressed && !next ? [culprit.pressed] : [] };
};

/** An earlier tap that left the screen as it was, though the steps after it went through. */
export const earlierInputIdle: Rule = (scene) => {
  const { inputs, step } = scene;
  // A wrong value may follow from a lost tap. A control that is missing from its compiled screen hardly does.
  if (step.touches && (layoutKept(scene) ?? 0) >= LAYOUT.same) return undefined;
  const idle = inputs.findLast((input, i) => {
    const next = inputs[i + 1];
    const comparable = input.pressed && !input.before?.rows && next?.kind === 'touch' && next.before && !next.before.rows;
    return comparable && !showsEffect(scene, input, next.before!);
  });
  return idle && noEffect(idle, `, which may be why ${scene.wanted} did not come`, ['The next input met the same screen.']);
};
