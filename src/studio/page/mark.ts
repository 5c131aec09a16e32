import type { Box } from '../../core/geometry.ts';
import type { Frozen, State } from '../protocol.ts';
import { call, latestOnly } from './api.ts';
import type { Tool } from './pointer.ts';
import type { Stage } from './stage.ts';
import { button, complain, h, svg } from './widgets.ts';

const MOST_REGIONS = 20;
const BOX_HINT = 'Drag boxes on the frozen frame.';

/** Freezes a frame, and keeps its marked regions and a note on the server for an agent. */
export class Mark implements Tool {
  hint = BOX_HINT;
  readonly #note = h('textarea', { rows: 2, maxlength: 4000, 'aria-label': 'Note', placeholder: 'A note for the agent' });
  readonly panel = h(
    'div',
    { class: 'finding' },
    this.#note,
    h(
      'div',
      { class: 'controls' },
      button({}, () => this.#freeze(), 'Freeze again'),
      button({}, () => this.#setRegions(this.#regions.slice(0, -1)), 'Undo box'),
      button({}, () => this.#discard(), 'Discard'),
    ),
  );
  readonly #stage: Stage;
  readonly #onDiscard: () => void;
  #active = false;
  #frozen: Frozen | undefined;
  #regions: Box[] = [];

  constructor(stage: Stage, onDiscard: () => void) {
    this.#stage = stage;
    this.#onDiscard = onDiscard;
    this.#note.addEventListener('input', () => this.#share());
  }

  update({ frozen, agent }: State): void {
    this.hint = `${BOX_HINT} ${agent ? 'The agent fetches it with get_marked_frame.' : 'An agent can fetch it under mirroir mcp --studio.'}`;
    // While the frame is the same, this page is ahead of the server.
    if (frozen?.picture === this.#frozen?.picture) return;
    this.#frozen = frozen;
    this.#regions = frozen?.regions ?? [];
    this.#note.value = frozen?.note ?? '';
    this.#show();
  }

  async enter(): Promise<void> {
    this.#active = true;
    this.#show();
    if (!this.#frozen) await this.#freeze();
  }

  leave(): void {
    this.#active = false;
    this.#stage.hold(undefined);
  }

  click(): void {}

  box(box: Box): void {
    if (this.#frozen) this.#setRegions([...this.#regions, box].slice(-MOST_REGIONS));
  }

  readonly #share = latestOnly(() => call('mark', { regions: this.#regions, note: this.#note.value }).catch(complain));

  #freeze(): Promise<unknown> {
    return call('freeze', { device: this.#stage.device });
  }

  async #discard(): Promise<void> {
    await call('thaw', {});
    this.#onDiscard();
  }

  #setRegions(regions: Box[]): void {
    this.#regions = regions;
    this.#show();
    this.#share();
  }

  #show(): void {
    if (!this.#active) return;
    const stage = this.#stage;
    stage.hold(this.#frozen);
    this.#note.disabled = !this.#frozen;
    const { width, height } = stage.size;
    const number = ({ left, top }: Box, i: number) =>
      svg('text', { class: 'number', x: left * width, y: top * height, dy: '-0.3em', 'font-size': width / 22 }, String(i + 1));
    stage.layers.found.replaceChildren(...this.#regions.flatMap((box, i) => [stage.region(box), number(box, i)]));
  }
}
