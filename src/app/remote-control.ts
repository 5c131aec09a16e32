import type { ObservedInput } from '../core/driver.ts';
import { MirroirError } from '../core/errors.ts';
import type { Point } from '../core/geometry.ts';
import type { Gesture, Stroke } from '../core/gestures.ts';
import { parseKeyPress } from '../core/keys.ts';
import type { Progress } from '../core/progress.ts';
import { sendInput } from '../device/input.ts';
import type { Input } from '../device/reaction.ts';
import { gestureOfStroke, gestureOfWheel } from './hand-gestures.ts';
import type { Handset } from './handset.ts';
import type { Turn } from './turn.ts';

/** Each button's capability, and its step. */
export const BUTTONS = { home: 'home', back: 'back', appSwitcher: 'app_switcher' } as const;
export type Button = keyof typeof BUTTONS;

const PERMISSIONS: Partial<Record<Gesture['kind'], string>> = { draw: 'drag', scroll: 'swipe' };

/** A person's mouse and keyboard on a device. Input goes out at once, as the person has seen the screen, and obeys the permissions. */
export class RemoteControl {
  /** Told of each input as the device's own `observe` would tell it. */
  onInput: ((input: ObservedInput) => void) | undefined;
  readonly #handset: Handset;
  #mine = 0;

  constructor(handset: Handset) {
    this.#handset = handset;
  }

  touch(progress: Progress, stroke: Stroke): Promise<void> {
    const gesture = gestureOfStroke(stroke);
    const last = stroke.at(-1)!;
    const [{ x, y }] = stroke;
    return this.#gesture(progress, gesture, (at) => {
      this.onInput?.({ kind: 'down', point: { x, y }, at });
      for (const { ms, ...point } of stroke.slice(1)) this.onInput?.({ kind: 'move', point, at: at + ms });
      this.onInput?.({ kind: 'up', point: { x: last.x, y: last.y }, at: at + last.ms });
    });
  }

  scroll(progress: Progress, point: Point, by: Point): Promise<void> {
    const gesture = gestureOfWheel(point, by);
    const { from, to } = gesture;
    return this.#gesture(progress, gesture, (at) =>
      this.onInput?.({ kind: 'wheel', point: from, by: { x: to.x - from.x, y: to.y - from.y }, at }),
    );
  }

  type(progress: Progress, text: string): Promise<void> {
    const send = (scope: Progress) => this.#handset.session.driver.type(scope, text);
    return this.#send(progress, 'type', { kind: 'text' }, send, (at) => this.onInput?.({ kind: 'text', text, at }));
  }

  key(progress: Progress, name: string): Promise<void> {
    const press = parseKeyPress(name);
    const send = (scope: Progress) => this.#handset.session.driver.key(scope, press);
    return this.#send(progress, 'press_key', { kind: 'other' }, send, (at) => this.onInput?.({ kind: 'key', press, at }));
  }

  /** A button is a step, since some drivers work it through the screen, and Home must lead out of a blocked app. */
  press(progress: Progress, button: Button): Promise<void> {
    return this.#take(progress, async (turn) => {
      const onEvent = ({ type }: { type: string }) =>
        type === 'step_start' && this.onInput?.({ kind: 'button', button, at: progress.now() });
      const { error } = await turn.run([BUTTONS[button]], { onEvent });
      if (error) throw error;
    });
  }

  #gesture(progress: Progress, gesture: Gesture, tell: (at: number) => void): Promise<void> {
    const { session } = this.#handset;
    const send = (scope: Progress) => {
      Object.assign(session, { field: undefined, typed: '' });
      return session.driver.touch(scope, gesture);
    };
    return this.#send(progress, PERMISSIONS[gesture.kind] ?? gesture.kind, { kind: 'touch', gesture }, send, tell);
  }

  #send(
    progress: Progress,
    permission: string,
    input: Input,
    send: (scope: Progress) => Promise<void>,
    tell: (at: number) => void,
  ) {
    return this.#take(progress, async (turn) => {
      const { scope } = await turn.device(permission);
      // The recorder looks up the screen of that moment, so it is told first.
      tell(progress.now());
      await sendInput(scope, input, send);
    });
  }

  /** A touch that waited for a run to end would land on a screen that the person had not seen. */
  async #take(progress: Progress, work: (turn: Turn) => Promise<void>): Promise<void> {
    if (this.#handset.queue.size > this.#mine)
      throw new MirroirError('forbidden', 'The device is busy, so that input was not sent', { hint: 'Wait, or press Stop.' });
    this.#mine++;
    try {
      await this.#handset.take(progress, work);
    } finally {
      this.#mine--;
    }
  }
}
