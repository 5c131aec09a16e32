import type { Answer, LiveStep, Run } from '../protocol.ts';
import { call, latestOnly, pause } from './api.ts';
import { withSteps } from './append.ts';
import { Editor } from './editor.ts';
import { attempt, button, h, wordsOf } from './widgets.ts';

const BLANK = 'name: New scenario\n\nsteps:\n';
const CHECK_EVERY_MS = 150;

const flat = (steps: LiveStep[]): LiveStep[] => steps.flatMap((step) => [step, ...flat(step.steps ?? [])]);

/** The scenario that is being written: its file, its text, its problems and the variables that it lacks. */
export class Sheet {
  readonly editor = new Editor(
    () => this.#edited(),
    (line) => attempt(() => this.run(line)),
  );
  readonly #path = h('input', { class: 'path', 'aria-label': 'File', spellcheck: 'false' });
  readonly #picker = h('select', { class: 'control opener', 'aria-label': 'Open a scenario' });
  readonly #saved = h('span', { class: 'saved', role: 'status' });
  readonly #conflict = h('div', { class: 'banner', role: 'alert' });
  readonly #problems = h('ul', { class: 'problems', 'aria-label': 'Problems' });
  readonly #variables = h('div', { class: 'variables' });
  readonly bar = h(
    'div',
    { class: 'bar' },
    this.#path,
    this.#saved,
    this.#picker,
    button({}, () => this.load(), 'New'),
    button({ title: 'Ctrl+S' }, () => this.save(), 'Save'),
  );
  readonly parts = [this.#conflict, this.editor.element, this.#problems, this.#variables];
  readonly #device: () => string;
  readonly #values = new Map<string, HTMLInputElement>();
  /** The file as it was opened or last saved. */
  #disk = { file: '', text: BLANK, version: '' };
  /** The text of the last run. */
  #ran: string | undefined;

  constructor(device: () => string) {
    this.#device = device;
    this.#path.addEventListener('input', () => this.#edited());
    this.#picker.addEventListener('change', () => {
      const file = this.#picker.value;
      this.#picker.value = '';
      void attempt(() => this.load(file));
    });
    addEventListener('focus', () => this.#list().catch(() => {}));
    addEventListener('beforeunload', (event) => this.#unsaved && event.preventDefault());
  }

  get file(): string {
    return this.#path.value.trim();
  }

  /** Opens a file, or starts a new one. */
  async load(file?: string, { asking = true } = {}): Promise<void> {
    if (asking && this.#unsaved && !confirm(`Drop the changes to ${this.file}?`)) return;
    const { fresh } = await this.#list();
    const { text, version } = file ? await call('open', { file }) : { text: BLANK, version: '' };
    this.#path.value = file ?? fresh;
    this.editor.text = text;
    this.editor.goTo(1, 1);
    this.#disk = { file: this.file, text: this.editor.text, version };
    this.#conflict.replaceChildren();
    this.#edited();
  }

  /** `agreed` is the file on disk that the user has agreed to lose. */
  async save(agreed?: { file: string; version: string }): Promise<void> {
    const draft = { file: this.file, text: this.editor.text };
    const known = [agreed, this.#disk].find((each) => each?.file === draft.file)?.version ?? '';
    const { conflict, version } = await call('save', { ...draft, version: known });
    this.#conflict.replaceChildren();
    if (conflict) {
      const cancel = button({}, () => this.#conflict.replaceChildren(), 'Cancel');
      this.#conflict.append(
        h('span', {}, `${conflict} Nothing was saved.`),
        button({}, () => this.save({ file: draft.file, version }), 'Overwrite it'),
        button({}, () => this.load(draft.file, { asking: false }), 'Drop my changes and load it'),
        cancel,
      );
      return cancel.focus();
    }
    this.#disk = { ...draft, version };
    this.#showSaved();
    await this.#list();
  }

  append(steps: string): void {
    const { text, line } = withSteps(this.editor.text, steps);
    this.editor.text = text;
    this.editor.goTo(line);
    this.#edited();
  }

  /** Runs the text as it stands, or the step that starts on a line, and says whether it passed. */
  run(line?: number): Promise<boolean> {
    const { text } = this.editor;
    this.#ran = text;
    return call('run', { device: this.#device(), file: this.file, text, env: this.#env, line });
  }

  /** Runs the step that the caret is in, or else the first, and moves on to the next if it passed. */
  async runAtCaret(): Promise<void> {
    const { editor } = this;
    const { text, caretLine } = editor;
    const { steps } = await call('check', { file: this.file, text, env: this.#env });
    const line = steps.findLast((start) => start <= caretLine) ?? steps[0] ?? 1;
    if (editor.text !== text || !(await this.run(line))) return;
    const depthOf = (at: number) => text.split('\n')[at - 1]!.search(/\S/);
    const next = steps.find((start) => start > line && depthOf(start) <= depthOf(line));
    if (next && editor.text === text && editor.caretLine === caretLine) editor.goTo(next);
  }

  /** Marks each step's line with how it went. */
  follow({ file, steps }: Run): void {
    const own = this.#ran === this.editor.text && file?.replaceAll('\\', '/') === this.file ? flat(steps) : [];
    this.editor.annotate({ statuses: new Map(own.filter((step) => !step.file).map(({ line, status }) => [line, status])) });
  }

  get #unsaved(): boolean {
    return this.editor.text !== this.#disk.text && this.editor.text !== '';
  }

  get #env(): Record<string, string> {
    return Object.fromEntries([...this.#values].flatMap(([name, { value }]) => (value ? [[name, value]] : [])));
  }

  async #list(): Promise<Answer<'files'>> {
    const listing = await call('files', {});
    const options = listing.files.map((file) => h('option', { value: file }, file));
    this.#picker.replaceChildren(h('option', { value: '' }, 'Open…'), ...options);
    this.#picker.disabled = !options.length;
    return listing;
  }

  #showSaved(): void {
    const { file, version } = this.#disk;
    this.#saved.textContent = this.#unsaved || (version && file !== this.file) ? 'Not saved' : version && 'Saved';
  }

  #edited(): void {
    this.#showSaved();
    this.editor.annotate({ statuses: new Map() });
    this.#check();
  }

  readonly #check = latestOnly(async () => {
    const { editor } = this;
    const { text } = editor;
    const refused = (error: unknown) => ({ line: 1, column: 1, message: wordsOf(error), warning: false });
    const sound: Answer<'check'> = { problems: [], steps: [], variables: [] };
    const found =
      text === BLANK
        ? sound
        : await call('check', { file: this.file, text, env: this.#env }).catch((error) => ({
            ...sound,
            problems: [refused(error)],
          }));
    if (editor.text === text) this.#show(found);
    await pause(CHECK_EVERY_MS);
  });

  #show({ problems, steps, variables }: Answer<'check'>): void {
    const { editor } = this;
    editor.annotate({ problems, steps });
    editor.input.setAttribute('aria-invalid', String(problems.some(({ warning }) => !warning)));
    const items = problems.map(({ line, column, message, hint, warning }) => {
      const go = () => {
        editor.input.focus();
        editor.goTo(line, column);
      };
      const words = [h('b', {}, `${line}:${column}`), ` ${message} `, hint && h('span', {}, hint)];
      return h('li', {}, button({ class: warning ? 'warned' : 'wrong' }, go, ...words));
    });
    this.#problems.replaceChildren(...items);
    if (this.#variables.dataset.names === variables.join()) return;
    this.#variables.dataset.names = variables.join();
    this.#variables.replaceChildren(...variables.map((name) => h('label', {}, name, this.#fieldFor(name))));
  }

  /** Values stay in the page, and go only with a check or a run. */
  #fieldFor(name: string): HTMLInputElement {
    const field =
      this.#values.get(name) ?? h('input', { type: 'password', autocomplete: 'off', placeholder: 'Its value for runs' });
    field.oninput = () => this.#check();
    this.#values.set(name, field);
    return field;
  }
}
