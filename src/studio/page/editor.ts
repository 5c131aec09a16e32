import type { LineProblem } from '../protocol.ts';
import { type Child, h, icon, statusMark } from './widgets.ts';

const TOKENS =
  /((?<=^|\s)#.*)|(\$\{[^}]*\}?)|("(?:[^"\\]|\\.)*")|((?<=^\s*(?:- )?|[{,] ?)[\w-]+(?=:(?:\s|$))|(?<=^\s*- )[a-z_]+$)/g;
const KINDS = ['comment', 'variable', 'quoted', 'key'];
/** A longer line is data, not something to read. */
const LONGEST_COLOURED = 500;

function coloured(line: string): Child[] {
  const parts: Child[] = [];
  let from = 0;
  for (const match of line.length > LONGEST_COLOURED ? [] : line.matchAll(TOKENS)) {
    parts.push(line.slice(from, match.index), h('span', { class: KINDS[match.slice(1).findIndex(Boolean)] }, match[0]));
    from = match.index + match[0].length;
  }
  return [...parts, line.slice(from)];
}

/** What is shown beside the text, by line. */
interface Margin {
  problems: LineProblem[];
  /** The lines on which steps start. */
  steps: number[];
  statuses: Map<number, string>;
}

/** A plain text box over a coloured copy of its text, with each problem on its line. */
export class Editor {
  readonly input = h('textarea', { 'aria-label': 'Scenario YAML', wrap: 'off', spellcheck: 'false', autocapitalize: 'off' });
  readonly #rows = h('div', { class: 'rows', 'aria-hidden': 'true' });
  readonly element = h('div', { class: 'editor' }, h('div', { class: 'sheet' }, this.#rows, this.input));
  #margin: Margin = { problems: [], steps: [], statuses: new Map() };
  /** What each row was drawn from. */
  #drawn: string[] = [];

  constructor(onEdit: () => void, onRunLine: (line: number) => void) {
    const { input } = this;
    input.addEventListener('input', () => {
      this.#draw();
      onEdit();
    });
    // The sheet grows with the text, and it is the sheet that scrolls.
    input.addEventListener('scroll', () => input.scrollTo(0, 0));
    input.addEventListener('keydown', (event) => {
      if (event.key !== 'Enter' || event.isComposing || event.ctrlKey || event.metaKey || event.altKey || event.shiftKey) return;
      const line = this.#beforeCaret().at(-1)!;
      const [, indent = '', dash] = /^( *)(- )?/.exec(line) ?? [];
      const deeper = line.endsWith(':') ? (dash ? '    ' : '  ') : '';
      // The one way to insert text that the box's own undo knows of.
      if (document.execCommand('insertText', false, `\n${indent}${deeper}`)) event.preventDefault();
    });
    this.#rows.addEventListener('click', ({ target }) => {
      const line = (target as Element).closest<HTMLElement>('.gutter.runs')?.dataset.line;
      if (line) onRunLine(Number(line));
    });
  }

  get text(): string {
    return this.input.value;
  }

  set text(text: string) {
    this.input.value = text;
    this.#draw();
  }

  get caretLine(): number {
    return this.#beforeCaret().length;
  }

  goTo(line: number, column = Number.POSITIVE_INFINITY): void {
    const lines = this.text.split('\n');
    const start = lines.slice(0, line - 1).reduce((sum, { length }) => sum + length + 1, 0);
    const offset = start + Math.min(column - 1, lines[line - 1]?.length ?? 0);
    this.input.setSelectionRange(offset, offset);
    const row = this.#rows.children[line - 1] as HTMLElement | undefined;
    const { scrollTop, clientHeight } = this.element;
    if (row && (row.offsetTop < scrollTop || row.offsetTop > scrollTop + clientHeight - 2 * row.offsetHeight))
      this.element.scrollTop = row.offsetTop - clientHeight / 2;
  }

  annotate(margin: Partial<Margin>): void {
    this.#margin = { ...this.#margin, ...margin };
    this.#draw();
  }

  #beforeCaret(): string[] {
    return this.text.slice(0, this.input.selectionStart).split('\n');
  }

  #draw(): void {
    const { problems, statuses } = this.#margin;
    const steps = new Set(this.#margin.steps);
    const rows = [...this.#rows.children];
    this.#drawn = this.text.split('\n').map((text, i) => {
      const [problem, status, runs] = [problems.find(({ line }) => line === i + 1), statuses.get(i + 1), steps.has(i + 1)];
      const key = JSON.stringify([text, problem, status, runs]);
      if (key === this.#drawn[i]) return key;
      const gutter = h('span', { class: `gutter${runs ? ' runs' : ''}`, 'data-line': i + 1, title: runs && 'Run this step' });
      gutter.append(status ? statusMark(status) : '', runs ? icon('play') : '');
      const row = h(
        'div',
        { class: `row${problem ? (problem.warning ? ' warned' : ' wrong') : ''}`, 'data-status': status },
        gutter,
        h('span', { class: 'code' }, ...coloured(text)),
        problem && h('span', { class: 'lens' }, problem.message),
      );
      if (rows[i]) rows[i].replaceWith(row);
      else this.#rows.append(row);
      return key;
    });
    for (const row of rows.slice(this.#drawn.length)) row.remove();
  }
}
