import { MirroirError } from '../../core/errors.ts';
import type { Progress } from '../../core/progress.ts';
import type { HostProcess } from './host-process.ts';

const PANES = { accessibility: 'Accessibility', screenRecording: 'Screen Recording' };
export type Permission = keyof typeof PANES;

/** Without one, macOS drops input or hides windows and says nothing. */
export async function requirePermissions(
  progress: Progress,
  host: HostProcess,
  needed: Permission[] = ['accessibility', 'screenRecording'],
): Promise<void> {
  const granted = await host.call(progress, 'permissions');
  const missing = needed.filter((name) => granted && !granted[name]).map((name) => PANES[name]);
  if (missing.length === 0) return;
  throw new MirroirError('setup', `macOS has not granted ${missing.join(' or ')} to the app that runs mirroir`, {
    hint: `Turn on your terminal under System Settings > Privacy & Security > ${missing.join(' and ')}, then restart the terminal.`,
  });
}
