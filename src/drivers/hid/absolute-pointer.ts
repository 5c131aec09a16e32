import { MirroirError } from '../../core/errors.ts';
import { clamp, distance, grow, type Point, toPixels } from '../../core/geometry.ts';
import type { Picture } from '../../core/picture.ts';
import type { Pointer } from './pointer.ts';
import { type Rig, SHOW_MS, SHOW_POINTER } from './pointer-watch.ts';
import { changedWithin } from './sighting.ts';

const RANGE = 32767;
const REPORT_MS = 8;
/** iOS presses where the pointer was if the button follows a move sooner than this. */
const SETTLE_MS = 60;

const unitsOf = (fraction: number) => Math.round(clamp(fraction, 0, 1) * RANGE);
export const jumpCommand = ({ x, y }: Point): string => `abs ${unitsOf(x)} ${unitsOf(y)}`;

export function absolutePointer({ progress, link, mirror }: Rig, parked: Picture, diameter: number): Pointer {
  let position = { x: 0, y: 0 };
  return {
    parking: jumpCommand(position),
    async aim(at) {
      await link.send(progress, jumpCommand(at));
      position = at;
      const { x, y } = toPixels(at, parked);
      // Parked there already, it would change nothing.
      if (Math.hypot(x, y) < diameter / 4) return progress.sleep(SETTLE_MS);
      const place = grow({ left: x, top: y, right: x, bottom: y }, diameter * 0.6);
      const [seen] = await Promise.all([
        mirror.watch(progress, SHOW_MS + mirror.lagMs, (frame) => changedWithin(parked, frame, place)),
        progress.sleep(SETTLE_MS),
      ]);
      if (seen) return;
      throw new MirroirError('device_error', 'The pointer did not show where it was sent, so nothing was touched', {
        hint: `${SHOW_POINTER} Then run \`mirroir calibrate\`.`,
      });
    },
    async glide(to, ms) {
      const step = Math.ceil((distance(position, to) * RANGE) / Math.max(1, ms / REPORT_MS));
      position = to;
      await link.send(progress, `${jumpCommand(to)} ${clamp(step, 1, RANGE)}`);
    },
  };
}
