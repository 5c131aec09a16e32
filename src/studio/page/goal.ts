import type { State } from '../protocol.ts';
import { call } from './api.ts';
import type { Sheet } from './sheet.ts';
import { attempt, button, h } from './widgets.ts';

/** `mirroir do` on the page. The steps that reach the goal are added to the scenario. */
export class GoalBox {
  readonly #goal = h('input', {
    name: 'goal',
    'aria-label': 'Goal',
    placeholder: 'Or give a model a goal',
    required: true,
    autocomplete: 'off',
  });
  readonly #model = h('input', { name: 'model', 'aria-label': 'Model', placeholder: 'Model', list: 'models', required: true });
  readonly #go = h('button', { class: 'control' }, 'Do it');
  readonly #questions = h('div', { role: 'alert' });
  readonly element: HTMLElement;
  #asked = '';

  constructor(device: () => string, sheet: Sheet) {
    const models = h('datalist', { id: 'models' });
    const form = h('form', { class: 'bar' }, this.#goal, this.#model, models, this.#go);
    this.element = h('div', { class: 'goal' }, this.#questions, form);
    form.addEventListener('submit', (event) => {
      event.preventDefault();
      void attempt(async () => {
        const steps = await call('goal', { device: device(), goal: this.#goal.value, model: this.#model.value.trim() });
        if (steps) sheet.append(steps);
      });
    });
    void attempt(async () => {
      const { names, chosen = '' } = await call('models', {});
      models.append(...names.map((value) => h('option', { value })));
      this.#model.value ||= chosen;
    });
  }

  update({ questions }: State, busy: boolean): void {
    this.#go.setAttribute('aria-disabled', String(busy));
    const asked = questions.map(({ id }) => id).join();
    if (asked === this.#asked) return;
    this.#asked = asked;
    const banners = questions.map(({ id, text }) => {
      const answer = (allow: boolean) => () => call('answer', { question: id, allow });
      return h(
        'div',
        { class: 'banner' },
        h('span', {}, text),
        button({}, answer(false), 'Refuse'),
        button({}, answer(true), 'Allow'),
      );
    });
    this.#questions.replaceChildren(...banners);
    // A key that was meant for something else can only refuse.
    this.#questions.querySelector('button')?.focus();
  }
}
