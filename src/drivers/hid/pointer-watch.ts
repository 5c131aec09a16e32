import { MirroirError } from '../../core/errors.ts';
import { type Box, distance, type Point } from '../../core/geometry.ts';
import type { Picture } from '../../core/picture.ts';
import type { Progress } from '../../core/progress.ts';
import type { Link } from './link.ts';
import type { Mirror } from './mirror.ts';
import { changedWithin, hasDetail, type Sighting, shortSideOf, sightings } from './sighting.ts';

/** How long a movement of the pointer may take to show. */
export const SHOW_MS = 3000;
/** Two frames of a mirror: a pointer that has kept its place for so long is not on its way. */
const STILL_MS = 70;
const PATIENT_STILL_MS = 400;
const DRAINED_MS = 500;
const CORNER_SHARE = 0.08;
export const SHOW_POINTER =
  'Turn on Settings > Accessibility > Touch > AssistiveTouch, and check that the mirrored phone is the one with the board.';

/** What one input works with. */
export interface Rig {
  progress: Progress;
  link: Link;
  mirror: Mirror;
}

function cornerOf(picture: Picture): Box {
  const side = shortSideOf(picture) * CORNER_SHARE;
  return { left: 0, top: 0, right: side, bottom: side };
}

export interface Search {
  /** The screen before the pointer left its corner. */
  parked: Picture;
  diameter?: number;
  /** The likeliest place, in pixels. */
  near: Point;
  accept(sighting: Sighting): boolean;
  /** Outlasts a hiccup of the mirror, during which a pointer on its way looks still. */
  patient: boolean;
  ms?: number;
}

/** Waits to see where the move that has just been made left the pointer. */
export function findPointer({ progress, mirror }: Rig, search: Search): Promise<Sighting | undefined> {
  const { parked, diameter, near, accept, patient, ms = SHOW_MS } = search;
  const moved = progress.now();
  let last: { data: Uint8Array; sighting: Sighting | undefined; since: number } | undefined;
  return mirror.watch(progress, ms + mirror.lagMs, (frame) => {
    if (frame.data !== last?.data) {
      const candidates = sightings(parked, frame, diameter).filter(accept);
      const [sighting] = candidates.sort((a, b) => distance(a, near) - distance(b, near));
      const since = sighting && last?.sighting && distance(sighting, last.sighting) < 1.5 ? last.since : progress.now();
      last = { data: frame.data, sighting, since };
    }
    return frame.at >= moved && progress.now() - last.since >= (patient ? PATIENT_STILL_MS : STILL_MS) && last.sighting;
  });
}

/**
 * Sends the pointer to the top-left corner and waits until the frames show it there. The corner holds no text,
 * so no captured frame has the pointer over a label; for a relative pointer it is also a known place to start from.
 */
export async function park({ progress, link, mirror }: Rig, command = 'home'): Promise<void> {
  let previous = await mirror.look(progress);
  const corner = cornerOf(previous);
  await link.send(progress, command);
  const sent = progress.now();
  const arrived = await mirror.watch(progress, SHOW_MS, (frame) => {
    const changed = changedWithin(previous, frame, corner);
    previous = frame;
    return changed && hasDetail(frame, corner);
  });
  if (arrived) mirror.noteLag(progress.now() - sent);
}

/** Waits for a change in the corner since `before`, and says whether one came. */
async function cornerChanges({ progress, mirror }: Rig, before: Picture, ms: number): Promise<boolean> {
  return Boolean(await mirror.watch(progress, ms, (frame) => changedWithin(before, frame, cornerOf(frame))));
}

/** Lets a mirror whose lag is not yet known catch up with the moves made so far, so that the next one can be timed. */
export async function drainMirror(rig: Rig): Promise<void> {
  const deadline = rig.progress.now() + SHOW_MS;
  while (rig.progress.now() < deadline && (await cornerChanges(rig, await rig.mirror.look(rig.progress), DRAINED_MS)));
}

/** A still screen and a dead mirror both send nothing. Nudging the parked pointer makes a live one send a frame. */
export async function proveMirror(rig: Rig, ms: number): Promise<void> {
  const { progress, link, mirror } = rig;
  const started = progress.now();
  const proved = () => mirror.lastFrameAt > started && !mirror.interruption;
  while (progress.now() - started < ms) {
    const before = mirror.hasPicture ? await mirror.look(progress) : undefined;
    await link.send(progress, 'move 6 6');
    for (let waited = 0; !proved() && waited < SHOW_MS / 2; waited += 10) await progress.sleep(10);
    if (proved()) {
      // The frame that came may be an animation's, with the nudge still on its way.
      if (before) await cornerChanges(rig, before, SHOW_MS / 2);
      return park(rig);
    }
    await link.send(progress, 'home');
    if (mirror.startFailure) throw mirror.startFailure;
  }
  const hint = `${mirror.source.instruction} Keep the phone unlocked.`;
  if (!mirror.hasPicture)
    throw new MirroirError('setup', `${mirror.source.name} gave no picture within ${ms / 1000} s`, { hint });
  if (mirror.interruption)
    throw new MirroirError('device_lost', `${mirror.interruption}, and the picture did not come back`, { hint });
  throw new MirroirError('device_lost', 'The mirror has stopped: moving the pointer brings no new picture', {
    hint: `${hint} ${SHOW_POINTER}`,
  });
}
