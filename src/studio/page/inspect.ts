import type { Box, Point } from '../../core/geometry.ts';
import type { Finding } from '../protocol.ts';
import { call, latestOnly, pause } from './api.ts';
import type { Tool } from './pointer.ts';
import type { Sheet } from './sheet.ts';
import type { Stage } from './stage.ts';
import { button, h } from './widgets.ts';

const READ_EVERY_MS = 400;
const STEP_TYPES = ['tap', 'wait_for', 'assert_visible'] as const;

/** Shows what OCR reads and the target that would select it, and adds steps on it. It sends no input. */
export class Inspect implements Tool {
  readonly hint = 'Click to pick a target, or drag a box around an icon. By keyboard: the arrows, Shift for a box, and Enter.';
  readonly #read = h('p', { class: 'read' });
  readonly #step = h('code');
  readonly #buttons = STEP_TYPES.map((type) => button({ 'aria-label': `Add ${type}` }, () => this.#add(type), `+ ${type}`));
  readonly panel = h(
    'div',
    { class: 'finding' },
    h('div', { role: 'status' }, this.#read, this.#step),
    h('div', { class: 'controls' }, ...this.#buttons),
  );
  readonly #stage: Stage;
  readonly #sheet: Sheet;
  #active = false;
  #pointing = false;
  #kept: Finding | undefined;
  #pointed: Finding | undefined;

  constructor(stage: Stage, sheet: Sheet) {
    this.#stage = stage;
    this.#sheet = sheet;
    stage.onFrame = () => this.#active && this.#outlineText();
  }

  enter(): void {
    this.#active = true;
    this.#show();
    this.#outlineText();
  }

  leave(): void {
    this.#active = false;
    this.#kept = undefined;
    this.#pointed = undefined;
  }

  hover(at: Point | undefined): void {
    this.#pointing = at !== undefined;
    if (at) this.#look(at);
    else this.#show();
  }

  click(at: Point): Promise<void> {
    return this.#keep(call('inspect', { device: this.#stage.device, at }));
  }

  box(box: Box): Promise<void> {
    return this.#keep(call('crop', { device: this.#stage.device, box }));
  }

  readonly #outlineText = latestOnly(async () => {
    const stage = this.#stage;
    const lines = await call('read', { device: stage.device });
    if (this.#active) stage.layers.lines.replaceChildren(...lines.map(({ box }) => stage.outline(box, 'text')));
    await pause(READ_EVERY_MS);
  });

  readonly #look = latestOnly<Point>(async (at) => {
    this.#pointed = await call('inspect', { device: this.#stage.device, at });
    this.#show();
  });

  /** Until the answer comes, no step can be added on what was picked before. */
  async #keep(finding: Promise<Finding>): Promise<void> {
    this.#kept = undefined;
    this.#show();
    this.#kept = await finding;
    this.#pointing = false;
    this.#show();
  }

  async #add(type: (typeof STEP_TYPES)[number]): Promise<void> {
    if (this.#kept) this.#sheet.append(await call('stepOn', { finding: this.#kept.id, type, file: this.#sheet.file }));
  }

  #show(): void {
    if (!this.#active) return;
    const [stage, kept] = [this.#stage, this.#kept];
    const pointed = this.#pointing ? this.#pointed : undefined;
    const shown = pointed ?? kept;
    stage.layers.found.replaceChildren(
      ...(kept ? [stage.outline(kept.box, 'region')] : []),
      ...(pointed ? [stage.outline(pointed.box, 'pointed')] : []),
    );
    this.#read.textContent = !shown ? 'Point at the screen' : shown.read ? `Reads “${shown.read}”` : 'No text here';
    this.#step.textContent = shown?.step ?? '';
    for (const [i, each] of this.#buttons.entries()) each.disabled = !kept || (i > 0 && kept.isPoint);
  }
}
