import { Wall } from '../../reporters/html/page/wall.ts';
import type { LogLine, Run } from '../protocol.ts';
import { urlOf } from './api.ts';
import { h, statusMark } from './widgets.ts';

const KEPT_LINES = 500;
const NEAR_END_PIXELS = 60;

/** Keeps a box at its end while things are added, unless the user has scrolled away. */
function following(box: HTMLElement, add: () => void): void {
  const atEnd = box.scrollHeight - box.scrollTop - box.clientHeight < NEAR_END_PIXELS;
  add();
  if (atEnd) box.scrollTop = box.scrollHeight;
}

/** The wall of steps and the log. */
export class Activity {
  readonly #wall = new Wall((image, id) => {
    image.addEventListener('error', () => image.remove());
    image.src = urlOf('picture', { id });
  });
  readonly #summary = h('span', { class: 'summary', role: 'status' });
  readonly #empty = h('p', { class: 'empty-note' }, 'Each step that runs shows here, with the screen that it acted on.');
  readonly #tiles = h('div', { class: 'body' }, this.#empty, this.#wall.element);
  readonly #log = h('div', { class: 'body log', role: 'log', 'aria-label': 'Log', tabindex: 0 });
  readonly element = h(
    'div',
    { class: 'activity' },
    h('section', { class: 'panel' }, h('div', { class: 'bar' }, h('h2', {}, 'Steps'), this.#summary), this.#tiles),
    h('section', { class: 'panel' }, h('div', { class: 'bar' }, h('h2', {}, 'Log')), this.#log),
  );

  show(run: Run | undefined): void {
    const { steps = [], status, summary = '' } = run ?? {};
    this.#summary.replaceChildren(status ? statusMark(status) : '', h('span', {}, summary));
    this.#empty.hidden = steps.length > 0;
    following(this.#tiles, () => this.#wall.show(steps));
  }

  /** With `several` devices, each line names its own. */
  log(lines: LogLine[], replace: boolean, several: boolean): void {
    const rows = lines.map(({ time, status, device, text }) =>
      h(
        'div',
        { 'data-status': status },
        h('time', {}, new Date(time).toTimeString().slice(0, 8)),
        status ? statusMark(status) : h('span'),
        h('span', {}, several && device && h('i', {}, `${device} `), text),
      ),
    );
    following(this.#log, () => {
      if (replace) this.#log.replaceChildren();
      this.#log.append(...rows);
      while (this.#log.children.length > KEPT_LINES) this.#log.firstElementChild?.remove();
    });
  }
}
