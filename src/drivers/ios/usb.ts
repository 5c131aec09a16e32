import { once } from 'node:events';
import { type AddressInfo, connect, createServer } from 'node:net';
import { resolve } from 'node:path';
import type { App, Capabilities, DriverContext } from '../../core/driver.ts';
import { MirroirError } from '../../core/errors.ts';
import { findProgram, runProgram } from '../../core/programs.ts';
import type { Progress } from '../../core/progress.ts';
import { appsFromPlists, type IosApps } from '../shared/ios-apps.ts';
import { type Env, parseToolJson, runTool, startTool } from './tools.ts';
import { localUrl, Wda } from './wda.ts';

export interface Ports {
  wda: number;
  mjpeg: number;
}

export const UDID = /^(?:[0-9a-f]{40}|[0-9a-f]{8}-[0-9a-f]{16}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})$/i;

/** go-ios calls its program `ios`. */
export const hasGoIos = (env: Env): boolean => findProgram(['ios'], env) !== undefined;

/** iproxy comes first because it listens on this computer alone. */
export const forwardingTool = (env: Env) => (['iproxy', 'ios'] as const).find((name) => findProgram([name], env));

export const forwardCommands = ({ wda, mjpeg }: Ports, udid = 'UDID'): string =>
  `"iproxy -u ${udid} ${wda}:${wda} ${mjpeg}:${mjpeg}" (brew install libimobiledevice, or apt-get install libusbmuxd-tools), ` +
  `or "ios forward ${wda} ${wda} --udid=${udid}" and "ios forward ${mjpeg} ${mjpeg} --udid=${udid}" (npm install -g go-ios)`;

/** The UDIDs of the phones on USB. Empty without libimobiledevice or go-ios, or while usbmuxd is not running. */
export async function usbPhones(progress: Progress, env: Env): Promise<string[]> {
  const tool = ['idevice_id', 'ios'].find((name) => findProgram([name], env));
  if (!tool) return [];
  const { stdout } = await runProgram(progress, tool, [tool === 'ios' ? 'list' : '-l'], { env, timeoutMs: 10_000 });
  return [...new Set(stdout.split(/[^\w-]+/).filter((word) => UDID.test(word)))];
}

async function freePorts(): Promise<Ports> {
  const servers = [createServer().listen(0, '127.0.0.1'), createServer().listen(0, '127.0.0.1')];
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const [wda = 0, mjpeg = 0] = servers.map((server) => (server.address() as AddressInfo).port);
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return { wda, mjpeg };
}

async function listens(port: number): Promise<boolean> {
  const socket = connect(port, '127.0.0.1');
  const answer = await once(socket, 'connect').then(Boolean, () => false);
  socket.destroy();
  return answer;
}

/** Forwards free local ports to the phone's, so that several phones never collide. */
export async function forward(
  progress: Progress,
  udid: string,
  remote: Ports,
  { env, notify }: DriverContext,
): Promise<{ local: Ports; stop(progress: Progress): Promise<unknown> }> {
  const tool = forwardingTool(env);
  if (!tool) {
    throw new MirroirError('setup', `Neither iproxy nor go-ios is installed, so the phone ${udid} cannot be reached over USB`, {
      hint: `Install one and mirroir runs it. By hand, it is ${forwardCommands(remote, udid)}.`,
    });
  }
  const local = await freePorts();
  const names = ['wda', 'mjpeg'] as const;
  const commands =
    tool === 'iproxy'
      ? [['-u', udid, ...names.map((name) => `${local[name]}:${remote[name]}`)]]
      : names.map((name) => ['forward', `${local[name]}`, `${remote[name]}`, `--udid=${udid}`]);
  if (tool === 'ios')
    notify('go-ios opens the forwarded ports to your whole network. Install iproxy to keep them on this computer.');
  const running = commands.map((args) => startTool([tool, ...args], env, 'SIGTERM'));
  const stop = (progress: Progress) => Promise.all(running.map((each) => each.stop(progress)));
  try {
    // With a call that keeps its connection: iproxy 2.0 may lose the one that follows a hang-up.
    await running[0]?.ready(progress, async () => (await new Wda(localUrl(local.wda)).trouble(progress)) !== 'ECONNREFUSED');
    await running[1]?.ready(progress, () => listens(local.mjpeg));
  } catch (error) {
    await stop(progress.detached());
    throw error;
  }
  return { local, stop };
}

export async function phoneApps(progress: Progress, udid: string, env: Env): Promise<App[]> {
  return appsFromPlists(parseToolJson(await runTool(progress, ['ios', 'apps', '--all', `--udid=${udid}`], { env }), 'go-ios'));
}

/** What go-ios adds for a real phone. */
export function phoneControls(udid: string, apps: IosApps, env: Env): Pick<Capabilities, 'installApp' | 'uninstallApp'> {
  async function change(progress: Progress, args: string[], hint?: string): Promise<void> {
    await runTool(progress, ['ios', ...args, `--udid=${udid}`], { env, timeoutMs: 300_000, hint });
    apps.forget();
  }
  return {
    installApp: (progress, file) =>
      change(progress, ['install', `--path=${resolve(file)}`], 'A phone takes an .ipa or .app that is signed for it.'),
    uninstallApp: async (progress, app) => change(progress, ['uninstall', await apps.idOf(progress, app)]),
  };
}
