import { type Box, centerOf, heightOf, sameSize, widthOf } from '../core/geometry.ts';
import type { Picture } from '../core/picture.ts';
import { backgroundOf, colourAt, colourGap } from './appearance.ts';
import { median, pointSize } from './pixels.ts';

const TALLEST_POINTS = 90;
/** In levels of one channel. */
const LEAST_FADE = 20;

/** How far the colour just inside the box's top is from that around it. Text does not reach there. */
function standsOutBy(picture: Picture, box: Box): number {
  const around = backgroundOf(picture, box);
  const gaps = [0.3, 0.4, 0.5, 0.6, 0.7].map((share) => {
    const colour = colourAt(picture, box.left + share * widthOf(box), box.top + 0.2 * heightOf(box));
    return colourGap(colour, around);
  });
  return median(gaps);
}

/** Whether a changed place is a toast, a snackbar or a notification fading away, as those do by themselves. */
export function isToastLeaving(before: Picture, after: Picture, place: Box): boolean {
  const { x, y } = centerOf(place);
  const isPlaced = Math.abs(x / after.width - 0.5) < 0.05 && (y > 0.6 * after.height || y < 0.2 * after.height);
  const isShaped = heightOf(place) <= TALLEST_POINTS * pointSize(after) && widthOf(place) > 1.5 * heightOf(place);
  return isPlaced && isShaped && sameSize(before, after) && standsOutBy(before, place) - standsOutBy(after, place) >= LEAST_FADE;
}
