import type { Advice, Diagnosis } from '../../../core/diagnosis.ts';
import type { Artifact, ScenarioResult } from '../../../core/events.ts';
import { adviceLines } from '../../wording.ts';
import type { Report } from './data.ts';
import { bullets, type Child, h } from './dom.ts';
import { renderScreen } from './screen.ts';

const part = (heading: string, ...content: Child[]) => h('div', {}, h('h3', {}, heading), ...content);

function renderSource(source: string, firstLine: number): HTMLElement {
  const lines = source.split(/\r?\n/).map((line, i) => h('span', { class: 'line', 'data-number': firstLine + i }, line));
  return h('pre', { class: 'source' }, ...lines);
}

function renderDiff(diff: string): HTMLElement {
  const kindOf = (line: string) => (/^(---|\+\+\+|@@|\\)/.test(line) ? 'muted' : line.startsWith('+') ? 'added' : 'removed');
  const lines = diff.trimEnd().split(/\r?\n/);
  const copy = h('button', { type: 'button', class: 'control' }, 'Copy');
  copy.addEventListener('click', async () => {
    copy.textContent = await navigator.clipboard.writeText(diff).then(
      () => 'Copied',
      () => 'Select it to copy',
    );
  });
  const text = h('pre', {}, ...lines.map((line) => h('span', { class: `line ${kindOf(line)}` }, line)));
  return h('div', { class: 'diff' }, text, 'clipboard' in navigator && copy);
}

function renderAdvice(advice: Advice): HTMLElement {
  const [analysis, ...rest] = adviceLines(advice);
  return part(`${advice.model} says (${advice.confidence} confidence)`, h('p', {}, analysis), rest.length > 0 && bullets(rest));
}

/** What the step looked for, beside what was there. */
function comparison({ showPicture }: Report, artifacts: Artifact[], { expected, actual }: Partial<Diagnosis>): Child {
  const pathOf = (kind: Artifact['kind']) => artifacts.find((artifact) => artifact.kind === kind)?.path;
  const [before, now] = [pathOf('expected'), pathOf('failure')];
  if (!actual || !now) return undefined;
  const size = { width: actual.width, height: actual.height };
  const compiled =
    before && renderScreen({ ...size, path: before }, 'The compiled layout', showPicture, expected?.box && [expected.box]);
  const wish = h('span', { class: 'screen empty wish' }, expected?.text);
  wish.style.setProperty('--ratio', String(size.width / size.height));
  const figure = (caption: string, note: string, screen: Child) =>
    h('figure', {}, h('figcaption', {}, h('b', {}, caption), h('span', { class: 'muted' }, note)), screen);
  return h(
    'div',
    { class: 'comparison' },
    expected && figure('Expected', compiled ? 'as compiled' : 'by the step', compiled || wish),
    figure(
      'Actual',
      'at the failure',
      renderScreen({ ...size, path: now }, 'The screen at the failure', showPicture, actual.boxes),
    ),
  );
}

/** Why a scenario failed, and what to change. */
export function renderFailure(report: Report, { failure, diagnosis, file, artifacts }: ScenarioResult): Child {
  if (!failure) return undefined;
  const { step, message, hint } = failure;
  const { cause, suspect, explanation, suggestion, evidence = [], source, diff, actual, advice } = diagnosis ?? {};
  const account = h(
    'div',
    { class: 'account' },
    h(
      'div',
      {},
      cause &&
        h(
          'p',
          { class: 'badges' },
          h('code', { class: 'cause' }, cause),
          suspect && h('span', { class: 'badge' }, `look first at the ${suspect}`),
        ),
      h('h2', {}, explanation ?? message.split('\n')[0]),
    ),
    step && part(`${step.file ?? file}:${step.line}`, renderSource(source ?? step.title, step.line)),
    part('Error', h('pre', {}, [message, hint].filter(Boolean).join('\n'))),
    suggestion && suggestion !== hint && part('What to do', h('p', {}, suggestion), diff && renderDiff(diff)),
    advice && renderAdvice(advice),
    evidence.length > 0 && part('Evidence', bullets(evidence)),
    !!actual?.lines.length && h('details', {}, h('summary', {}, 'Text on the screen'), h('pre', {}, actual.lines.join('\n'))),
  );
  return h(
    'section',
    { class: 'card verdict failure', 'aria-label': 'Failure' },
    account,
    comparison(report, artifacts, diagnosis ?? {}),
  );
}
