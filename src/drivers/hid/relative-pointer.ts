import { MirroirError } from '../../core/errors.ts';
import { boxOf, clamp, distance, type Point, toPixels } from '../../core/geometry.ts';
import type { Picture } from '../../core/picture.ts';
import type { RelativeCalibration } from './calibration.ts';
import type { Pointer } from './pointer.ts';
import { findPointer, park, type Rig, type Search, SHOW_POINTER } from './pointer-watch.ts';
import { changedWithin, looksAlike, shortSideOf } from './sighting.ts';

/** The board moves this many units in each report, and what is left over in a last, slower one. */
export const FULL_STEP = 10;
/** The move at which `slowGain` is measured. */
export const SLOW_STEP = 3;
/** Of the screen's short side. */
const TOLERANCE = 0.005;
const CHANCE_ERROR = 0.15;
const MOST_CORRECTIONS = 6;
const LONGEST_MOVE = 3000;
const CORNER = { x: 0, y: 0 };

/** The pixels that a move of so many units covers. */
function travelOf(units: number, { gain, slowGain }: RelativeCalibration): number {
  const rest = units % FULL_STEP;
  const restGain = slowGain + ((gain - slowGain) * Math.max(0, rest - SLOW_STEP)) / (FULL_STEP - SLOW_STEP);
  return (units - rest) * gain + rest * restGain;
}

function unitsFor(pixels: number, calibration: RelativeCalibration): number {
  const whole = Math.floor(pixels / (calibration.gain * FULL_STEP)) * FULL_STEP;
  const miss = (units: number) => Math.abs(travelOf(units, calibration) - pixels);
  const choices = Array.from({ length: FULL_STEP + 1 }, (_, rest) => whole + rest);
  return Math.min(
    LONGEST_MOVE,
    choices.reduce((best, units) => (miss(units) < miss(best) ? units : best)),
  );
}

/** Tracks the pointer from its corner, and corrects that by looking. Each landing refines `calibration`. */
export class RelativePointer implements Pointer {
  readonly parking = 'home';
  readonly #rig: Rig;
  #parked: Picture;
  readonly #calibration: RelativeCalibration;
  /** In pixels. */
  #position: Point = CORNER;
  #secondTry = false;

  constructor(rig: Rig, parked: Picture, calibration: RelativeCalibration) {
    this.#rig = rig;
    this.#parked = parked;
    this.#calibration = calibration;
  }

  async aim(at: Point, exact: boolean): Promise<void> {
    const target = toPixels(at, this.#parked);
    const { progress, mirror } = this.#rig;
    const known = { ...this.#calibration };
    for (const stop of this.#stopsBeside(target)) {
      if (this.#secondTry) await this.#startAgain(target);
      if ((await this.#approach(stop)) && (await this.#closeIn(target))) return;
      // What a failed try learnt may come from a stalled picture.
      Object.assign(this.#calibration, known);
      this.#secondTry = true;
    }
    if (!exact && changedWithin(this.#parked, await mirror.look(progress), boxOf(this.#parked))) return this.#move(target);
    throw new MirroirError('device_error', 'The pointer could not be seen on its target, so nothing was touched', {
      hint: `The picture there must hold still while it aims. ${SHOW_POINTER} Then run \`mirroir calibrate\`.`,
    });
  }

  glide(to: Point): Promise<void> {
    return this.#move(toPixels(to, this.#parked));
  }

  async correct(at: Point): Promise<void> {
    const reach = 2 * this.#calibration.diameter;
    // What is being dragged usually hides it, so this look is brief.
    if (await this.#locate((seen) => distance(seen, this.#position) < reach, { ms: 400 })) await this.glide(at);
  }

  /** The picture to compare with may date from a transition's last frames. It is renewed only if the target is still there. */
  async #startAgain(target: Point): Promise<void> {
    await park(this.#rig);
    this.#position = CORNER;
    const now = await this.#rig.mirror.look(this.#rig.progress);
    if (looksAlike(this.#parked, now, target, this.#calibration.diameter)) this.#parked = now;
  }

  /** Places to stop first, off the line to the target: a late frame of that move can then never pass for a hit. */
  #stopsBeside(target: Point): Point[] {
    const { width, height } = this.#parked;
    const margin = 1.5 * this.#calibration.diameter;
    const across = Math.atan2(target.y, target.x) + Math.PI / 2;
    const stops = [margin, -margin].map((offset) => ({
      x: clamp(target.x + offset * Math.cos(across), margin, width - margin),
      y: clamp(target.y + offset * Math.sin(across), margin, height - margin),
    }));
    return stops.sort((a, b) => distance(b, target) - distance(a, target));
  }

  async #approach(stop: Point): Promise<boolean> {
    await this.#move(stop);
    const expected = distance(CORNER, this.#position);
    const ratio = () => distance(CORNER, this.#position) / expected;
    if (!(await this.#locate(() => true))) return false;
    // On a mirror that stalls, a pointer that is on its way seems to have stopped short.
    if (ratio() < 1 - CHANCE_ERROR && !(await this.#locate(() => true, { patient: true }))) return false;
    if (expected > shortSideOf(this.#parked) / 4) this.#refine(ratio());
    return true;
  }

  async #closeIn(target: Point): Promise<boolean> {
    for (let i = 0; i < MOST_CORRECTIONS; i++) {
      const from = this.#position;
      await this.#move(target);
      // Here it overlaps its parked self and cannot be made out. The last move was too short to go far wrong.
      if (distance(CORNER, target) < 1.5 * this.#calibration.diameter) return true;
      const length = distance(from, this.#position);
      // Only the pointer moves as it is told to.
      const followed = (seen: Point) => distance(seen, from) > length * 0.3 && distance(seen, this.#position) < length * 0.7 + 2;
      if (!(await this.#locate(followed))) return false;
      if (distance(this.#position, target) <= TOLERANCE * shortSideOf(this.#parked)) return true;
    }
    return false;
  }

  /** A small error is partly chance. A large one means that the tracking speed was changed. */
  #refine(ratio: number): void {
    const factor = Math.abs(ratio - 1) > CHANCE_ERROR ? clamp(ratio, 0.5, 2) : ratio ** 0.3;
    this.#calibration.gain *= factor;
    this.#calibration.slowGain *= factor;
  }

  async #locate(accept: (seen: Point) => boolean, patience?: Partial<Pick<Search, 'ms' | 'patient'>>): Promise<boolean> {
    const { diameter } = this.#calibration;
    const seen = await findPointer(this.#rig, {
      parked: this.#parked,
      diameter,
      near: this.#position,
      accept,
      patient: this.#secondTry,
      ...patience,
    });
    this.#position = seen ?? this.#position;
    return Boolean(seen);
  }

  async #move(to: Point): Promise<void> {
    const from = this.#position;
    const pixels = distance(from, to);
    const scale = pixels && unitsFor(pixels, this.#calibration) / pixels;
    const [dx, dy] = [Math.round((to.x - from.x) * scale), Math.round((to.y - from.y) * scale)];
    const units = Math.hypot(dx, dy);
    if (!units) return;
    await this.#rig.link.send(this.#rig.progress, `move ${dx} ${dy}`);
    const gain = travelOf(units, this.#calibration) / units;
    const { width, height } = this.#parked;
    this.#position = { x: clamp(from.x + dx * gain, 0, width), y: clamp(from.y + dy * gain, 0, height) };
  }
}
