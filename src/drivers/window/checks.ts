import os from 'node:os';
import type { Check, CheckResult } from '../../core/checks.ts';
import type { DriverContext, Target } from '../../core/driver.ts';
import { toMirroirError } from '../../core/errors.ts';
import { chooseWindow, type Selector } from './choose.ts';
import { desktopProblem, withHost } from './host-process.ts';
import { type Permission, requirePermissions } from './permissions.ts';

type Context = DriverContext & { targets: Target<Selector>[] };

/** Passes with what `look` says. A fault fails only a user who has such a target, and is a warning to others. */
export async function verdict({ targets }: { targets: unknown[] }, look: () => Promise<string>): Promise<CheckResult> {
  try {
    return { status: 'pass', message: await look() };
  } catch (error) {
    const { message, hint = 'Run the check again.' } = toMirroirError(error);
    return { status: targets.length > 0 ? 'fail' : 'warn', message, hint };
  }
}

export const NOT_A_MAC: CheckResult = { status: 'skip', message: 'This is not a Mac' };

export const permissionCheck = (id: string, permission: Permission): Check<DriverContext & { targets: unknown[] }> => ({
  id,
  run: async (progress, context) =>
    os.platform() === 'darwin'
      ? verdict(context, async () => {
          await withHost(progress, context.env, (host) => requirePermissions(progress, host, [permission]));
          return 'Granted';
        })
      : NOT_A_MAC,
});

export const windowChecks: Check<Context>[] = [
  {
    id: 'x11',
    async run(progress, context) {
      if (os.platform() === 'darwin') return { status: 'skip', message: 'macOS does not need X11' };
      const problem = desktopProblem(context.env);
      if (problem && context.targets.length === 0) return { status: 'skip', message: problem.message };
      return verdict(context, async () => {
        await withHost(progress, context.env, (host) => host.call(progress, 'windows'));
        return `Display ${context.env.DISPLAY} has a window manager, XTEST and Composite`;
      });
    },
  },
  {
    id: 'window',
    async run(progress, context) {
      if (context.targets.length === 0) return { status: 'skip', message: 'No window target is configured' };
      return verdict(context, () =>
        withHost(progress, context.env, async (host) => {
          await requirePermissions(progress, host);
          const windows = await host.call(progress, 'windows');
          const titles = context.targets.map(({ address, options }) => chooseWindow(windows, { address, ...options }).title);
          return `Found ${titles.map((title) => JSON.stringify(title)).join(', ')}`;
        }),
      );
    },
  },
];
