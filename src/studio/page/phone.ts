import type { Answer, State } from '../protocol.ts';
import { call } from './api.ts';
import { Control } from './control.ts';
import { Inspect } from './inspect.ts';
import { Mark } from './mark.ts';
import { Pointer, type Tool } from './pointer.ts';
import type { Sheet } from './sheet.ts';
import { Stage } from './stage.ts';
import { attempt, button, h, icon, wordsOf } from './widgets.ts';

const MODES = { watch: 'Watch', control: 'Control', inspect: 'Inspect', mark: 'Mark' };
type Mode = keyof typeof MODES;

/** The device picker, the live picture and the tools that work on it. */
export class Phone {
  readonly stage = new Stage();
  readonly control = new Control(this.stage);
  readonly picker = h('select', { class: 'control devices', 'aria-label': 'Device' });
  readonly element: HTMLElement;
  onSwitch = () => {};
  readonly #pointer = new Pointer(this.stage);
  readonly #mark = new Mark(this.stage, () => this.use('watch'));
  readonly #tools: Record<Mode, Tool>;
  readonly #buttons = new Map<Mode, HTMLButtonElement>();
  readonly #panel = h('div', { class: 'tool' });
  readonly #hint = h('p', { class: 'hint', id: 'hint' });
  #mode: Mode | undefined;
  #listed: Answer<'devices'> = [];
  #connected: string[] = [];
  /** The connection that was asked for last, until it is answered. */
  #connecting: Promise<unknown> | undefined;

  constructor(sheet: Sheet) {
    const watch = { hint: 'Watching sends no input. Control does.' };
    this.#tools = { watch, control: this.control, inspect: new Inspect(this.stage, sheet), mark: this.#mark };
    for (const [mode, label] of Object.entries(MODES) as [Mode, string][])
      this.#buttons.set(
        mode,
        button({ class: 'segment' }, () => this.use(mode), icon(mode), label),
      );
    this.element = h(
      'section',
      { class: 'phone', 'aria-label': 'Screen' },
      h('div', { class: 'segments', role: 'group', 'aria-label': 'Mode' }, ...this.#buttons.values()),
      h('div', { class: 'mount' }, this.stage.element),
      h('div', { class: 'under' }, this.#panel, this.#hint),
    );
    this.picker.addEventListener('change', () => this.connect(this.picker.value));
    this.picker.addEventListener('focus', () => this.#discover());
    this.use('watch');
  }

  use(mode: Mode): void {
    if (mode === this.#mode) return;
    const { stage } = this;
    const tool = this.#tools[mode];
    if (this.#mode) this.#tools[this.#mode].leave?.();
    this.#mode = mode;
    for (const layer of [stage.layers.lines, stage.layers.found]) layer.replaceChildren();
    for (const [each, made] of this.#buttons) made.setAttribute('aria-pressed', String(each === mode));
    this.element.dataset.mode = mode;
    this.#panel.replaceChildren(tool.panel ?? '');
    this.#hint.textContent = tool.hint;
    this.#pointer.use(tool);
    void attempt(() => tool.enter?.());
    if (mode !== 'watch') stage.element.focus();
  }

  /** Without a name, the device that is in use or the default one. Control is never carried over to another device. */
  async connect(name?: string): Promise<void> {
    const { stage } = this;
    this.control.drop();
    this.use('watch');
    stage.watch('');
    stage.say('Connecting…');
    const connecting = call('connect', { device: name }).catch(wordsOf);
    this.#connecting = connecting;
    this.onSwitch();
    const answer = await connecting;
    if (this.#connecting !== connecting) return;
    this.#connecting = undefined;
    if (typeof answer === 'string') stage.say(answer);
    else {
      stage.watch(answer.device);
      this.control.offer(answer.buttons);
    }
    this.onSwitch();
    await this.#discover();
  }

  update(state: State): void {
    this.#mark.update(state);
    this.element.classList.toggle('recording', state.recording.includes(this.stage.device));
    this.#connected = state.connected;
    for (const made of this.#buttons.values()) made.disabled = !this.stage.device;
    this.#fill();
  }

  async #discover(): Promise<void> {
    this.#listed = await call('devices', {}).catch(() => this.#listed);
    this.#fill();
  }

  #fill(): void {
    if (this.#connecting && this.picker.length) return;
    const { device: current } = this.stage;
    const listed = new Map(this.#listed.map((entry) => [entry.device, entry]));
    const options = [...new Set([...this.#connected, ...listed.keys(), current])].map((device) => {
      const { description, problem } = listed.get(device) ?? {};
      const label = [device || 'Choose a device', problem ?? description].filter(Boolean).join(' · ');
      return h('option', { value: device, disabled: !device }, label);
    });
    // Replacing the options closes the list under the user's hand.
    if (options.map(({ text }) => text).join('') !== this.picker.textContent) this.picker.replaceChildren(...options);
    if (this.picker.value !== current) this.picker.value = current;
  }
}
