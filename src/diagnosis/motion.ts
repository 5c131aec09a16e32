import type { Frame } from '../core/driver.ts';
import { type Box, grow, heightOf, overlaps, union, widthOf } from '../core/geometry.ts';
import { Changes, isCaret, type Region } from '../vision/changes.ts';
import { bodyOf, pointSize } from '../vision/pixels.ts';
import type { PastInput, Scene } from './scene.ts';

/** A spinner's arc covers only part of its circle at a time. */
const SPINNER_POINTS = 24;
const CLOCK = /\d[:.]\d\d[:.]\d|^\d?\d:\d\d\b/;
/** A pressed control is no taller than this share of the screen. */
const CONTROL_HEIGHT = 0.25;

/** What differs between two frames, clocks and scroll bars aside. */
function differences({ lines }: Scene, before: Frame, after: Frame): Region[] {
  const clocks = lines.filter(({ text }) => CLOCK.test(text)).map(({ box }) => grow(box, heightOf(box) / 2));
  const isClock = (region: Box) => clocks.some((clock) => overlaps(clock, region) && heightOf(region) <= heightOf(clock));
  return new Changes(before, after).regions.filter(
    (region) => region.bottom > bodyOf(after).top && region.left < after.width - 12 * pointSize(after) && !isClock(region),
  );
}

/** The places that went on changing by themselves after the failure. */
export function movingPlaces(scene: Scene): Box[] {
  const { later, frame } = scene;
  const places: { box: Box; looks: Set<number> }[] = [];
  for (const [i, look] of later.entries()) {
    for (const region of differences(scene, later[i - 1] ?? frame, look)) {
      const place = places.find(({ box }) => overlaps(grow(box, SPINNER_POINTS * pointSize(frame)), region));
      if (place) Object.assign(place, { box: union(place.box, region), looks: place.looks.add(i) });
      else places.push({ box: region, looks: new Set([i]) });
    }
  }
  return places.flatMap(({ box, looks }) => (looks.size > 1 && !isCaret(box, frame) ? [box] : []));
}

/** Whether anything tells `after` from the screen that the input was sent to. A caret on the touched row does. */
export function showsEffect(scene: Scene, { before, pressed }: PastInput, after: Frame): boolean {
  if (!before) return true;
  const point = pointSize(after);
  const moving = movingPlaces(scene).map((box) => grow(box, SPINNER_POINTS * point));
  return differences(scene, before, after).some((region) => {
    const onRow = pressed && overlaps(grow(pressed, after.width, heightOf(pressed)), region);
    if (isCaret(region, after)) return onRow;
    if (moving.some((box) => overlaps(box, region) && widthOf(region) <= widthOf(box))) return onRow;
    // A highlight fills the control around its label, where a focus ring only frames it.
    const filled = region.area * point ** 2 > 0.5 * widthOf(region) * heightOf(region);
    const around = pressed && onRow && region.left < pressed.left - 2 * point && region.right > pressed.right + 2 * point;
    return !(around && filled && heightOf(region) > 1.5 * heightOf(pressed) && heightOf(region) <= CONTROL_HEIGHT * after.height);
  });
}

/** The text that came and went since the last input, such as a toast's. */
export async function passingLines(scene: Scene) {
  const before = scene.inputs.at(-1)?.before;
  // Two equal samples in a row show a screen at rest, not a transition.
  const rested = scene.samples.filter((sample, i, all) => all[i + 1] && !differences(scene, sample, all[i + 1]!).length);
  const other = rested.findLast((sample) => differences(scene, sample, scene.frame).length);
  if (!other) return [];
  const known = new Set([...scene.lines, ...(await scene.read(before))].map(({ text }) => text));
  return (await scene.read(other)).filter(({ text }) => !known.has(text));
}
