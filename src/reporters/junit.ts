import type { Builder } from 'junit-report-builder';
import { allSteps, type RunResult, type ScenarioResult } from '../core/events.ts';
import { printable } from '../core/text.ts';
import type { ReportOptions } from './options.ts';
import { resultFile } from './result-file.ts';
import { causeLine, evidenceLines, failureLines, stepPlace } from './wording.ts';

/** The XML library escapes only the first `]]>` in a CDATA section, so none is left in. */
const xmlText = (text: string): string => printable(text).replaceAll(']]>', ']] >');

/** The steps, any earlier tries, and attachments in the form that Jenkins and GitLab pick up. */
function outputOf(scenario: ScenarioResult): string {
  return [
    ...allSteps(scenario).map((step) => `${step.status}${step.healed ? ' (healed)' : ''}  ${stepPlace(scenario, step)}`),
    ...(scenario.attempts ?? []).map((attempt, i) => `try ${i + 1} failed: ${failureLines(attempt).join('; ')}`),
    ...scenario.warnings.map((warning) => `warning: ${warning}`),
    ...scenario.artifacts.map(({ path }) => `[[ATTACHMENT|${path}]]`),
  ].join('\n');
}

async function render({ scenarios, startedAt, durationMs, failure }: RunResult): Promise<string> {
  // The package is CommonJS, but its types describe an ES module.
  const report = ((await import('junit-report-builder')).default as unknown as Builder).newBuilder();
  const suite = report
    .testSuite()
    .name('mirroir')
    .timestamp(startedAt)
    .time(durationMs / 1000);
  for (const scenario of scenarios) {
    const file = xmlText(scenario.file);
    const test = suite
      .testCase()
      .className(file)
      .file(file)
      .name(xmlText(scenario.name))
      .time(scenario.durationMs / 1000);
    test
      .property('device', xmlText(scenario.device))
      .property('mode', scenario.mode)
      .standardOutput(xmlText(outputOf(scenario)));
    if (scenario.status === 'flaky') test.property('flaky', 'true');
    if (scenario.status === 'skipped') test.skipped();
    if (!scenario.failure) continue;
    const { diagnosis } = scenario;
    if (diagnosis) test.property('cause', diagnosis.cause);
    const lines = [...failureLines(scenario), ...(diagnosis ? evidenceLines(diagnosis) : [])].map(xmlText);
    // Many CI pages show the message alone.
    const cause = diagnosis ? xmlText(` (${causeLine(diagnosis, scenario.failure.message)})`) : '';
    const summary = lines.slice(0, scenario.failure.step ? 2 : 1).join(': ') + cause;
    if (scenario.status === 'failed') test.failure(summary, scenario.failure.code).stacktrace(lines.join('\n'));
    else test.error(summary, scenario.failure.code, lines.join('\n'));
  }
  // Without a case of its own, a run that never reached a device would look like a run of skipped tests.
  if (failure)
    suite
      .testCase()
      .className('mirroir')
      .name('run')
      .error(xmlText(failure.message), failure.code, xmlText(failure.hint ?? ''));
  return report.build();
}

export const junitReporter = ({ junit }: ReportOptions) => resultFile(junit, render);
