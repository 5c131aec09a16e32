import { allSteps, type ScenarioResult, type StepResult } from '../../../core/events.ts';
import { counted, duration } from '../../../core/text.ts';
import type { Report } from './data.ts';
import { bullets, type Child, h, statusMark } from './dom.ts';
import { renderFailure } from './failure.ts';
import { badgesOf } from './suite.ts';
import { Wall } from './wall.ts';

const section = (heading: string, ...content: Child[]) => h('section', { class: 'card' }, h('h2', {}, heading), ...content);

/** Where the time went: each step as wide as it was long. */
function timeline(steps: StepResult[]): HTMLElement {
  const bar = h('div', { class: 'bar timeline', 'aria-hidden': 'true' });
  for (const { title, status, healed, durationMs } of steps.filter((step) => step.durationMs > 0)) {
    const piece = h('span', { 'data-status': healed ? 'healed' : status, title: `${title}: ${duration(durationMs)}` });
    bar.appendChild(piece).style.flexGrow = String(durationMs);
  }
  return bar;
}

function renderTry(report: Report, scenario: ScenarioResult): Child[] {
  const { before = [], steps, after = [], artifacts, warnings, message } = scenario;
  const { showPicture, logs } = report;
  const all = [...before, ...steps, ...after];
  const healed = allSteps(scenario).filter((step) => step.healed);
  const ofKind = (wanted: string) => artifacts.filter(({ kind }) => kind === wanted).map(({ path }) => path);
  const shots = ofKind('screenshot').map((path) => {
    const image = h('img', { alt: path, loading: 'lazy' });
    showPicture(image, path);
    return h('figure', {}, image, h('figcaption', { class: 'muted' }, path.split(/[\\/]/).at(-1)));
  });
  return [
    message && h('p', { class: 'card' }, `Skipped: ${message}.`),
    renderFailure(report, scenario),
    warnings.length > 0 && section('Warnings', bullets(warnings)),
    section('Steps', timeline(all), new Wall(showPicture).show(all).element),
    healed.length > 0 &&
      section(
        'Healed steps',
        bullets(healed.map(({ title, line, healReason }) => `${title} (line ${line}): ${healReason}`)),
        h('p', { class: 'muted' }, 'They passed by reading the screen. --update-compiled keeps their new places.'),
      ),
    shots.length > 0 && section('Screenshots', h('div', { class: 'shots' }, ...shots)),
    ...ofKind('log').map((path) =>
      section('Device log', h('pre', { class: 'log', tabindex: 0 }, logs[path] ?? `Not in this report: ${path}`)),
    ),
    ...ofKind('video').map((path) => section('Video', h('code', {}, path))),
  ];
}

/** One scenario, with a tab for each of its tries. */
export function renderScenario(report: Report, scenario: ScenarioResult): HTMLElement {
  const { name, status, file, attempts = [] } = scenario;
  const tries = [...attempts, scenario];
  const facts = h('p', { class: 'muted' });
  const body = h('div', { class: 'stack' });
  const tabs = tries.map((each, i) => {
    const tab = h(
      'button',
      { type: 'button', class: 'control chip' },
      statusMark(each.failure ? each.status : 'passed'),
      `Try ${i + 1}`,
    );
    tab.addEventListener('click', () => show(i));
    return tab;
  });
  function show(index: number): void {
    const shown = tries[index] ?? scenario;
    for (const [i, tab] of tabs.entries()) tab.setAttribute('aria-pressed', String(i === index));
    facts.textContent = [file, shown.device, duration(shown.durationMs), counted(shown.ocrCalls, 'OCR call')]
      .filter(Boolean)
      .join(' · ');
    body.replaceChildren(...renderTry(report, shown).flatMap((child) => child || []));
  }
  // What went wrong with a flaky scenario is in the try before its last.
  show(tries.length - (status === 'flaky' ? 2 : 1));
  return h(
    'div',
    {},
    h(
      'section',
      { class: 'summary' },
      h('div', { class: 'badges' }, statusMark(status), h('h1', { tabindex: -1 }, name), ...badgesOf(scenario)),
      facts,
    ),
    tabs.length > 1 && h('div', { class: 'controls filters' }, ...tabs),
    body,
  );
}
