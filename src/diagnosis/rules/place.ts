import { heightOf } from '../../core/geometry.ts';
import { plain, quoted } from '../../core/text.ts';
import { median } from '../../vision/pixels.ts';
import { listed, newIn, screenName, textLikeness, titleIn } from '../reading.ts';
import type { Finding, Rule, Scene, TargetKeys } from '../scene.ts';
import { LAYOUT, layoutKept } from './label.ts';

const LIST_ROWS = 6;
/** A list that reaches this far down the screen has probably been cut off by it, or by a tab bar. */
const LIST_END = 0.86;
const MORE_SCROLLS = 30;

/** Whether a column of rows runs to the bottom of the screen. */
function listGoesOn({ lines, frame }: Scene): boolean {
  return lines.some((first) => {
    const rows = lines.filter(({ box }) => Math.abs(box.left - first.box.left) < heightOf(first.box));
    const pitch = median(rows.slice(1).map(({ box }, i) => box.top - rows[i]!.box.top));
    return rows.length >= LIST_ROWS && rows.at(-1)!.box.bottom + pitch / 2 > LIST_END * frame.height;
  });
}

function offScreen({ step }: Scene, explanation: string, keys: TargetKeys = {}): Finding {
  const scrolls = step.type === 'scroll_to';
  const words = Object.entries(keys).map(([key, value]) => `"${key}: ${value}"`);
  return {
    cause: 'off_screen',
    suspect: 'scenario',
    explanation,
    suggestion: scrolls
      ? `Give the step ${words.join(' and ')}.`
      : `Add scroll_to${words.length ? ` with ${words}` : ''} before this step.`,
    edit: scrolls ? { set: keys } : { insert: 'scroll_to', sameTarget: true, keys },
  };
}

/** The target showed before the list was moved. */
export const scrolledPast: Rule = async (scene) => {
  for (const { gesture, before, step } of scene.inputs.toReversed()) {
    if (gesture?.kind !== 'scroll' && gesture?.kind !== 'swipe') break;
    if (!before || before.rows || !(await scene.find(before))) continue;
    const [dx, dy] = [gesture.to.x - gesture.from.x, gesture.to.y - gesture.from.y];
    const direction = Math.abs(dy) >= Math.abs(dx) ? (dy < 0 ? 'down' : 'up') : dx < 0 ? 'right' : 'left';
    return offScreen(scene, `${scene.wanted} showed until ${step} moved it off the screen.`, { direction });
  }
  return undefined;
};

export const furtherDown: Rule = (scene) => {
  const { step, error, wanted, hint } = scene;
  if (step.type === 'scroll_to') {
    const more = Math.max(MORE_SCROLLS, 2 * Number(step.args.max_scrolls ?? 0));
    if (!error.message.includes('max_scrolls')) return undefined;
    return offScreen(scene, `The list goes on past the last scroll, and ${wanted} has not come.`, { max_scrolls: more });
  }
  if (!listGoesOn(scene) || error.evidence?.candidates?.length || (layoutKept(scene) ?? 0) >= LAYOUT.same) return undefined;
  const moved = hint?.at ? 'has left its compiled place' : 'is not in view';
  return offScreen(scene, `${wanted} ${moved}, and the list on ${screenName(scene)} goes on below.`);
};

const wrong = (explanation: string, suspect?: Finding['suspect']): Finding => ({
  cause: 'wrong_screen',
  suspect,
  explanation,
  suggestion: 'If the app is right to be here, add or change the steps that lead on from it.',
});

/** The last tap opened the screen of one of its neighbours. */
export const misled: Rule = async (scene) => {
  const { inputs, lines, frame, wanted } = scene;
  const last = inputs.at(-1);
  const title = titleIn(lines, frame);
  if (!last?.label || !last.before || !title || plain(last.label).includes(plain(title))) return undefined;
  if ((layoutKept(scene) ?? 0) >= LAYOUT.same) return undefined;
  const before = await scene.read(last.before);
  const neighbour = title !== titleIn(before, last.before) && before.some(({ text }) => plain(text) === plain(title));
  return neighbour ? wrong(`${last.step} led to ${screenName(scene)}, which has no ${wanted}.`, 'app') : undefined;
};

export const wrongScreen: Rule = async (scene) => {
  const { inputs, lines, frame, wanted, label, step, error } = scene;
  if (label === undefined && !scene.hint) return undefined;
  const name = screenName(scene);
  const last = inputs.findLast(({ gesture }) => gesture?.kind !== 'scroll');
  const title = plain(titleIn(lines, frame) ?? '');
  const kept = layoutKept(scene);
  const arrived = kept === undefined ? title !== '' && title === plain(last?.label ?? '') : kept >= LAYOUT.same;
  if (arrived || error.evidence?.candidates?.length) {
    const how = step.type === 'scroll_to' ? 'was scrolled to its end without' : 'has no';
    return {
      cause: 'unknown',
      explanation: `This seems the right place, but ${name} ${how} ${wanted}.`,
      suggestion: `See whether ${label === undefined ? 'it' : quoted(label)} was removed, renamed or moved to another screen.`,
    };
  }
  if (!last) return wrong(`The scenario starts on ${name}, which has no ${wanted}.`, 'scenario');
  const before = await scene.read(last.before);
  const fresh = newIn(lines, before);
  return textLikeness(lines, before) >= 0.6 && fresh.length
    ? wrong(`After ${last.step} the app stayed on ${name}, which now shows ${listed(fresh)}.`, 'app')
    : wrong(`${last.step} led to ${name}, which has no ${wanted}.`, 'app');
};
