import type { News, Run, State } from '../protocol.ts';
import { Activity } from './activity.ts';
import { call, hear } from './api.ts';
import { GoalBox } from './goal.ts';
import { Phone } from './phone.ts';
import { Sheet } from './sheet.ts';
import { attempt, button, h, icon } from './widgets.ts';

const device = (): string => phone.stage.device;
const sheet = new Sheet(device);
const phone = new Phone(sheet);
const goal = new GoalBox(device, sheet);
const activity = new Activity();
const runs = new Map<string, Run>();
let state: State = { connected: [], recording: [], running: [], questions: [], agent: false };
/** The device whose recording this page started. Its steps go to this editor alone. */
let recorded: string | undefined;

const link = h('span', { class: 'link', role: 'status' });
const record = button({ class: 'control record' }, toggleRecording, h('span', { class: 'dot' }), 'Record');
const run = button({ class: 'control primary', title: 'Ctrl+Enter' }, () => sheet.run(), icon('play'), 'Run');
const step = button({ title: 'Run the step at the caret: Ctrl+Shift+Enter' }, () => sheet.runAtCaret(), icon('step'), 'Run step');

async function toggleRecording(): Promise<void> {
  if (state.recording.includes(device())) {
    await phone.control.settled();
    await call('stopRecording', { device: device() });
    return;
  }
  recorded = device();
  await call('startRecording', { device: device(), file: sheet.file });
  phone.use('control');
  phone.stage.element.focus();
}

function letGo(): void {
  phone.control.drop();
  if (phone.element.dataset.mode === 'control') phone.use('watch');
}

function stop(): Promise<unknown> {
  letGo();
  return call('stop', {});
}

function toggleTheme(): void {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme ? dataset.theme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
  dataset.theme = isDark ? 'light' : 'dark';
}

function refresh(): void {
  const [recording, running] = [state.recording.includes(device()), state.running.includes(device())];
  phone.update(state);
  goal.update(state, recording || running || !device());
  record.setAttribute('aria-pressed', String(recording));
  // A disabled button would lose the keyboard's focus.
  record.setAttribute('aria-disabled', String(running));
  for (const each of [run, step]) each.setAttribute('aria-disabled', String(recording || running));
  for (const each of [record, run, step]) each.disabled = !device();
  activity.show(runs.get(device()));
}

function take(news: News): void {
  if (news.type === 'log') activity.log(news.lines, news.replace ?? false, state.connected.length > 1);
  else if (news.type === 'stopped') letGo();
  else if (news.type === 'gesture' && news.device === device()) phone.stage.flash(news.gesture);
  else if (news.type === 'recorded' && news.device === recorded) sheet.append(news.steps);
  else if (news.type === 'run') {
    runs.set(news.run.device, news.run);
    if (news.run.device === device()) sheet.follow(news.run);
    refresh();
  } else if (news.type === 'state') {
    if (recorded && state.recording.includes(recorded) && !news.state.recording.includes(recorded)) recorded = undefined;
    state = news.state;
    refresh();
  }
}

document.body.append(
  h(
    'header',
    {},
    h('h1', {}, 'mirroir ', h('span', {}, 'studio')),
    phone.picker,
    link,
    button({ 'aria-label': 'Switch between light and dark' }, toggleTheme, icon('theme')),
    button({ class: 'control stop', 'aria-keyshortcuts': 'Escape' }, stop, icon('square'), 'Stop', h('kbd', {}, 'Esc')),
  ),
  h(
    'main',
    {},
    phone.element,
    h(
      'section',
      { class: 'panel scenario', 'aria-label': 'Scenario' },
      sheet.bar,
      h('div', { class: 'bar' }, record, run, step),
      ...sheet.parts,
      goal.element,
    ),
    activity.element,
  ),
  h('div', { class: 'toasts', role: 'alert' }),
);

// It listens before anything else can, so that Esc stops wherever the focus is.
addEventListener('keydown', ({ key, isComposing }) => key === 'Escape' && !isComposing && attempt(stop), { capture: true });
addEventListener('keydown', (event) => {
  if (!(event.ctrlKey || event.metaKey) || !['s', 'Enter'].includes(event.key)) return;
  event.preventDefault();
  if (event.key === 's') void attempt(() => sheet.save());
  else if (!event.repeat) (event.shiftKey ? step : run).click();
});

phone.onSwitch = refresh;
hear(take, (up) => {
  link.textContent = up ? '' : 'The studio does not answer';
});
void attempt(() => sheet.load());
void phone.connect();
