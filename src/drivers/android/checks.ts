import type { Check, CheckResult } from '../../core/checks.ts';
import type { DriverContext, Target } from '../../core/driver.ts';
import { MirroirError } from '../../core/errors.ts';
import type { Progress } from '../../core/progress.ts';
import { choose, deviceName, listPhones, PLUG_IN, serialOf, unusable } from './listing.ts';
import type { Options } from './options.ts';
import { AdbServer, findAdb, INSTALL_ADB, missingAdb } from './server.ts';

type Context = DriverContext & { targets: Target<Options>[] };

const SERVER_MS = 1500;
const STATE_MS = 2500;

/** A fault is a failure where an Android target is named, and only a warning where nobody may care. */
const trouble = ({ targets }: Context, message: string, hint: string): CheckResult => ({
  status: targets.length > 0 ? 'fail' : 'warn',
  message,
  hint,
});

/** Turns an error that has a mend into the check's result. */
const check = (id: string, run: Check<Context>['run']): Check<Context> => ({
  id,
  run: (progress, context) =>
    run(progress, context).catch((error) => {
      if (!(error instanceof MirroirError) || !error.hint) throw error;
      return { status: 'fail', message: error.message, hint: error.hint };
    }),
});

const serversOf = ({ env, targets }: Context) =>
  targets.length > 0 ? targets.map(({ options }) => new AdbServer(env, options)) : [new AdbServer(env)];

async function checkServer(progress: Progress, server: AdbServer, context: Context): Promise<CheckResult> {
  const { env, targets } = context;
  if (await server.isRunning(progress, SERVER_MS)) return { status: 'pass', message: `The adb server at ${server.name} answers` };
  if (server.localPort === undefined) {
    const { message, hint = '' } = server.unreachable('no answer');
    return trouble(context, message, hint);
  }
  const adb = findAdb(env);
  if (adb) return { status: 'pass', message: `${adb} is installed; its server starts when it is needed` };
  if (env.ADB_PATH || targets.length > 0) return { status: 'fail', message: missingAdb(env), hint: INSTALL_ADB };
  return { status: 'skip', message: 'adb is not installed; only Android phones need it' };
}

async function checkTarget(progress: Progress, target: Target<Options>, context: Context): Promise<string> {
  const server = new AdbServer(context.env, target.options);
  await server.start(progress);
  const phones = await listPhones(progress, server, STATE_MS);
  const { serial, listing } = choose(phones, serialOf(target, context));
  if (listing.problem) throw unusable(serial, listing.problem);
  return `${deviceName(serial)} (${listing.description})`;
}

export const checks: Check<Context>[] = [
  check('adb', async (progress, context) => {
    const results = await Promise.all(serversOf(context).map((server) => checkServer(progress, server, context)));
    return results.find(({ status }) => status !== 'pass') ?? results[0]!;
  }),
  check('android-phones', async (progress, context) => {
    if (context.targets.length > 0) {
      const ready = await Promise.all(context.targets.map((target) => checkTarget(progress, target, context)));
      return { status: 'pass', message: `Ready: ${[...new Set(ready)].join(', ')}` };
    }
    const server = new AdbServer(context.env);
    if (!(await server.isRunning(progress, SERVER_MS)))
      return { status: 'skip', message: 'No adb server is running; `mirroir devices` starts one' };
    const phones = await listPhones(progress, server, STATE_MS);
    if (phones.length === 0) return { status: 'skip', message: `No Android phone is connected. ${PLUG_IN}` };
    const faults = phones.flatMap(({ serial, listing }) => (listing.problem ? [unusable(serial, listing.problem)] : []));
    if (faults.length === 0)
      return { status: 'pass', message: `Ready: ${phones.map(({ listing }) => listing.device).join(', ')}` };
    return {
      // With another phone ready, runs can still go ahead.
      status: faults.length === phones.length ? 'fail' : 'warn',
      message: faults.map(({ message }) => message).join('. '),
      hint: [...new Set(faults.map(({ hint }) => hint))].join(' '),
    };
  }),
];
