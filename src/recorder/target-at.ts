import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Frame } from '../core/driver.ts';
import { hasCode, MirroirError } from '../core/errors.ts';
import { type Box, centerOf, clamp, clip, contains, grow, heightOf, type Point, toPixels, widthOf } from '../core/geometry.ts';
import { editPicture } from '../core/picture.ts';
import { plain } from '../core/text.ts';
import { inReadingOrder, liesBy } from '../device/relations.ts';
import { matchesOf, resolve } from '../device/resolve.ts';
import type { Scope } from '../device/session.ts';
import type { Relation, Target } from '../device/target.ts';
import { appearanceOf } from '../vision/appearance.ts';
import { coverOf } from '../vision/layers.ts';
import { pointSize } from '../vision/pixels.ts';
import type { TextLine } from '../vision/text.ts';
import { boxAt, gapBetween, iconAt, onSameControl } from './shapes.ts';
import { isPassing, labelsIn, respelt } from './wording.ts';

// In points.
/** A finger this near a label meant it. */
const ON_LABEL = 7;
const BESIDE_LABEL = 24;
const CAPTION_GAP = 22;
const ICON_MARGIN = 3;
const FURTHEST_OFFSET = 160;

const MOST_ANCHORS = 6;
/** A row's own label says best which of several is meant, and a heading above it next best. */
const RELATION_ORDER: Relation[] = ['right_of', 'left_of', 'below', 'above'];

export interface Choice {
  /** What a step would say. An icon's has no `image` until its `png` is saved. */
  target: Target;
  png?: Buffer;
  /** What the target selects, in pixels. */
  box: Box;
}

export interface ChoiceOptions {
  /** The touch must come back to this very spot, as a drag's must, and not merely to the same control. */
  precise?: boolean;
}

export const pointTarget = ({ x, y }: Point): Target => ({ point: [x, y].map((part) => Number(clamp(part, 0, 1).toFixed(3))) });

/** The words that are coloured as the touched one is: a link in a sentence, or else the whole line. */
function phraseAt(frame: Frame, { text, box }: TextLine, { x }: Point): TextLine {
  const along = (offset: number) => box.left + (widthOf(box) * offset) / text.length;
  const words = [...text.matchAll(/\S+/g)].map(({ 0: word, index: start }) => {
    const [left, right] = [along(start), along(start + word.length)];
    // Where a word lies is a guess from its letters, so only its middle is looked at.
    const { tinted } = appearanceOf(frame, grow({ ...box, left, right }, -(right - left) / 4, 0));
    return { start, end: start + word.length, right, tinted };
  });
  let first = words.findIndex(({ right }) => x <= right);
  if (!words[first]?.tinted) return { text, box };
  let last = first;
  while (words[first - 1]?.tinted) first--;
  while (words[last + 1]?.tinted) last++;
  const [{ start }, { end }] = [words[first]!, words[last]!];
  return { text: text.slice(start, end), box: { ...box, left: along(start), right: along(end) } };
}

/** The fewest words that make `base` mean the match in `box`, as the matcher itself judges. */
async function singleOut(scope: Scope, frame: Frame, base: Target, box: Box, labels: TextLine[]): Promise<Choice | undefined> {
  const isMeant = (found: Box) => contains(grow(box, 2), centerOf(found));
  const matches = await matchesOf(scope, frame, base, { want: 'all' });
  if (!matches.some((match) => isMeant(match.box))) return undefined;
  const unique = labels.filter(
    (label) => !isPassing(label.text) && !labels.some((other) => other !== label && plain(other.text) === plain(label.text)),
  );
  const relations = RELATION_ORDER.flatMap((relation, rank) =>
    unique
      .filter((anchor) => liesBy(box, relation, anchor.box) && gapBetween(box, anchor.box) > 0)
      .map(({ text, box: at }) => ({ relation, text, rank: rank + (/\d/.test(text) ? 4 : 0), gap: gapBetween(box, at) }))
      .sort((a, b) => a.rank - b.rank || a.gap - b.gap)
      .slice(0, 2),
  ).sort((a, b) => a.rank - b.rank);
  const refinements: Target[] = [
    {},
    ...relations.slice(0, MOST_ANCHORS).map(({ relation, text }) => ({ [relation]: text })),
    ...matches.map((_, index) => ({ index })),
  ];
  for (const refinement of refinements) {
    const target = { ...base, ...refinement };
    const found = await resolve(scope, frame, target, { purpose: 'touch' });
    if (!(found instanceof MirroirError) && isMeant(found.match.box)) return { target, box: found.match.box };
  }
  return undefined;
}

const byImage = (scope: Scope, frame: Frame, icon: Box, labels: TextLine[]) =>
  imageTarget(scope, frame, clip(grow(icon, Math.max(ICON_MARGIN * pointSize(frame), heightOf(icon) * 0.15)), frame), labels);

/** The target that finds these whole pixels by their picture, if the matcher can. */
export async function imageTarget(scope: Scope, frame: Frame, box: Box, labels: TextLine[]): Promise<Choice | undefined> {
  const crop = { left: box.left, top: box.top, width: widthOf(box), height: heightOf(box) };
  const png = await (await editPicture(frame)).extract(crop).png().toBuffer();
  const folder = await mkdtemp(join(tmpdir(), 'mirroir-icon-'));
  try {
    const image = join(folder, 'icon.png');
    await writeFile(image, png);
    const choice = await singleOut(scope, frame, { image }, box, labels);
    return choice && { ...choice, png, target: { ...choice.target, image: undefined } };
  } catch (error) {
    // The crop is too faint to be searched for.
    if (hasCode(error, 'bad_input')) return undefined;
    throw error;
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/**
 * The simplest target that the matcher resolves to this place, which is in screen fractions: a label, with a relation
 * or an index if it has twins; an icon's picture; a label and an offset; and for want of all those, the point.
 */
export async function targetAt(scope: Scope, frame: Frame, at: Point, { precise = false }: ChoiceOptions = {}): Promise<Choice> {
  const point = toPixels(at, frame);
  const unit = pointSize(frame);
  const gap = ({ box }: TextLine) => gapBetween(box, boxAt(point)) / unit;
  const all = await labelsIn(scope, frame);
  const labels = all.filter(({ text }) => !isPassing(text)).sort((a, b) => gap(a) - gap(b));
  const byText = async (line: TextLine | undefined) => {
    if (!line) return undefined;
    for (const text of new Set([respelt(line.text), line.text])) {
      const choice = await singleOut(scope, frame, { text }, line.box, labels);
      if (choice) return choice;
    }
    return undefined;
  };
  const [nearest] = labels;

  const onLabel = nearest && gap(nearest) <= ON_LABEL;
  const touched = onLabel && ((await byText(phraseAt(frame, nearest, point))) ?? (await byText(nearest)));
  if (touched) return touched;

  const boxes = all.map(({ box }) => box);
  const icon = iconAt(frame, point, boxes);
  if (icon) {
    const isCaption = ({ box }: TextLine) =>
      Math.abs(centerOf(box).x - centerOf(icon).x) < 4 * unit &&
      box.top >= icon.bottom &&
      box.top - icon.bottom < CAPTION_GAP * unit;
    const choice = (precise ? undefined : await byText(labels.find(isCaption))) ?? (await byImage(scope, frame, icon, labels));
    if (choice) return choice;
  } else if (!precise) {
    // A row's name comes before its value, and a field's caption before what it holds.
    const fellows = onSameControl(frame, point, all).filter((line) => labels.includes(line));
    const choice = await byText(
      fellows.find((line) => line === nearest && gap(line) <= BESIDE_LABEL) ?? inReadingOrder(fellows)[0],
    );
    if (choice) return choice;
  }

  for (const line of labels.filter((line) => gap(line) <= FURTHEST_OFFSET && !coverOf(frame, line.box)).slice(0, 2)) {
    const choice = await byText(line);
    if (!choice) continue;
    const centre = centerOf(choice.box);
    const offset = [point.x - centre.x, point.y - centre.y].map((pixels) => Math.round(pixels / unit) || 0);
    return { ...choice, target: { ...choice.target, offset } };
  }
  return { target: pointTarget(at), box: grow(boxAt(point), 8 * unit) };
}
