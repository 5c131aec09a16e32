import { readReport } from './data.ts';
import { h } from './dom.ts';
import { renderScenario } from './scenario.ts';
import { type Filter, listedIn, renderSuite } from './suite.ts';

const report = readReport();
const { result } = report;
const main = h('main');
const links = h('nav', { class: 'controls', 'aria-label': 'Scenarios' });
let opened: number | undefined;

/** The address holds the filter and the open scenario, so that Back works and a link can be shared. */
function hrefOf(index: number | undefined, { show, search }: Filter): string {
  const entries = Object.entries({ show, search, scenario: index === undefined ? '' : String(index + 1) });
  return `#${new URLSearchParams(entries.filter(([, value]) => value))}`;
}

function route(): void {
  const query = new URLSearchParams(location.hash.slice(1));
  const filter = { show: query.get('show') ?? '', search: query.get('search') ?? '' };
  const index = Number(query.get('scenario')) - 1;
  const scenario = result.scenarios[index];
  const link = (label: string, key: string, to: number | undefined) =>
    h('a', { class: 'control', href: hrefOf(to, filter), 'aria-keyshortcuts': key, title: `Key: ${key}` }, label);
  document.title = `${scenario?.name ?? result.status} · mirroir`;
  if (scenario) {
    const order = listedIn(result, filter);
    const [previous, next] = [-1, 1].map((move) => order[order.indexOf(index) + move]);
    links.replaceChildren(link('← All scenarios', 'Escape', undefined));
    if (previous !== undefined) links.append(link('Previous', 'k', previous));
    if (next !== undefined) links.append(link('Next', 'j', next));
    main.replaceChildren(renderScenario(report, scenario));
    scrollTo(0, 0);
  } else {
    links.replaceChildren();
    const onFilter = (changed: Filter) => history.replaceState(null, '', hrefOf(undefined, changed));
    main.replaceChildren(renderSuite(result, { filter, hrefOf, onFilter }));
  }
  const cameFrom = opened === undefined ? null : main.querySelector<HTMLElement>(`a[href="${hrefOf(opened, filter)}"]`);
  (cameFrom ?? main.querySelector('h1'))?.focus();
  opened = scenario && index;
}

function onKey(event: KeyboardEvent): void {
  const { key, target, altKey, ctrlKey, metaKey } = event;
  if (altKey || ctrlKey || metaKey || target instanceof HTMLInputElement || document.querySelector('dialog[open]')) return;
  const search = key === '/' ? document.getElementById('search') : null;
  const link = [...links.querySelectorAll('a')].find((each) => each.getAttribute('aria-keyshortcuts') === key);
  if (search || link) event.preventDefault();
  search?.focus();
  link?.click();
}

function themeSwitch(): HTMLElement {
  const button = h('button', { type: 'button', class: 'control', 'aria-label': 'Switch between light and dark' }, '◐');
  button.addEventListener('click', () => {
    const { dataset } = document.documentElement;
    const dark = dataset.theme ? dataset.theme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
    dataset.theme = dark ? 'light' : 'dark';
  });
  return button;
}

document
  .getElementById('report')
  ?.replaceChildren(h('header', {}, h('b', { class: 'brand' }, 'mirroir'), links, themeSwitch()), main);
addEventListener('hashchange', route);
addEventListener('keydown', onKey);
route();
