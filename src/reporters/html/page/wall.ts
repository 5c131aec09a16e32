import type { StepResult } from '../../../core/events.ts';
import { duration } from '../../../core/text.ts';
import { h, statusMark } from './dom.ts';
import { renderScreen, type ShowPicture } from './screen.ts';

/** A step's result, or a step that is under way. */
export interface WallStep extends Omit<StepResult, 'status' | 'steps'> {
  status: StepResult['status'] | 'running';
  steps?: WallStep[];
}

interface Tile {
  step: WallStep;
  /** `3`, or `3.1` inside it. */
  number: string;
}

const tilesOf = (steps: WallStep[], prefix = ''): Tile[] =>
  steps.flatMap((step, i) => [{ step, number: `${prefix}${i + 1}` }, ...tilesOf(step.steps ?? [], `${prefix}${i + 1}.`)]);

const MOVES: Record<string, number> = { ArrowRight: 1, ArrowLeft: -1, Home: -Infinity, End: Infinity };

/** The steps of a run as a grid of frames. Arrow keys move among them, and Enter enlarges one. It needs `wall.css`. */
export class Wall {
  readonly #list = h('ol', { class: 'wall-tiles', 'aria-label': 'Steps' });
  readonly #viewer = h('dialog', { class: 'wall-viewer', 'aria-label': 'Step' });
  readonly element = h('div', { class: 'wall' }, this.#list, this.#viewer);
  readonly #showPicture: ShowPicture;
  #tiles: Tile[] = [];
  #buttons: HTMLButtonElement[] = [];
  /** What each tile was drawn from. */
  #drawn: string[] = [];
  #current = 0;
  /** The step last enlarged. Closing the viewer gives the focus back to the one that opened it, which may be another. */
  #viewed = 0;

  constructor(showPicture: ShowPicture = (image, path) => image.setAttribute('src', path)) {
    this.#showPicture = showPicture;
    this.element.addEventListener('keydown', (event) => {
      const move = MOVES[event.key];
      if (move === undefined || event.altKey || event.metaKey || event.ctrlKey) return;
      event.preventDefault();
      this.#select(this.#current + move);
    });
    this.#viewer.addEventListener('click', ({ target }) => target === this.#viewer && this.#viewer.close());
    this.#viewer.addEventListener('close', () => this.#buttons[this.#viewed]?.focus());
  }

  /** Shows these steps. Call it again as a run goes on: only the tiles that changed are drawn again. */
  show(steps: WallStep[]): this {
    this.#tiles = tilesOf(steps);
    const drawn = this.#tiles.map(({ step, number }) => JSON.stringify([number, { ...step, steps: undefined }]));
    for (const [index, tile] of this.#tiles.entries()) {
      if (drawn[index] === this.#drawn[index]) continue;
      const old = this.#buttons[index];
      const focused = old === document.activeElement;
      const button = this.#button(tile, index);
      if (old) old.replaceWith(button);
      else this.#list.append(h('li', {}, button));
      if (focused) button.focus();
      this.#buttons[index] = button;
    }
    for (const button of this.#buttons.splice(drawn.length)) button.parentElement?.remove();
    this.#drawn = drawn;
    this.#setCurrent(this.#current);
    return this;
  }

  #screen({ frame, title, status }: WallStep): HTMLElement {
    if (frame) return renderScreen(frame, `The screen at ${title}`, this.#showPicture);
    return h('span', { class: 'screen empty' }, status === 'skipped' && 'not run');
  }

  #button({ step, number }: Tile, index: number): HTMLButtonElement {
    const { status, title, healed, durationMs } = step;
    const timed = status === 'passed' || status === 'failed';
    const button = h(
      'button',
      { type: 'button', class: 'tile', 'data-status': status, tabindex: -1 },
      this.#screen(step),
      h(
        'span',
        { class: 'tile-facts' },
        statusMark(status),
        number,
        healed && h('span', { class: 'badge healed' }, 'healed'),
        timed && h('span', { class: 'time' }, duration(durationMs)),
      ),
      h('span', { class: 'tile-title' }, title),
    );
    button.addEventListener('focus', () => this.#setCurrent(index));
    button.addEventListener('click', () => {
      this.#viewer.showModal();
      this.#select(index);
    });
    return button;
  }

  /** The wall is one stop for the Tab key. */
  #setCurrent(index: number): void {
    this.#buttons[this.#current]?.setAttribute('tabindex', '-1');
    this.#current = Math.max(0, Math.min(this.#buttons.length - 1, index));
    this.#buttons[this.#current]?.setAttribute('tabindex', '0');
  }

  #select(index: number): void {
    this.#setCurrent(index);
    const tile = this.#tiles[this.#current];
    if (tile && this.#viewer.open) this.#view(tile);
    else this.#buttons[this.#current]?.focus();
  }

  #view({ step, number }: Tile): void {
    this.#viewed = this.#current;
    const { status, title, file, line, durationMs, healReason, message, frame } = step;
    const control = (label: string, act: () => void) => {
      const button = h('button', { type: 'button', class: 'control' }, label);
      button.addEventListener('click', act);
      return button;
    };
    const controls = [
      control('← Previous', () => this.#select(this.#current - 1)),
      control('Next →', () => this.#select(this.#current + 1)),
      control('Close', () => this.#viewer.close()),
    ];
    const focused = controls.find(({ textContent }) => textContent === document.activeElement?.textContent);
    const notes = [
      message,
      healReason && `Healed: ${healReason}.`,
      frame?.partial && 'Replay fetched only the rows that it checked.',
    ];
    const details = h(
      'div',
      { class: 'wall-details' },
      h(
        'p',
        { class: 'tile-facts' },
        statusMark(status),
        `Step ${number} · ${file ? `${file}:` : 'line '}${line} · ${duration(durationMs)}`,
      ),
      h('h3', {}, title),
      ...notes.map((note) => note && h('p', {}, note)),
      h('div', { class: 'controls' }, ...controls),
    );
    this.#viewer.replaceChildren(h('div', {}, this.#screen(step), details));
    (focused ?? controls[1])?.focus();
  }
}
