import { createHash } from 'node:crypto';
import { join } from 'node:path';
import type { Frame } from '../core/driver.ts';
import { messageOf } from '../core/errors.ts';
import { writeWhole } from '../core/files.ts';
import { grow, type Point, toPixels } from '../core/geometry.ts';
import type { KeyPress } from '../core/keys.ts';
import { resolve } from '../device/resolve.ts';
import type { Scope } from '../device/session.ts';
import { RELATIONS, type Target } from '../device/target.ts';
import { literal, type WrittenStep } from '../scenario/write.ts';
import { pointSize } from '../vision/pixels.ts';
import type { Action } from './classifier.ts';
import { type Scene, wasAtRest } from './film.ts';
import { boxAt } from './shapes.ts';
import { isScrolling, type Sweep, scrollStep, secondsOf, swipeStep } from './strokes.ts';
import { type Choice, type ChoiceOptions, pointTarget, targetAt } from './target-at.ts';
import { softKeyAt } from './typing.ts';
import { Typist } from './typist.ts';
import { type LandmarkOptions, landmarkOf } from './wording.ts';

const BUTTON_STEPS = { home: 'home', back: 'back', appSwitcher: 'app_switcher' };
/** A swipe from below this is the system's, even with the keyboard up. */
const BOTTOM_EDGE = 0.97;
/** `long_press` holds for 0.9 s unless told otherwise. */
const USUAL_HOLD_MS = 1500;
const AROUND_TOUCH_POINTS = 24;

export interface ScribeOptions {
  /** False writes points, and reads nothing. */
  ocr: boolean;
  /** Where icons' pictures go. */
  imageDir: string;
  write(step: WrittenStep): void;
}

type Aim = Choice & { doubt?: string };

const keyStep = ({ key, modifiers }: KeyPress): WrittenStep => ({
  type: 'press_key',
  args: { key: [...modifiers, key].join('+') },
});

/** Text off a screen must not be read back as a variable. */
export function escaped(step: WrittenStep): WrittenStep {
  const labels: string[] = ['text', ...RELATIONS];
  const replace = (key: string, value: unknown) => (typeof value === 'string' && labels.includes(key) ? literal(value) : value);
  return JSON.parse(JSON.stringify(step, replace));
}

/** Saves an icon's picture under a name made from its content, so that no other is overwritten. */
export async function withSavedImage({ target, png }: Choice, folder: string): Promise<Target> {
  if (!png) return target;
  const image = join(folder, `icon-${createHash('sha256').update(png).digest('hex').slice(0, 8)}.png`);
  await writeWhole(image, png);
  return { ...target, image };
}

/** Writes actions as steps, in order, by what the screen showed before each. */
export class Scribe {
  readonly typist: Typist;
  /** Unset where nothing may be read. */
  readonly #scope: Scope | undefined;
  readonly #options: ScribeOptions;
  #sweeps: Sweep[] = [];
  /** The screen before the last action, where that may have led to another. */
  #left: Frame | undefined;
  /** When the last action ended that may have moved things on the screen. */
  #stirredAt = Number.NEGATIVE_INFINITY;

  constructor(scope: Scope, options: ScribeOptions) {
    this.#scope = options.ocr ? scope : undefined;
    this.#options = options;
    this.typist = new Typist(this.#scope, scope.session.secrets);
  }

  async take(action: Action<Scene>): Promise<void> {
    const { scene, endedAt } = action;
    const key = await this.#softKey(action);
    if (key === 'text' || key === 'erase') {
      if (this.typist.heard) await this.#finishTyping(scene);
      await this.#arrive(scene);
      return this.typist.touch(key, scene, endedAt);
    }
    await this.#finishTyping(scene);
    if (action.kind === 'type') {
      await this.#arrive(scene);
      return this.typist.hear(action.text, scene, endedAt);
    }
    if ((action.kind === 'swipe' || action.kind === 'scroll') && isScrolling(action)) {
      if (!this.#sweeps.length) await this.#arrive(scene);
      this.#sweeps.push(action);
    } else {
      const soft = key && (key === 'hide' ? { type: 'hide_keyboard' } : keyStep({ key, modifiers: [] }));
      const { step, aim } = soft ? { step: soft, aim: undefined } : await this.#stepOf(action);
      await this.#arrive(scene, aim);
      this.#write(step);
      this.#left = scene.frame;
      const leavesField = action.kind !== 'key' || ['tab', 'return'].includes(action.press.key);
      if (leavesField) this.typist.field = aim && { label: aim.target.text, y: aim.box.top };
    }
    this.#stirredAt = endedAt;
  }

  /** Ends with an assertion of what the last action led to. */
  async finish(scene: Scene): Promise<void> {
    await this.#finishTyping(scene);
    const scope = this.#scope;
    const earlier = this.#sweeps[0]?.scene.frame ?? this.#left;
    const text = (earlier && (await this.#landmark(scene, { earlier, counts: true }))) ?? (await this.#landmark(scene));
    const found = scope && text && (await resolve(scope, scene.frame, { text }, { purpose: 'see' }));
    await this.#finishSweeps(scene, found && 'match' in found ? { target: { text }, box: found.match.box } : undefined);
    if (text) this.#write({ type: 'assert_visible', args: { text } });
  }

  #write(step: WrittenStep): void {
    this.#options.write(escaped(step));
  }

  async #finishTyping(scene: Scene): Promise<void> {
    for (const step of await this.typist.finish(scene)) this.#options.write(step);
  }

  async #finishSweeps({ frame }: Scene, aim: Aim | undefined): Promise<void> {
    const sweeps = this.#sweeps.splice(0);
    const scroll =
      this.#scope && aim && (await scrollStep(this.#scope, sweeps, frame, aim.target, aim.box).catch(() => undefined));
    for (const step of scroll ? [scroll] : sweeps.map(swipeStep)) this.#write(step);
  }

  /** Writes what brings a run to this scene: the scrolling, or a wait for the new screen. */
  async #arrive(scene: Scene, aim?: Aim): Promise<void> {
    await this.#finishSweeps(scene, aim);
    const left = this.#left;
    this.#left = undefined;
    const text = left && left !== scene.frame ? await this.#landmark(scene, { earlier: left }) : undefined;
    // A touch waits for its own target.
    if (text && text !== aim?.target.text) this.#write({ type: 'wait_for', args: { text } });
  }

  /** A wait is only ever an addition, so a failure to read costs no step. */
  async #landmark(scene: Scene, options?: Omit<LandmarkOptions, 'stirredAt'>): Promise<string | undefined> {
    return this.#scope && landmarkOf(this.#scope, scene, { ...options, stirredAt: this.#stirredAt }).catch(() => undefined);
  }

  async #softKey(action: Action<Scene>) {
    const { frame, keyboardTop } = action.scene;
    const start = 'at' in action ? action.at : 'from' in action ? action.from : 'points' in action ? action.points[0] : undefined;
    if (!start || keyboardTop === undefined || start.y * frame.height < keyboardTop) return undefined;
    if ('at' in action) return softKeyAt(this.#scope, action.scene, start).catch(() => 'text' as const);
    return start.y < BOTTOM_EDGE ? 'text' : undefined;
  }

  async #stepOf(action: Exclude<Action<Scene>, { kind: 'type' }>): Promise<{ step: WrittenStep; aim?: Aim }> {
    switch (action.kind) {
      case 'key':
        return { step: keyStep(action.press) };
      case 'button':
        return { step: { type: BUTTON_STEPS[action.button] } };
      case 'swipe':
      case 'scroll':
        return { step: swipeStep(action) };
      case 'draw': {
        const path = action.points.map((point) => pointTarget(point).point);
        return { step: { type: 'draw', args: { path, duration: secondsOf(action.ms) } } };
      }
      case 'drag': {
        const aim = await this.#aim(action, action.from, { precise: true });
        const end = await this.#aim(action, action.to, { precise: true });
        return { aim, step: { type: 'drag', args: { from: aim.target, to: end.target }, comment: aim.doubt ?? end.doubt } };
      }
      default: {
        const aim = await this.#aim(action, action.at);
        const duration = action.kind === 'long_press' && action.ms > USUAL_HOLD_MS ? secondsOf(action.ms) : undefined;
        return { aim, step: { type: action.kind, args: { ...aim.target, duration }, comment: aim.doubt } };
      }
    }
  }

  async #aim({ scene, startedAt }: Action<Scene>, place: Point, options?: ChoiceOptions): Promise<Aim> {
    const { frame, at } = scene;
    const box = grow(boxAt(toPixels(place, frame)), AROUND_TOUCH_POINTS * pointSize(frame));
    const byPoint = (why: string): Aim => ({ target: pointTarget(place), box, doubt: `FIXME: ${why}` });
    if (!this.#scope) return byPoint('name what is here');
    if (at > startedAt) return byPoint('this was heard too late to tell what the screen showed');
    if (!wasAtRest(scene, { ...box, left: 0, right: frame.width }, this.#stirredAt))
      return byPoint('this came too soon after the step before for the screen to be captured');
    try {
      const choice = await targetAt(this.#scope, frame, place, options);
      if (choice.target.point) return byPoint('nothing here could be named');
      return { ...choice, target: await withSavedImage(choice, this.#options.imageDir) };
    } catch (error) {
      return byPoint(messageOf(error));
    }
  }
}
