import { type Box, centerOf, contains, distance, heightOf } from '../../core/geometry.ts';
import { fromRect } from '../../core/hints.ts';
import { plain, quoted } from '../../core/text.ts';
import { labelOf, placeOf, sameRow } from '../reading.ts';
import type { Rule, Scene, TargetKeys } from '../scene.ts';

/** Keys that single out the match in that place: a label on its row, which outlasts a change of order, else its index. */
async function keysFor(scene: Scene, meant: Box, rivals: number): Promise<TargetKeys | undefined> {
  const { lines, frame } = scene;
  const isUnique = (text: string) => lines.filter((line) => plain(line.text) === plain(text)).length === 1;
  const beside = lines.filter(({ box, text }) => {
    const near = sameRow({ ...meant, top: meant.top - heightOf(meant) / 2, bottom: meant.bottom + heightOf(meant) / 2 }, box);
    return near && box.right < meant.left && /\p{L}{3}/u.test(text) && isUnique(text);
  });
  const tries: TargetKeys[] = [
    ...beside.map((line) => ({ right_of: labelOf(line) })),
    // An index also counts the headings that a touch passes over.
    ...Array.from({ length: rivals + 2 }, (_, index) => ({ index })),
  ];
  for (const keys of tries) {
    const box = await scene.find(frame, keys);
    if (box && contains(meant, centerOf(box))) return keys;
  }
  return undefined;
}

export const ambiguous: Rule = async (scene) => {
  const { error, wanted, hint } = scene;
  if (error.code !== 'ambiguous') return undefined;
  const boxes = error.evidence?.candidates?.map(({ box }) => box) ?? [];
  const compiled = hint?.at && centerOf(fromRect(hint.at));
  const gap = (box: Box) => (compiled ? distance(centerOf(box), compiled) : 0);
  const [meant] = boxes.toSorted((a, b) => gap(a) - gap(b));
  const keys = meant && (await keysFor(scene, meant, boxes.length));
  const [key, value] = Object.entries(keys ?? {})[0] ?? [];
  const which = compiled ? 'the one nearest to its compiled place' : 'the first';
  return {
    cause: 'ambiguous',
    suspect: 'scenario',
    explanation: `${wanted} fits ${boxes.length || 'several'} places, and mirroir does not guess.`,
    suggestion: key ? `Say which: "${key}: ${value}" means ${which}.` : (error.hint ?? 'Say which is meant.'),
    boxes,
    edit: keys && { set: keys },
  };
};

export const unexpectedlyVisible: Rule = async (scene) => {
  const { error, wanted, inputs, frame } = scene;
  if (error.code !== 'still_visible') return undefined;
  const [match] = error.evidence?.candidates ?? [];
  const last = inputs.at(-1);
  const whole = last?.before && !last.before.rows ? last.before : undefined;
  const since = whole && ((await scene.find(whole)) ? `, as it was before ${last?.step}` : `; it appeared after ${last?.step}`);
  // `Error` is found in `No errors found`, which the scenario may not have meant.
  const inPart = match && scene.label !== undefined && plain(match.text) !== plain(scene.label);
  const exact = inPart && !(await scene.find(frame, { exact: 'true' }));
  return {
    cause: 'unexpectedly_visible',
    suspect: 'app',
    explanation: `${wanted} is on the screen${inPart ? ` in ${quoted(match.text)}` : ''}${since ?? ''}.`,
    suggestion: `Find out why the app shows it${exact ? ', or add "exact: true" if only a line of its own counts' : ''}.`,
    evidence: match && [`It stands at ${placeOf(match.box)}.`],
    boxes: match && [match.box],
  };
};
