import { join } from 'node:path';
import type { ClientOptions } from '@devicefarmer/adbkit';
import type connectionModule from '@devicefarmer/adbkit/dist/src/adb/connection.js';
import type { DriverContext } from '../../core/driver.ts';
import { MirroirError, messageOf } from '../../core/errors.ts';
import { findProgram, runProgram } from '../../core/programs.ts';
import type { Progress } from '../../core/progress.ts';
import type { Options } from './options.ts';

type Env = DriverContext['env'];
type Address = { host: string; port: number } | { path: string };
export type Connection = InstanceType<typeof connectionModule.default>;

const DEFAULT_PORT = 5037;
const LOOPBACK = ['127.0.0.1', 'localhost', '::1'];
const ANSWER_MS = 8000;

export const INSTALL_ADB =
  'Install the Android platform tools (Debian: apt-get install adb; macOS: brew install android-platform-tools), or set ADB_PATH to the adb program.';

export function findAdb(env: Env): string | undefined {
  if (env.ADB_PATH) return findProgram([env.ADB_PATH], env);
  const sdks = [env.ANDROID_HOME, env.ANDROID_SDK_ROOT].flatMap((sdk) => (sdk ? [join(sdk, 'platform-tools', 'adb')] : []));
  return findProgram(['adb', ...sdks], env);
}

function portFrom(text: string, variable: string): number {
  if (/^\d+$/.test(text) && Number(text) >= 1 && Number(text) <= 65535) return Number(text);
  throw new MirroirError('bad_input', `${variable} has "${text}" where a port belongs`, {
    hint: 'Give a number from 1 to 65535, or unset it.',
  });
}

/** Reads the variables that adb itself reads, in its order. */
function addressFrom(env: Env): Address {
  const socket = env.ADB_SERVER_SOCKET;
  if (!socket) {
    const port = env.ANDROID_ADB_SERVER_PORT ? portFrom(env.ANDROID_ADB_SERVER_PORT, 'ANDROID_ADB_SERVER_PORT') : DEFAULT_PORT;
    return { host: env.ANDROID_ADB_SERVER_ADDRESS || '127.0.0.1', port };
  }
  const [, path] = /^localfilesystem:(.+)$/.exec(socket) ?? [];
  if (path) return { path };
  const [, host = '127.0.0.1', port] = /^tcp:(?:\[?(.+?)\]?:)?([^:]+)$/.exec(socket) ?? [];
  if (port) return { host, port: portFrom(port, 'ADB_SERVER_SOCKET') };
  throw new MirroirError('bad_input', `ADB_SERVER_SOCKET is "${socket}", which is not an adb server's address`, {
    hint: 'Write it as tcp:HOST:PORT or localfilesystem:PATH.',
  });
}

/** The adb server answered, and said no. */
export class Refusal extends Error {}

/** The adb server, spoken to over its socket. The adb program runs only to start it. */
export class AdbServer {
  readonly address: Address;
  private readonly env: Env;

  constructor(env: Env, { adbHost, adbPort }: Options = {}) {
    this.env = env;
    this.address = adbHost || adbPort ? { host: adbHost ?? '127.0.0.1', port: adbPort ?? DEFAULT_PORT } : addressFrom(env);
  }

  get name(): string {
    return 'path' in this.address ? this.address.path : `${this.address.host}:${this.address.port}`;
  }

  /** The port, if this is a server that the adb program here can start. */
  get localPort(): number | undefined {
    return 'host' in this.address && LOOPBACK.includes(this.address.host) ? this.address.port : undefined;
  }

  /** Sends each request in turn and hands over the connection, which the caller must destroy. */
  async open(progress: Progress, ...requests: string[]): Promise<Connection> {
    // The package's index also loads a logcat reader, a monkey client and a crypto library.
    const { default: module } = await import('@devicefarmer/adbkit/dist/src/adb/connection.js');
    const connection = new (classOf(module))(this.address as ClientOptions);
    // Left alone, adbkit would start a local server with no deadline, even for a remote address.
    connection.startServer = () => Promise.reject(new Error('connection refused'));
    connection.on('error', () => {});
    try {
      await progress.race(connection.connect());
      for (const request of requests) {
        const bytes = Buffer.from(request);
        connection.socket.write(Buffer.concat([Buffer.from(bytes.length.toString(16).padStart(4, '0')), bytes]));
        if ((await progress.race(connection.parser.readAscii(4))) !== 'OKAY')
          throw new Refusal(String(await progress.race(connection.parser.readValue())));
      }
      return connection;
    } catch (error) {
      connection.socket.destroy();
      throw error instanceof Refusal || error instanceof MirroirError ? error : this.unreachable(error);
    }
  }

  /** Asks the server itself, as in `host:devices-l`. */
  ask(progress: Progress, request: string, timeoutMs = ANSWER_MS): Promise<string> {
    const late = () => this.unreachable(new Error(`no answer within ${timeoutMs / 1000} s`));
    return progress.within(timeoutMs, late, async (scope) => {
      const { parser, socket } = await this.open(scope, request);
      const answer = parser.readValue().then(String, (cause: unknown) => Promise.reject(this.unreachable(cause)));
      return scope.race<string>(answer).finally(() => socket.destroy());
    });
  }

  async isRunning(progress: Progress, timeoutMs = ANSWER_MS): Promise<boolean> {
    try {
      await this.ask(progress, 'host:version', timeoutMs);
      return true;
    } catch {
      progress.signal.throwIfAborted();
      return false;
    }
  }

  /** Starts a server on this computer unless one is running, as the adb program would. */
  async start(progress: Progress): Promise<void> {
    if (this.localPort === undefined || (await this.isRunning(progress))) return;
    const adb = findAdb(this.env);
    if (!adb) throw new MirroirError('setup', missingAdb(this.env), { hint: INSTALL_ADB });
    const args = ['-P', String(this.localPort), 'start-server'];
    const { exitCode, stderr } = await runProgram(progress, adb, args, { timeoutMs: 15_000, env: this.env });
    if (exitCode !== 0)
      throw new MirroirError('setup', `The adb server did not start: ${stderr.trim()}`, {
        hint: `Free port ${this.localPort}, or set ANDROID_ADB_SERVER_PORT to another.`,
      });
  }

  unreachable(cause: unknown): MirroirError {
    return new MirroirError('setup', `Cannot reach the adb server at ${this.name}: ${messageOf(cause)}`, {
      cause,
      hint:
        this.localPort === undefined
          ? 'Start it there with `adb -a server nodaemon`, or correct its address (ADB_SERVER_SOCKET, ANDROID_ADB_SERVER_ADDRESS or adbHost).'
          : `Restart it: adb -P ${this.localPort} kill-server && adb -P ${this.localPort} start-server`,
    });
  }
}

export const missingAdb = (env: Env): string =>
  env.ADB_PATH ? `ADB_PATH is ${env.ADB_PATH}, which is not a program` : 'adb is not installed';

/** Node hands over a CommonJS module whole, where a bundler has already unwrapped its default export. */
export const classOf = <T extends object>(module: { default: T }): T => module.default ?? module;
