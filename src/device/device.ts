import type { Capabilities, Capability, Frame, Hands } from '../core/driver.ts';
import { hasCode, MirroirError } from '../core/errors.ts';
import { type Box, centerOf, clamp, grow, type Point, toFraction, toPixels } from '../core/geometry.ts';
import type { Gesture } from '../core/gestures.ts';
import type { KeyPress } from '../core/keys.ts';
import type { Picture } from '../core/picture.ts';
import type { Progress } from '../core/progress.ts';
import { pointSize } from '../vision/pixels.ts';
import type { TextLine } from '../vision/text.ts';
import { wasHidden } from './hidden-text.ts';
import { sendInput } from './input.ts';
import { judge } from './judge.ts';
import type { Found } from './live-search.ts';
import { locate } from './locate.ts';
import { type NotYet, poll } from './poll.ts';
import { type ScrollOptions, scrollTo } from './scroll.ts';
import type { Scope, Session } from './session.ts';
import { finalScreen, readyForInput, restingScreen, settledScreen } from './settle.ts';
import { withoutSecrets } from './snapshot.ts';
import { describeTarget, type Purpose, type Target } from './target.ts';

/** Where a touch will land. */
export interface Aim {
  /** In screen fractions. */
  at: Point;
  box: Box;
  label: string;
}

/** What a step can do with a device. */
export class Device {
  readonly scope: Scope;
  readonly session: Session;

  constructor(scope: Scope) {
    this.scope = scope;
    this.session = scope.session;
  }

  /** Waits for one of the targets. An optional one is judged on the settled screen instead, unless it has a timeout. */
  async find(targets: Target[], purpose: Purpose, timeoutMs = this.scope.timeoutMs): Promise<Found | undefined> {
    const [first] = targets;
    if (first?.optional && first.timeout === undefined && !(await this.judge(first, purpose))) return undefined;
    try {
      return await locate(this.scope, targets, {
        purpose,
        timeoutMs: first?.timeout === undefined ? timeoutMs : first.timeout * 1000,
      });
    } catch (error) {
      if (first?.optional && hasCode(error, 'not_found', 'covered')) return undefined;
      throw error;
    }
  }

  /** Whether the target is on the settled screen. */
  async judge(target: Target, purpose: Purpose = 'see'): Promise<Found | undefined> {
    return judge(this.scope, await settledScreen(this.scope, describeTarget(target)), target, purpose);
  }

  /** Repeats `attempt` until it returns something other than a `NotYet`. */
  until<T>(timeoutMs: number, attempt: () => Promise<T | NotYet>): Promise<T> {
    return poll(this.scope, timeoutMs, attempt);
  }

  /** Undefined only for an optional target that is not there. */
  async aim(...targets: Target[]): Promise<Aim | undefined> {
    const [x, y] = targets[0]?.point ?? [];
    const repeated = this.scope.repeating?.map(describeTarget) ?? [];
    const inLoop = (target: Target) => (repeated.includes(describeTarget(target)) ? { ...target, first: true } : target);
    let found: Found | undefined;
    if (x === undefined || y === undefined) found = await this.find(targets.map(inLoop), 'touch');
    else {
      const frame = await restingScreen(this.scope);
      const centre = toPixels({ x, y }, frame);
      found = {
        choice: 0,
        frame,
        box: grow({ left: centre.x, top: centre.y, right: centre.x, bottom: centre.y }, 8 * pointSize(frame)),
      };
    }
    if (!found) return undefined;
    const { frame, box, choice, resolved } = found;
    const { offset: [dx = 0, dy = 0] = [], text = '' } = targets[choice] ?? {};
    const centre = centerOf(box);
    const at = toFraction({ x: centre.x + dx * pointSize(frame), y: centre.y + dy * pointSize(frame) }, frame);
    if (at.x !== clamp(at.x, 0, 1) || at.y !== clamp(at.y, 0, 1))
      throw new MirroirError('step_failed', 'The offset leads off the screen');
    return { at, box, label: resolved?.match.line.text ?? text };
  }

  /** `aim` is the label that the gesture starts on. Without one, the screen comes to rest first. */
  async touch(gesture: Gesture, aim?: Aim): Promise<void> {
    const { session } = this;
    if (!aim) await readyForInput(this.scope, { keys: false });
    session.field = aim;
    session.typed = '';
    await sendInput(this.scope, { kind: 'touch', gesture, pressed: aim?.box }, (progress) =>
      session.driver.touch(progress, gesture),
    );
  }

  async type(text: string): Promise<void> {
    await readyForInput(this.scope, { keys: true });
    const { session } = this;
    session.typed += text;
    session.typing = true;
    session.hasTyped = true;
    await sendInput(this.scope, { kind: 'text' }, (progress) => session.driver.type(progress, text)).finally(() => {
      session.typing = false;
    });
    if (session.secrets.mask(text) === text && (await wasHidden(this.scope, text))) session.secrets.add(text);
  }

  async key(press: KeyPress): Promise<void> {
    await readyForInput(this.scope, { keys: true });
    await sendInput(this.scope, { kind: 'other' }, (progress) => this.session.driver.key(progress, press));
  }

  /** The driver's method for a capability. */
  can<Name extends Capability>(name: Name): Capabilities[Name] {
    const { driver } = this.session;
    const method = (driver as Partial<Capabilities>)[name];
    if (!method) throw new MirroirError('unsupported', `${this.session.name} cannot do ${name}`);
    return method.bind(driver) as Capabilities[Name];
  }

  /** Sends a capability's input, once the screen is ready for it. */
  async perform(send: (progress: Progress, hands: Hands) => Promise<void>, { keys = false } = {}): Promise<void> {
    await readyForInput(this.scope, { keys });
    if (!keys) Object.assign(this.session, { field: undefined, typed: '' });
    await sendInput(this.scope, { kind: 'other' }, (progress) =>
      send(progress, new Device({ ...this.scope, progress }).#hands()),
    );
  }

  scrollTo(target: Target, options: ScrollOptions): Promise<Found> {
    return scrollTo(this.scope, target, options);
  }

  /** The screen once the last input's transition has ended. */
  rest(): Promise<Frame> {
    return restingScreen(this.scope);
  }

  /** The resting screen, safe to save. */
  async snapshot(): Promise<Picture> {
    return this.withoutSecrets(await finalScreen(this.scope));
  }

  /** A frame that is safe to save or send. */
  withoutSecrets(frame: Frame): Promise<Picture> {
    return withoutSecrets(this.scope, frame);
  }

  /** Every line of a frame, with secrets masked. */
  async read(frame: Frame): Promise<TextLine[]> {
    const { secrets } = this.session;
    return (await this.session.read(this.scope.progress, frame)).map(({ text, box }) => ({ text: secrets.maskRead(text), box }));
  }

  #hands(): Hands {
    const { scope, session } = this;
    return {
      tap: async (text, where) => {
        const aim = await this.aim({ text, ...where });
        if (aim) await this.touch({ kind: 'tap', at: aim.at }, aim);
      },
      waitFor: async (...labels) => {
        const { choice, box, frame } = await locate(
          scope,
          labels.map((text) => ({ text })),
          { purpose: 'see', timeoutMs: scope.timeoutMs },
        );
        return { label: labels[choice]!, at: toFraction(centerOf(box), frame) };
      },
      isVisible: async (text) => (await this.judge({ text })) !== undefined,
      scrollTo: async (text, direction = 'up') => {
        await this.scrollTo({ text }, { direction, maxScrolls: 10 });
      },
      act: async (send) => {
        // Its effect is told by comparing whole frames.
        if (!session.screen.last || session.screen.last.rows) await session.screen.look(scope.progress);
        // It may type, or open a search field.
        session.hasTyped = true;
        await sendInput(scope, { kind: 'touch' }, send);
        const frame = await restingScreen({ ...scope, hints: { ...scope.hints, recording: false } }, 'acted');
        return { changed: session.reaction?.seenAt !== undefined, frame };
      },
    };
  }
}
