import { distance } from 'fastest-levenshtein';
import { type Box, centerOf, contains, heightOf, overlaps } from '../../core/geometry.ts';
import { fromRect } from '../../core/hints.ts';
import { MASK } from '../../core/secrets.ts';
import { plain, quoted } from '../../core/text.ts';
import { sketchLikeness } from '../../vision/sketch.ts';
import type { TextLine } from '../../vision/text.ts';
import { passingLines } from '../motion.ts';
import { labelOf, placeOf, sameRow, titleIn } from '../reading.ts';
import type { Finding, Rule, Scene } from '../scene.ts';
import { answersLastInput, layerIn } from './covered.ts';

/** From a slip of the keyboard, down to a label that shares most of its letters. */
const SPELLING = { slip: 0.78, near: 0.6 };
/** How much of the compiled layout is left, when only this label changed and when several did. */
export const LAYOUT = { same: 0.88, alike: 0.62 };

const SYNONYMS = [
  ['signin', 'login', 'logon'],
  ['signout', 'logout'],
  ['signup', 'register', 'createaccount'],
  ['remove', 'delete'],
  ['next', 'continue'],
  ['settings', 'preferences'],
  ['cart', 'basket', 'bag'],
];

const shapeOf = (text: string): string => plain(text).replace(/\d+/g, '0');

function likeness(label: string, text: string): number {
  const [a, b] = [plain(label), plain(text)];
  if (SYNONYMS.some((group) => group.includes(a) && group.includes(b))) return SPELLING.slip;
  const spelt = 1 - distance(a, b) / Math.max(a.length, b.length, 1);
  // Another number is another value, however few characters it takes.
  if (/\d/.test(a) && a !== b && shapeOf(a) === shapeOf(b)) return SPELLING.near;
  const shortened = b.length >= 4 && b.length >= 0.4 * a.length && label.split(' ').some((word) => plain(word) === b);
  return shortened ? Math.max(spelt, SPELLING.near) : spelt;
}

/** The line, or the run of its words, that is spelt most like the label. */
function nearestIn(label: string, lines: TextLine[]) {
  const count = label.split(/\s+/).length;
  const candidates = lines.flatMap((line) => {
    const words = labelOf(line).split(/\s+/);
    const runs = words.slice(count - 1).map((_, i) => words.slice(i, i + count).join(' '));
    return [labelOf(line), ...runs].map((text, i) => ({
      text,
      box: line.box,
      score: likeness(label, text) - (i ? 0.05 : 0),
      line,
    }));
  });
  const [best] = candidates.sort((a, b) => b.score - a.score);
  if (!best) return undefined;
  // `Item 9` is one of many rows, not a new name for `Item 40`.
  const siblings = new Set(candidates.filter(({ text }) => shapeOf(text) === shapeOf(best.text)).map(({ line }) => line));
  return siblings.size > 2 && /\p{L}/u.test(label) && shapeOf(best.text) === shapeOf(label) ? undefined : best;
}

function changed({ label = '', step }: Scene, text: string, explanation: string, box?: Box): Finding {
  const isValue = !step.touches && /\d/.test(label + text);
  return {
    cause: 'label_changed',
    // Other words in an assertion may be just the fault that it is there to catch.
    suspect: step.touches ? 'scenario' : isValue ? 'app' : undefined,
    explanation,
    suggestion: `${isValue ? 'Check the value. Only if the app is right' : 'If the new wording is meant'}, change the label to ${quoted(text)}.`,
    boxes: box && [box],
    edit: text.includes(MASK) ? undefined : { relabel: text },
  };
}

/** A title is nothing to touch, and `Save`, still where it was tapped, is no new spelling of `Saved`. */
function couldBeIt(scene: Scene): TextLine[] {
  const { lines, frame, step, inputs } = scene;
  const { pressed, label = '' } = inputs.at(-1) ?? {};
  const title = step.touches ? titleIn(lines, frame) : undefined;
  const heading = lines.find((line) => labelOf(line) === title);
  const wasTapped = ({ text, box }: TextLine) => pressed && overlaps(pressed, box) && plain(text) === plain(label);
  return (layerIn(scene)?.front ?? lines).filter((line) => line !== heading && !wasTapped(line));
}

const bySpelling =
  (least: number): Rule =>
  async (scene) => {
    const { label, wanted, inputs, step } = scene;
    if (label === undefined || scene.error.evidence?.candidates?.length) return undefined;
    const near = nearestIn(label, couldBeIt(scene));
    // The label's own words, where they did not count, are negated or not exact: the whole line is what has changed.
    const text = near && (plain(near.text) === plain(label) ? labelOf(near.line) : near.text);
    if (text && near.score >= least && text !== label)
      return changed(scene, text, `${wanted} is not there, but ${quoted(text)} is.`, near.box);

    const gone = step.touches ? [] : await passingLines(scene);
    const scrolled =
      step.type === 'scroll_to' ? inputs.slice(inputs.findLastIndex(({ gesture }) => gesture?.kind !== 'scroll') + 1) : [];
    for (const { before } of scrolled) gone.push(...(await scene.read(before)));
    const passed = nearestIn(label, gone);
    if (!passed || passed.score < least || plain(passed.text) === plain(label)) return undefined;
    return changed(scene, passed.text, `${wanted} never showed, but ${quoted(passed.text)} came and went.`);
  };

export const misspelt = bySpelling(SPELLING.slip);
export const speltAlike = bySpelling(SPELLING.near - 0.05);

/** How much of the screen is laid out as when compiled, the target's own row aside. */
export function layoutKept({ hint, frame }: Scene): number | undefined {
  if (!hint?.sketch || !hint.at) return undefined;
  const row = { ...fromRect(hint.at), left: 0, right: frame.width };
  return sketchLikeness(hint.sketch, frame, (cell) => !overlaps(cell, row));
}

/** The line that stands where the target was compiled: on its row, of its size, and lined up with it or holding it. */
function lineAtPlace({ hint, lines }: Scene): TextLine | undefined {
  if (!hint?.at) return undefined;
  const at = fromRect(hint.at);
  const height = heightOf(at);
  return lines.find(({ box }) => {
    const gaps = [box.left - at.left, box.right - at.right, centerOf(box).x - centerOf(at).x];
    const aligned = gaps.some((gap) => Math.abs(gap) < height) || contains(box, centerOf(at));
    return sameRow(box, at) && aligned && heightOf(box) < 1.7 * height && height < 1.7 * heightOf(box);
  });
}

const byPlace =
  (least: number): Rule =>
  async (scene) => {
    const line = lineAtPlace(scene);
    if (!line || scene.label === undefined || (layoutKept(scene) ?? 1) < least) return undefined;
    // A dialog that nobody asked for has text of its own over the place.
    const layer = layerIn(scene);
    if (layer && (layoutKept(scene) ?? 0) < LAYOUT.same && !(await answersLastInput(scene, layer))) return undefined;
    const near = nearestIn(scene.label, [line]);
    const text = near && near.score >= SPELLING.near - 0.05 ? near.text : labelOf(line);
    if (plain(text) === plain(scene.label)) return undefined;
    return changed(scene, text, `${quoted(text)} now stands where ${scene.wanted} did, at ${placeOf(line.box)}.`, line.box);
  };

export const replaced = byPlace(LAYOUT.same);
export const replacedAmongOthers = byPlace(LAYOUT.alike);
