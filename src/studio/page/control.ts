import type { Point } from '../../core/geometry.ts';
import type { Stroke } from '../../core/gestures.ts';
import type { Request } from '../protocol.ts';
import { call } from './api.ts';
import type { Tool } from './pointer.ts';
import type { Stage } from './stage.ts';
import { button, complain, h, icon } from './widgets.ts';

/** Tab leaves the picture and Escape is the emergency stop, so neither is sent. */
const KEYS: Record<string, string> = {
  Enter: 'return',
  Backspace: 'backspace',
  Delete: 'forward_delete',
  ArrowUp: 'up',
  ArrowDown: 'down',
  ArrowLeft: 'left',
  ArrowRight: 'right',
  ' ': 'space',
};
const BUTTONS = [
  ['back', 'Back', 'back'],
  ['home', 'Home', 'home'],
  ['appSwitcher', 'Apps', 'square'],
] as const;
/** The tail of a trackpad's glide is not worth a gesture of its own. */
const LEAST_WHEEL = 0.01;

type Name = 'touch' | 'scroll' | 'type' | 'key' | 'press';
type Input = { [Each in Name]: [Each, Omit<Request<Each>, 'device'>] }[Name];

/** Sends the mouse and the keys to the device, one input at a time and in order. */
export class Control implements Tool {
  readonly hint = 'Click, hold, drag, scroll and type on the screen. Alt with the arrows and Enter taps by keyboard.';
  readonly panel = h('div', { class: 'controls centred' });
  readonly #stage: Stage;
  #waiting: Input[] = [];
  #sending: Promise<void> | undefined;

  constructor(stage: Stage) {
    this.#stage = stage;
  }

  /** Shows the buttons that the device has. */
  offer(names: string[]): void {
    const buttons = BUTTONS.filter(([name]) => names.includes(name)).map(([name, label, shape]) =>
      button({}, () => this.#send(['press', { button: name }]), icon(shape), label),
    );
    this.panel.replaceChildren(...buttons);
  }

  /** Resolves once all input so far has been sent. */
  async settled(): Promise<void> {
    await this.#sending;
  }

  /** Forgets the input that is yet to be sent. */
  drop(): void {
    this.#waiting = [];
  }

  click(at: Point): void {
    this.stroke([{ ...at, ms: 0 }]);
  }

  stroke(stroke: Stroke): void {
    this.#send(['touch', { stroke }]);
  }

  wheel(at: Point, by: Point): void {
    const last = this.#waiting.at(-1);
    if (last?.[0] === 'scroll') last[1].by = { x: last[1].by.x + by.x, y: last[1].by.y + by.y };
    else if (Math.hypot(by.x, by.y) >= LEAST_WHEEL) this.#send(['scroll', { at, by }]);
  }

  paste(text: string): void {
    const last = this.#waiting.at(-1);
    if (last?.[0] === 'type') last[1].text += text;
    else if (text) this.#send(['type', { text }]);
  }

  key(event: KeyboardEvent): boolean {
    const { key, ctrlKey, metaKey, altKey, shiftKey } = event;
    const isCharacter = [...key].length === 1;
    const isShortcut = (ctrlKey || metaKey) && !event.getModifierState('AltGraph');
    // The browser's own paste event brings the text.
    if ((!isCharacter && !KEYS[key]) || (isShortcut && key.toLowerCase() === 'v')) return false;
    if (isCharacter && !isShortcut) this.paste(key);
    else {
      const held = [metaKey && 'command', ctrlKey && 'control', altKey && 'option', shiftKey && 'shift'];
      this.#send(['key', { key: [...held.filter(Boolean), KEYS[key] ?? key].join('+') }]);
    }
    return true;
  }

  #send(input: Input): void {
    this.#waiting.push(input);
    this.#sending ??= this.#drain();
  }

  async #drain(): Promise<void> {
    for (let input = this.#waiting.shift(); input; input = this.#waiting.shift()) {
      const [name, request] = input;
      await call(name, { ...request, device: this.#stage.device }).catch((error: unknown) => {
        // What follows was meant for a screen that this input did not bring about.
        this.drop();
        complain(error);
      });
    }
    this.#sending = undefined;
  }
}
