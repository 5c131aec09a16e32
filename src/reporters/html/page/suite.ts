import { allSteps, type RunResult, type ScenarioResult } from '../../../core/events.ts';
import { counted, duration } from '../../../core/text.ts';
import { h, statusMark } from './dom.ts';

/** What needs attention comes first. */
const STATUSES = ['failed', 'error', 'flaky', 'passed', 'skipped'] as const;
const FILTERS = [...STATUSES, 'healed'] as const;

export interface Filter {
  show: string;
  search: string;
}

const healedIn = (scenario: ScenarioResult): number => allSteps(scenario).filter(({ healed }) => healed).length;

const isA = (scenario: ScenarioResult, kind: string): boolean =>
  kind === 'healed' ? healedIn(scenario) > 0 : kind === '' || scenario.status === kind;

function matches(scenario: ScenarioResult, { show, search }: Filter): boolean {
  const { name, file, device, mode, diagnosis, failure } = scenario;
  if (!isA(scenario, show)) return false;
  const titles = search ? allSteps(scenario).map(({ title }) => title) : [];
  const text = [name, file, device, mode, diagnosis?.cause, diagnosis?.explanation, failure?.message, ...titles]
    .join('\n')
    .toLowerCase();
  return search
    .toLowerCase()
    .split(/\s+/)
    .every((word) => text.includes(word));
}

/** The indices of the scenarios that pass the filter, in the order that they are listed. */
export function listedIn({ scenarios }: RunResult, filter: Filter): number[] {
  const rank = (index: number) => STATUSES.indexOf(scenarios[index]!.status);
  return [...scenarios.keys()].filter((index) => matches(scenarios[index]!, filter)).sort((a, b) => rank(a) - rank(b));
}

export function badgesOf(scenario: ScenarioResult): HTMLElement[] {
  const { mode, attempts, status } = scenario;
  const healed = healedIn(scenario);
  return [
    ...(healed ? [h('span', { class: 'badge healed' }, `${healed} healed`)] : []),
    ...(attempts ? [h('span', { class: 'badge' }, `${attempts.length + 1} tries`)] : []),
    ...(status === 'skipped' ? [] : [h('span', { class: 'badge' }, mode)]),
  ];
}

function row(scenario: ScenarioResult, href: string, pooled: boolean): HTMLElement {
  const { status, name, file, device, durationMs, diagnosis, failure, message } = scenario;
  const why = diagnosis?.explanation ?? failure?.message ?? message;
  const link = h(
    'a',
    { href, class: 'row' },
    statusMark(status),
    h('span', { class: 'row-name' }, h('b', {}, name), h('span', { class: 'muted' }, pooled ? `${file} · ${device}` : file)),
    h('span', { class: 'badges' }, ...badgesOf(scenario)),
    h('span', { class: 'time' }, duration(durationMs)),
    why && h('span', { class: 'row-why' }, diagnosis && h('code', { class: 'cause' }, diagnosis.cause), why),
  );
  return h('li', {}, link);
}

function summary({ scenarios, status, startedAt, durationMs, failure }: RunResult, devices: string[]): HTMLElement {
  const bar = h('div', { class: 'bar', 'aria-hidden': 'true' });
  for (const kind of STATUSES) {
    const count = scenarios.filter((scenario) => isA(scenario, kind)).length;
    if (count) bar.appendChild(h('span', { 'data-status': kind })).style.flexGrow = String(count);
  }
  const passed = scenarios.filter((scenario) => scenario.status === 'passed' || scenario.status === 'flaky').length;
  const facts = [new Date(startedAt).toLocaleString(), duration(durationMs), ...devices];
  return h(
    'section',
    { class: 'summary' },
    h(
      'h1',
      { tabindex: -1 },
      `${status === 'interrupted' ? 'Interrupted: ' : ''}${passed} of ${counted(scenarios.length, 'scenario')} passed`,
    ),
    h('p', { class: 'muted' }, facts.join(' · ')),
    bar,
    failure &&
      h(
        'div',
        { class: 'card verdict' },
        h('h2', {}, 'The run stopped'),
        h('pre', {}, failure.message),
        failure.hint && h('p', {}, failure.hint),
      ),
  );
}

interface SuiteOptions {
  filter: Filter;
  hrefOf(index: number, filter: Filter): string;
  onFilter(filter: Filter): void;
}

/** The run's totals, and its scenarios with the means to narrow them. */
export function renderSuite(result: RunResult, { filter: initial, hrefOf, onFilter }: SuiteOptions): HTMLElement {
  const { scenarios } = result;
  const devices = [...new Set(scenarios.map(({ device }) => device))].filter(Boolean);
  const filter = { ...initial };
  const list = h('ul', { class: 'card rows', 'aria-label': 'Scenarios' });
  const shown = h('p', { class: 'muted', role: 'status' });
  const search = h('input', {
    type: 'search',
    id: 'search',
    class: 'control',
    value: filter.search,
    placeholder: 'Search names, steps and causes  ( / )',
    'aria-label': 'Search',
  });
  const chips = ['', ...FILTERS].flatMap((kind) => {
    const count = scenarios.filter((scenario) => isA(scenario, kind)).length;
    if (kind && !count) return [];
    const chip = h(
      'button',
      { type: 'button', class: 'control chip', value: kind, 'data-status': kind },
      kind || 'all',
      ' ',
      h('b', {}, String(count)),
    );
    chip.addEventListener('click', () => narrow({ show: kind }));
    return chip;
  });

  function draw(): void {
    const indices = listedIn(result, filter);
    for (const chip of chips) chip.setAttribute('aria-pressed', String(chip.value === filter.show));
    list.replaceChildren(...indices.map((index) => row(scenarios[index]!, hrefOf(index, filter), devices.length > 1)));
    shown.textContent = indices.length === scenarios.length ? '' : `${indices.length} of ${scenarios.length} shown`;
  }
  function narrow(change: Partial<Filter>): void {
    onFilter(Object.assign(filter, change));
    draw();
  }
  search.addEventListener('input', () => narrow({ search: search.value }));
  draw();

  const view = h('div', {}, summary(result, devices), h('div', { class: 'controls filters' }, ...chips, search), list, shown);
  view.addEventListener('keydown', (event) => {
    const move = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!move) return;
    event.preventDefault();
    const links = [...list.querySelectorAll('a')];
    (links[links.indexOf(event.target as HTMLAnchorElement) + move] ?? (move < 0 ? search : undefined))?.focus();
  });
  return view;
}
