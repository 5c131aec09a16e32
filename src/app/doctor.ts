import type { Check } from '../core/checks.ts';
import { hasCode } from '../core/errors.ts';
import type { Progress } from '../core/progress.ts';
import { duration } from '../core/text.ts';
import type { Session } from '../device/session.ts';
import { computerChecks } from '../doctor/computer.ts';
import { type Finding, type Patience, runChecks } from '../doctor/run.ts';
import { agentChecks } from '../models/checks.ts';
import { ocrChecks } from '../vision/checks.ts';
import { isBlank } from '../vision/pixels.ts';
import { withDevice } from './devices.ts';
import { projectChecks } from './project-checks.ts';
import { driverNames, loadDriver, type ResolvedTarget, readTargets, resolveTarget } from './targets.ts';
import type { Workspace } from './workspace.ts';

export type { Finding };

export interface DoctorReport {
  ok: boolean;
  checks: Finding[];
}

export interface DoctorOptions {
  /** Connects to this device and captures a frame. */
  device?: string;
  /** A session that the caller has open, to look at in place of connecting: a phone takes one mirroir at a time. */
  session?: Session;
}

/** Leaves room in five seconds for starting and printing. */
const GLANCE_MS = 3500;
/** Work on this computer is slow only when the computer is busy, which is no reason to call it broken. */
const LOCAL: Patience = { limitMs: 60_000, late: { status: 'fail', hint: 'Run it again when the computer is less busy.' } };
const NAMED: Patience = { limitMs: 120_000, late: { status: 'fail', hint: 'Check that the device is on and can be reached.' } };

/** The entries of `targets.json` that can be used. The `targets` check reports the others. */
async function configuredTargets(workspace: Workspace): Promise<ResolvedTarget[]> {
  try {
    const { entries, defaultName } = readTargets(workspace);
    const names = new Set([...entries.keys(), ...(defaultName ? [defaultName] : [])]);
    const outcomes = await Promise.allSettled([...names].map((name) => resolveTarget(workspace, name)));
    return outcomes.flatMap((outcome) => (outcome.status === 'fulfilled' ? [outcome.value] : []));
  } catch (error) {
    if (hasCode(error, 'bad_input')) return [];
    throw error;
  }
}

async function driverFindings(progress: Progress, workspace: Workspace, named?: ResolvedTarget): Promise<Finding[]> {
  const began = progress.now();
  const configured = await configuredTargets(workspace);
  const { settings, env, cwd, homeDir, addSecret, notify } = workspace;
  const lists = driverNames().map(async (driver) => {
    const { checks } = await loadDriver(driver);
    const isNamed = named?.driver === driver;
    const targets = isNamed ? [named] : configured.filter((target) => target.driver === driver);
    const hint = `Check that it is running. "mirroir doctor --device ${targets[0]?.name ?? driver}" waits longer.`;
    const limitMs = Math.max(GLANCE_MS / 2, GLANCE_MS - 100 * Math.round((progress.now() - began) / 100));
    const patience: Patience = isNamed ? NAMED : { limitMs, late: { status: targets.length ? 'fail' : 'warn', hint } };
    return runChecks(progress, checks, { settings, env, cwd, homeDir, addSecret, notify, targets }, patience);
  });
  return (await Promise.all(lists)).flat();
}

async function timeFrame(progress: Progress, { name, screen }: Session): ReturnType<Check<unknown>['run']> {
  // The first frame also pays for starting a stream or loading a page.
  await screen.look(progress);
  const began = progress.now();
  const frame = await screen.look(progress, { fresh: true });
  const message = `${name} gave a ${frame.width}x${frame.height} frame in ${duration(progress.now() - began)}`;
  if (!isBlank(frame)) return { status: 'pass', message };
  return {
    status: 'warn',
    message: `${message}, but it is blank`,
    hint: 'Wake and unlock the device, and leave any screen that forbids screenshots.',
  };
}

/** Runs every check. It sends no input, and a fault is a finding, never an error; only a misnamed device throws. */
export async function runDoctor(
  progress: Progress,
  workspace: Workspace,
  { device, session }: DoctorOptions = {},
): Promise<DoctorReport> {
  const named = device === undefined || session ? undefined : await resolveTarget(workspace, device);
  const [local, drivers] = await Promise.all([
    runChecks(progress, [...computerChecks, ...ocrChecks, ...projectChecks, ...agentChecks], workspace, LOCAL),
    driverFindings(progress, workspace, named),
  ]);
  const frame: Check<undefined> = {
    id: 'device',
    async run(scope) {
      if (session) return timeFrame(scope, session);
      if (!named) return { status: 'skip', message: 'Name one with --device to connect to it and time a frame' };
      return withDevice(scope, workspace, device, (opened) => timeFrame(scope, opened));
    },
  };
  // Last, since a driver's checks may hold the port that connecting needs.
  const found = [...local, ...drivers, ...(await runChecks(progress, [frame], undefined, NAMED))];
  const checks = workspace.secrets.maskAll(found, new Set(['id', 'status']));
  return { ok: checks.every(({ status }) => status !== 'fail'), checks };
}
