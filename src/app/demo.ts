import { cp, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { RunResult } from '../core/events.ts';
import { packageFile } from '../core/package-files.ts';
import type { Progress } from '../core/progress.ts';
import type { ReportOptions } from './reporting.ts';
import { runTests } from './test-run.ts';
import type { Workspace } from './workspace.ts';

const STAGES = [
  { title: 'Live: every label is read by OCR', compiled: { replay: false, record: false } },
  { title: 'Compile: the same run, keeping what each label looked like', compiled: { replay: false, record: true } },
  { title: 'Replay: guards check the screen in place of OCR', compiled: { replay: true, record: false } },
];

/** Runs the demo scenarios on the demo phone in each mode, and stops at one that does not pass. */
export async function runDemo(
  progress: Progress,
  workspace: Workspace,
  report: ReportOptions,
  announce: (title: string) => void,
) {
  // Compiled files go beside their scenarios, and an installed package is no place to write.
  const folder = await mkdtemp(join(tmpdir(), 'mirroir-demo-'));
  const stages: { title: string; result: RunResult }[] = [];
  try {
    await cp(packageFile('scenarios/demo'), folder, { recursive: true });
    for (const { title, compiled } of STAGES) {
      announce(title);
      const devices = [`web:${packageFile('examples/demo-phone/index.html')}`];
      const result = await runTests(progress, workspace, { scenarios: [folder], devices, compiled, report });
      stages.push({ title, result });
      if (result.status !== 'passed') break;
    }
    return stages;
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
