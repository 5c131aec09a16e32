import { Chalk } from 'chalk';
import type { Ora } from 'ora';
import { allSteps, type Reporter, type RunResult, type ScenarioResult, type StepResult } from '../core/events.ts';
import { counted, duration, printable } from '../core/text.ts';
import type { ReportOptions, Sink } from './options.ts';
import { evidenceLines, failureLines, stepPlace } from './wording.ts';

const STATUSES = [
  { status: 'passed', mark: '✓', colour: 'green' },
  { status: 'flaky', mark: '~', colour: 'yellow' },
  { status: 'failed', mark: '✗', colour: 'red' },
  { status: 'error', mark: '!', colour: 'red' },
  { status: 'skipped', mark: '-', colour: 'gray' },
] as const;

export function consoleReporter({ terminal, evidence, html }: ReportOptions): Reporter | undefined {
  if (!terminal) return undefined;
  const { stdout, stderr, colour, verbose } = terminal;
  const paint = new Chalk({ level: colour ? 1 : 0 });
  const dim = (text: string) => paint.dim(printable(text));
  const names = new Map<number, string>();
  let pooled = false;
  let spinner: Ora | undefined;
  const spinning =
    colour && stderr.isTTY && !verbose
      ? import('ora').then(({ default: ora }) => {
          // Left to itself, ora reads the terminal and swallows Ctrl-C.
          spinner = ora({ text: 'Connecting', stream: stderr as NodeJS.WritableStream, discardStdin: false }).start();
        })
      : undefined;

  function print(sink: Sink, ...lines: string[]): void {
    spinner?.clear();
    sink.write(`${lines.join('\n')}\n`);
  }

  function mark(status: ScenarioResult['status']): string {
    const style = STATUSES.find((each) => each.status === status) ?? STATUSES[0];
    return paint[style.colour](style.mark);
  }

  const stepLine = ({ status, title, durationMs, healed, message }: StepResult) =>
    `${mark(status)} ${printable(title)} ${dim([duration(durationMs), healed && 'healed', status !== 'failed' && message].filter(Boolean).join(', '))}`;

  const asDiff = (line: string) =>
    (/^ {2}\+/.test(line) ? paint.green : /^ {2}-/.test(line) ? paint.red : String)(printable(line));

  function scenarioLines(scenario: ScenarioResult): string[] {
    const { status, name, mode, device, durationMs, attempts, artifacts, message, diagnosis } = scenario;
    const facts = [mode, duration(durationMs), pooled && device, attempts && `try ${attempts.length + 1}`]
      .filter(Boolean)
      .join(', ');
    const measured = allSteps(scenario).filter((step) => step.status === 'passed' && step.data?.ms !== undefined);
    const details = [
      ...failureLines(scenario).map((line, i) => (i ? printable(line) : paint.red(printable(line)))),
      ...(evidence && diagnosis ? evidenceLines(diagnosis).map(asDiff) : []),
      ...measured.map((step) => dim(`${step.title}: ${step.message}`)),
      ...artifacts
        .filter(({ kind }) => kind !== 'screenshot' && (evidence || kind !== 'expected'))
        .map(({ kind, path }) => dim(`${kind === 'failure' ? 'screen' : kind}: ${path}`)),
    ];
    return [
      `${mark(status)} ${paint.bold(printable(name))} ${dim(`(${message ?? facts})`)}`,
      ...details.map((line) => line.replace(/^/gm, '    ')),
    ];
  }

  function summary({ scenarios, durationMs, failure, status }: RunResult): string[] {
    const healed = scenarios.flatMap((scenario) =>
      allSteps(scenario).flatMap((step) =>
        step.healed ? [`  ${printable(stepPlace(scenario, step))} ${dim(`(${step.healReason})`)}`] : [],
      ),
    );
    const counts = STATUSES.flatMap(({ status, colour }) => {
      const count = scenarios.filter((scenario) => scenario.status === status).length;
      return count ? [paint[colour](`${count} ${status}`)] : [];
    });
    return [
      ...(healed.length
        ? [
            '',
            paint.yellow(
              `${counted(healed.length, 'step')} healed by reading the screen. Run with --update-compiled to keep the new positions.`,
            ),
            ...new Set(healed),
          ]
        : []),
      ...(failure ? ['', paint.red(printable(failure.message)), ...(failure.hint ? [printable(failure.hint)] : [])] : []),
      ...(evidence === false && scenarios.some(({ diagnosis }) => diagnosis?.diff)
        ? ['', dim('--agent prints the evidence and a suggested edit.')]
        : []),
      ...(html ? ['', `Report: ${printable(html)}`] : []),
      '',
      `${status === 'interrupted' ? 'Interrupted: ' : ''}${counts.join(', ')} ${dim(`in ${duration(durationMs)}`)}`,
    ];
  }

  return {
    onEvent(event) {
      const whose = pooled && 'scenario' in event && event.scenario !== undefined ? dim(`[${names.get(event.scenario)}] `) : '';
      if (event.type === 'run_start') pooled = event.devices.length > 1;
      if (event.type === 'scenario_start') {
        names.set(event.scenario, event.heading.name);
        if (verbose) print(stderr, `${paint.bold(printable(event.heading.name))} ${dim(`on ${event.heading.device}`)}`);
      }
      if (event.type === 'step_start' && spinner)
        spinner.text = printable(`${names.get(event.scenario)}: ${event.heading.title}`);
      if (event.type === 'step_end' && verbose) print(stderr, `${'  '.repeat(event.depth + 1)}${whose}${stepLine(event.result)}`);
      if (event.type === 'log' && verbose) print(stderr, `      ${whose}${dim(event.message)}`);
      if (event.type === 'warning') print(stderr, `${paint.yellow('warning:')} ${whose}${printable(event.message)}`);
      if (event.type === 'scenario_end') print(stdout, ...scenarioLines(event.result));
      if (event.type === 'run_end') {
        spinner?.stop();
        print(stdout, ...summary(event.result));
      }
    },
    async flush() {
      await spinning;
      spinner?.stop();
    },
  };
}
