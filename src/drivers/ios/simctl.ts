import { cp, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import type { App, Capabilities } from '../../core/driver.ts';
import { MirroirError, messageOf } from '../../core/errors.ts';
import { findProgram, runProgram } from '../../core/programs.ts';
import type { Progress } from '../../core/progress.ts';
import { didYouMean } from '../../core/suggest.ts';
import { appsFromPlists, type IosApps } from '../shared/ios-apps.ts';
import { type Env, parseToolJson, runTool, startTool } from './tools.ts';

export interface Simulator {
  udid: string;
  name: string;
  /** Such as `iOS 18.2`. */
  system: string;
}

const INSTALL_MS = 180_000;

/** What `simctl privacy` can grant. */
const SERVICES = [
  'all',
  'calendar',
  'contacts',
  'contacts-limited',
  'location',
  'location-always',
  'media-library',
  'microphone',
  'motion',
  'photos',
  'photos-add',
  'reminders',
  'siri',
];

/** Empty where Xcode is not installed. */
export async function bootedSimulators(progress: Progress, env: Env): Promise<Simulator[]> {
  if (!findProgram(['xcrun'], env)) return [];
  // Without Xcode, a Mac's xcrun would open a dialog that offers to install it.
  const select = findProgram(['xcode-select'], env);
  if (select && (await runProgram(progress, select, ['-p'], { env, timeoutMs: 5000 })).exitCode !== 0) return [];
  const args = ['simctl', 'list', '-j', 'devices', 'booted'];
  const { stdout, exitCode } = await runProgram(progress, 'xcrun', args, { env, timeoutMs: 30_000 });
  if (exitCode !== 0) return [];
  const listing = parseToolJson(stdout, 'simctl') as { devices?: Record<string, (Simulator & { state: string })[]> } | null;
  return Object.entries(listing?.devices ?? {}).flatMap(([runtime, devices]) => {
    const version = /\.iOS-([\d-]+)$/.exec(runtime)?.[1]?.replaceAll('-', '.');
    const booted = version ? devices.filter(({ state }) => state === 'Booted') : [];
    return booted.map(({ udid, name }) => ({ udid, name, system: `iOS ${version}` }));
  });
}

export async function simulatorApps(progress: Progress, udid: string, env: Env): Promise<App[]> {
  const input = await runTool(progress, ['xcrun', 'simctl', 'listapps', udid], { env });
  const json = await runTool(progress, ['plutil', '-convert', 'json', '-o', '-', '-'], { env, input });
  return appsFromPlists(parseToolJson(json, 'plutil'));
}

type SimulatorControls = Pick<
  Capabilities,
  'installApp' | 'uninstallApp' | 'clearState' | 'grantPermission' | 'shake' | 'recordVideo'
> & { stopRecordings(progress: Progress): Promise<unknown> };

/** What a simulator can do beyond WebDriverAgent. */
export function simulatorControls(udid: string, apps: IosApps, env: Env): SimulatorControls {
  const recordings = new Set<(progress: Progress) => Promise<void>>();
  const simctl = (progress: Progress, command: string, args: string[], hint?: string) =>
    runTool(progress, ['xcrun', 'simctl', command, udid, ...args], { env, timeoutMs: INSTALL_MS, hint });

  return {
    async installApp(progress, file) {
      apps.forget();
      await simctl(progress, 'install', [resolve(file)], 'A simulator takes a .app folder that was built for the simulator.');
    },

    async uninstallApp(progress, app) {
      await simctl(progress, 'uninstall', [await apps.idOf(progress, app)]);
      apps.forget();
    },

    /** By reinstalling: emptying the app's folder would leave its preferences in the system's cache. */
    async clearState(progress, app) {
      const id = await apps.idOf(progress, app);
      if (id.startsWith('com.apple.')) {
        throw new MirroirError('step_failed', `The state of ${id} cannot be cleared, because it is part of iOS`, {
          hint: 'Use reset_app, or erase the simulator.',
        });
      }
      const bundle = (await simctl(progress, 'get_app_container', [id, 'app'])).trim();
      const folder = await mkdtemp(join(tmpdir(), 'mirroir-app-'));
      const copy = join(folder, basename(bundle));
      await cp(bundle, copy, { recursive: true, verbatimSymlinks: true }).catch((cause: unknown) => {
        throw new MirroirError('device_error', `Cannot copy ${id} to install it again: ${messageOf(cause)}`, { cause });
      });
      await simctl(progress, 'uninstall', [id]);
      // Once the app is gone, an interruption must not leave it so.
      await simctl(progress.detached(), 'install', [copy], `A copy of the app is kept at ${copy}.`);
      await rm(folder, { recursive: true, force: true });
    },

    async grantPermission(progress, app, permission) {
      const service = permission.toLowerCase().replace(/[ _]/g, '-');
      if (!SERVICES.includes(service)) {
        throw new MirroirError('step_failed', `A simulator cannot grant "${permission}"`, {
          hint: didYouMean(service, SERVICES) ?? `Tap Allow in the app's alert, or use one of: ${SERVICES.join(', ')}.`,
        });
      }
      await simctl(progress, 'privacy', ['grant', service, await apps.idOf(progress, app)]);
    },

    async shake(progress) {
      await simctl(progress, 'spawn', ['notifyutil', '-p', 'com.apple.UIKit.SimulatorShake']);
    },

    async recordVideo(progress, file) {
      // SIGINT is what makes simctl finish the file.
      const tool = startTool(
        ['xcrun', 'simctl', 'io', udid, 'recordVideo', '--codec=h264', '--force', resolve(file)],
        env,
        'SIGINT',
      );
      await tool.ready(progress, (output) => output.includes('Recording started'));
      recordings.add(tool.stop);
      return (progress) => tool.stop(progress).finally(() => recordings.delete(tool.stop));
    },

    stopRecordings: (progress) => Promise.all([...recordings].map((stop) => stop(progress))),
  };
}
