import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Progress } from '../../../src/core/progress.ts';
import { AdbServer, findAdb } from '../../../src/drivers/android/server.ts';

export const ADB = findAdb({ PATH: process.env.PATH });
export const NO_ADB = !ADB && !process.env.CI;

export async function freePort() {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');
  return port;
}

/** What keeps an adb server and its clients to that port and to `folder`, with every scan for real devices off. */
export const privateEnv = (port, folder) => ({
  ANDROID_ADB_SERVER_PORT: String(port),
  ANDROID_ADB_SERVER_ADDRESS: undefined,
  ADB_SERVER_SOCKET: undefined,
  ANDROID_SERIAL: undefined,
  ADB_PATH: ADB,
  ADB_EMU: '0',
  ADB_USB: '0',
  ADB_MDNS: '0',
  ANDROID_SDK_HOME: folder,
});

/** The real adb server, on a port of its own. */
export async function startAdbServer() {
  const home = mkdtempSync(join(tmpdir(), 'mirroir-adb-'));
  const port = await freePort();
  const env = privateEnv(port, home);
  // This is how adb starts its own server, which says on that descriptor when it is listening.
  const child = spawn(ADB, ['-P', String(port), 'fork-server', 'server', '--reply-fd', '3'], {
    env: { ...env, HOME: home, TMPDIR: home },
    stdio: ['ignore', 'ignore', 'ignore', 'pipe'],
  });
  const kill = () => child.kill('SIGKILL');
  process.on('exit', kill);
  const exited = once(child, 'exit');
  await Promise.race([once(child.stdio[3], 'data'), exited.then(() => Promise.reject(new Error('adb did not start')))]);
  return {
    port,
    env,
    ask: (request) => new AdbServer(env).ask(new Progress(), request, 30_000),
    async close() {
      kill();
      process.off('exit', kill);
      await exited;
      rmSync(home, { recursive: true, force: true });
    },
  };
}
