import { rm } from 'node:fs/promises';
import { basename, extname, join, resolve } from 'node:path';
import { Type } from '@sinclair/typebox';
import { MirroirError } from '../core/errors.ts';
import type { ScenarioResult } from '../core/events.ts';
import { fileNameOf, writeWhole } from '../core/files.ts';
import { UniqueNames } from '../runner/artifacts.ts';
import type { Job } from '../runner/suite.ts';
import { findScenarios } from '../scenario/find.ts';
import { loadScenario, type Scenario } from '../scenario/load.ts';
import { checked, readJson } from './config-files.ts';
import type { Workspace } from './workspace.ts';

export interface Selection {
  /** Paths, folders, globs or names. None means all that are found. */
  scenarios: string[];
  /** `-e`. */
  variables?: Record<string, string>;
  tags?: string[];
  excludeTags?: string[];
  lastFailed?: boolean;
  /** `index` counts from 1. */
  shard?: { index: number; total: number };
  repeatEach?: number;
  hasModel?: boolean;
}

const resultsDir = ({ cwd, settings }: Workspace): string => resolve(cwd, settings.screenshotDir);
const lastFailedFile = (workspace: Workspace): string => join(resultsDir(workspace), '.last-failed.json');

function readLastFailed(workspace: Workspace): string[] {
  const data = readJson(lastFailedFile(workspace));
  return data === undefined ? [] : checked(Type.Array(Type.String()), data, lastFailedFile(workspace));
}

/** Notes what did not pass, for `--last-failed`. A run with nothing to note leaves no folder behind. */
export async function noteFailures(workspace: Workspace, results: ScenarioResult[]): Promise<void> {
  const failed = [...new Set(results.filter(({ status }) => status !== 'passed' && status !== 'flaky').map(({ file }) => file))];
  if (failed.length) await writeWhole(lastFailedFile(workspace), JSON.stringify(failed));
  else await rm(lastFailedFile(workspace), { force: true });
}

/** Loads the scenarios that the selection names. Their problems are for the caller to refuse. */
export function loadScenarios(workspace: Workspace, selection: Selection): Scenario[] {
  const { cwd, env, secrets, scenarioDirs } = workspace;
  const { scenarios, variables, tags = [], excludeTags = [], lastFailed, hasModel } = selection;
  const failed = lastFailed ? readLastFailed(workspace).map((file) => resolve(cwd, file)) : undefined;
  if (failed?.length === 0) throw new MirroirError('bad_input', 'No scenario is selected: the last run had no failures');
  const files =
    failed && !scenarios.length
      ? failed
      : findScenarios(scenarios, scenarioDirs, cwd).filter((file) => failed?.includes(file) ?? true);
  const options = { env: { ...env, ...variables }, secrets, hasModel };
  // A file too broken to give its tags cannot be known to be left out.
  const isWanted = ({ tags: own, steps }: Scenario) =>
    !steps.length || ((!tags.length || own.some((tag) => tags.includes(tag))) && !own.some((tag) => excludeTags.includes(tag)));
  return files.map((file) => loadScenario(file, options)).filter(isWanted);
}

/** The runs to make, each with a results folder that no other has, on this machine or on another shard's. */
export function planJobs(workspace: Workspace, scenarios: Scenario[], { shard, repeatEach = 1 }: Selection): Job[] {
  const names = new UniqueNames();
  const jobs = scenarios
    .flatMap((scenario) => Array.from({ length: repeatEach }, () => scenario))
    .map((scenario) => ({
      scenario,
      folder: join(resultsDir(workspace), names.take(fileNameOf(basename(scenario.file, extname(scenario.file))))),
    }))
    .filter((_, i) => !shard || i % shard.total === shard.index - 1);
  if (jobs.length) return jobs;
  throw new MirroirError('bad_input', 'No scenario is selected', {
    hint: scenarios.length
      ? 'There are more shards than scenarios.'
      : 'Check --tag, --exclude-tag and --last-failed; "mirroir list" shows the tags.',
  });
}
