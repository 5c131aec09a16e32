import { hasCode, MirroirError } from '../../core/errors.ts';
import { distance, toPixels } from '../../core/geometry.ts';
import type { Picture } from '../../core/picture.ts';
import { jumpCommand } from './absolute-pointer.ts';
import type { Calibration } from './calibration.ts';
import { findPointer, park, type Rig, SHOW_POINTER } from './pointer-watch.ts';
import { FULL_STEP, SLOW_STEP } from './relative-pointer.ts';
import { type Sighting, shortSideOf } from './sighting.ts';

const ABSOLUTE_PROBES = [
  { x: 0.25, y: 0.7 },
  { x: 0.8, y: 0.3 },
];
const SLOW_MOVES = 15;

async function measureAbsolute(rig: Rig, parked: Picture): Promise<Calibration | undefined> {
  let seen: Sighting | undefined;
  for (const probe of ABSOLUTE_PROBES) {
    try {
      await rig.link.send(rig.progress, jumpCommand(probe));
    } catch (error) {
      if (hasCode(error, 'unsupported')) return undefined;
      throw error;
    }
    const near = toPixels(probe, parked);
    seen = await findPointer(rig, {
      parked,
      near,
      patient: false,
      accept: (at) => distance(at, near) < shortSideOf(parked) * 0.01,
    });
    if (!seen) return undefined;
  }
  return seen && { pointer: 'absolute', diameter: seen.diameter };
}

async function measureRelative(rig: Rig, parked: Picture): Promise<Calibration | undefined> {
  const { progress, link } = rig;
  // A phone that maps absolute positions wrongly has had its pointer moved.
  await link.send(progress, 'home');
  // A hundred units, in ten whole steps.
  await link.send(progress, 'move 60 80');
  const onCourse = ({ x, y }: Sighting) => Math.abs(Math.atan2(y, x) - Math.atan2(80, 60)) < 0.15;
  const first = await findPointer(rig, { parked, near: { x: 0, y: 0 }, patient: true, accept: onCourse });
  if (!first) return undefined;
  const { diameter } = first;
  const roughGain = Math.hypot(first.x, first.y) / 100;

  /** Moves along one axis, and gives where that ended and the gain. */
  const leg = async (from: Sighting, axis: 'x' | 'y', units: number, times: number) => {
    for (let i = 0; i < times; i++) await link.send(progress, axis === 'x' ? `move ${units} 0` : `move 0 ${units}`);
    const other = axis === 'x' ? 'y' : 'x';
    const gainTo = (at: Sighting) => (at[axis] - from[axis]) / (units * times);
    const accept = (at: Sighting) => Math.abs(at[other] - from[other]) < diameter && gainTo(at) > roughGain / 10;
    const near = { ...from, [axis]: from[axis] + units * times * roughGain };
    const end = await findPointer(rig, { parked, diameter, near, patient: true, accept });
    return end && { end, gain: gainTo(end) };
  };
  const [long, short, length] =
    parked.height > parked.width ? (['y', 'x', parked.height] as const) : (['x', 'y', parked.width] as const);
  const steps = Math.floor((length * 0.8 - first[long]) / roughGain / FULL_STEP);
  const fast = steps > 0 ? await leg(first, long, steps * FULL_STEP, 1) : undefined;
  const towardsRoom = first[short] < shortSideOf(parked) / 2 ? SLOW_STEP : -SLOW_STEP;
  const slow = fast && (await leg(fast.end, short, towardsRoom, SLOW_MOVES));
  return slow && { pointer: 'relative', diameter, gain: fast.gain, slowGain: slow.gain };
}

/** Moves the parked pointer about, touching nothing, and sees how the phone responds. */
export async function measurePointer(rig: Rig, only: Calibration['pointer'] | undefined): Promise<Calibration> {
  const parked = await rig.mirror.look(rig.progress);
  const calibration =
    (only !== 'relative' && (await measureAbsolute(rig, parked))) ||
    (only !== 'absolute' && (await measureRelative(rig, parked)));
  await park(rig);
  if (calibration) return calibration;
  throw new MirroirError('setup', `Cannot calibrate: no ${only ? `${only} ` : ''}pointer moved on the screen as it was told to`, {
    hint: `${SHOW_POINTER} Show a still screen, with no black bars around it.${only ? ' Or remove "pointer" from targets.json.' : ''}`,
  });
}
