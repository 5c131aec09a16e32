import { randomUUID } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import { hasCode, MirroirError } from '../../core/errors.ts';
import { Progress } from '../../core/progress.ts';
import { Channel, type Output } from './channel.ts';
import { type AdbServer, type Connection, Refusal } from './server.ts';

const COMMAND_MS = 30_000;
/** A phone that has been quiet this long during a call is asked whether it is still there. */
const QUIET_MS = 2000;
const PING_MS = 8000;
/** adb gives a request's length in four hex digits. */
const MAX_COMMAND_BYTES = 65_000;
const MAX_OUTPUT_BYTES = 128 << 20;

export interface Result {
  stdout: Buffer;
  stderr: string;
  exitCode: number;
}

/** What a command printed, on either stream. */
export const saidBy = ({ stdout, stderr }: Result): string => `${stdout}\n${stderr}`.trim();

/** Gathers output, and calls `onFull` past the limit. */
function collector(onFull: (error: Error) => void) {
  const pieces = { stdout: [] as Buffer[], stderr: [] as Buffer[] };
  let bytes = 0;
  const add: Output = (stream, data) => {
    bytes += data.length;
    if (bytes <= MAX_OUTPUT_BYTES) pieces[stream].push(data);
    else onFull(new MirroirError('device_error', `A command on the phone printed more than ${MAX_OUTPUT_BYTES >> 20} MB`));
  };
  return { add, all: (stream: keyof typeof pieces) => Buffer.concat(pieces[stream]) };
}

/** The way to one phone: shells that are kept open, and a watch on whether the phone still answers. */
export class Link {
  readonly serial: string;
  private readonly server: AdbServer;
  private readonly idle: Channel[] = [];
  private readonly connections = new Set<Connection>();
  private readonly loss = new AbortController();
  private bytesHeard = 0;

  constructor(server: AdbServer, serial: string) {
    this.server = server;
    this.serial = serial;
    setMaxListeners(0, this.loss.signal);
  }

  /** Runs a script in a kept-open shell. It travels as input, so it stays out of adbd's log. `what` names it in errors. */
  run(progress: Progress, what: string, script: string, timeoutMs = COMMAND_MS): Promise<Result> {
    return this.watch(progress, what, timeoutMs, (scope) => this.exchange(scope, script));
  }

  /** The output of a query, whatever its exit code. */
  async read(progress: Progress, what: string, script: string): Promise<string> {
    return (await this.run(progress, what, script)).stdout.toString();
  }

  /** Runs a command in a shell of its own, so that nothing it leaves running can disturb another's output. */
  async runAlone(progress: Progress, command: string, timeoutMs: number): Promise<Result> {
    if (Buffer.byteLength(command) > MAX_COMMAND_BYTES || command.includes('\0'))
      throw new MirroirError('bad_input', `A shell command may have at most ${MAX_COMMAND_BYTES} bytes, and no NUL`, {
        hint: 'Push it as a script, and run that.',
      });
    return this.watch(progress, 'The shell command', timeoutMs, async (scope) => {
      const channel = await this.spawn(scope, command);
      const finished = new Promise<Result>((resolve, reject) => {
        const { add, all } = collector(reject);
        channel.listen(add).closeInput();
        channel.ended.then((exitCode) =>
          exitCode === undefined ? reject(broken()) : resolve({ stdout: all('stdout'), stderr: String(all('stderr')), exitCode }),
        );
      });
      return scope.race(finished).finally(() => channel.destroy());
    });
  }

  /** Starts a process. Call it inside `watch`. */
  async spawn(progress: Progress, command: string, mode: 'raw' | 'pty' = 'raw'): Promise<Channel> {
    return new Channel((await this.open(progress, `shell,v2,${mode}:${command}`)).socket);
  }

  /** Opens a service of the phone. Call it inside `watch`. */
  async open(progress: Progress, service: string): Promise<Connection> {
    const connection = await this.server.open(progress, `host:transport:${this.serial}`, service).catch((error) => {
      throw error instanceof Refusal || hasCode(error, 'setup') ? broken(error) : error;
    });
    this.connections.add(connection);
    connection.on('close', () => this.connections.delete(connection));
    return connection;
  }

  /** Bounds `work`, and ends it with `device_lost` soon after the phone stops answering, however long it may take otherwise. */
  async watch<T>(progress: Progress, what: string, timeoutMs: number, work: (progress: Progress) => Promise<T>): Promise<T> {
    const lost = this.loss.signal;
    lost.throwIfAborted();
    let cancel = () => {};
    let watching = true;
    const listen = () => {
      const before = this.bytesHeard;
      cancel = progress.clock.after(QUIET_MS, async () => {
        if (this.bytesHeard === before) await this.ping(progress);
        if (watching) listen();
      });
    };
    listen();
    try {
      return await progress.within(timeoutMs, what, (scope) => this.untilLost(scope, work));
    } catch (error) {
      if (error instanceof BrokenLink) await progress.race(this.ping(progress));
      progress.signal.throwIfAborted();
      throw lost.aborted ? lost.reason : error;
    } finally {
      watching = false;
      cancel();
    }
  }

  close(reason = new MirroirError('device_lost', `The connection to ${this.serial} is closed`)): void {
    this.loss.abort(reason);
    for (const { socket } of this.connections) socket.destroy();
  }

  private untilLost<T>({ clock, log, signal }: Progress, work: (progress: Progress) => Promise<T>): Promise<T> {
    const controller = new AbortController();
    const sources = [signal, this.loss.signal];
    const forward = () => controller.abort(sources.find(({ aborted }) => aborted)?.reason);
    if (this.loss.signal.aborted) forward();
    for (const source of sources) source.addEventListener('abort', forward);
    const scope = new Progress({ clock, log, signal: controller.signal });
    return scope.race(work(scope)).finally(() => {
      for (const source of sources) source.removeEventListener('abort', forward);
    });
  }

  private async ping(progress: Progress): Promise<void> {
    const before = this.bytesHeard;
    try {
      await progress.detached().within(PING_MS, 'A ping', (scope) => this.untilLost(scope, (inner) => this.exchange(inner, ':')));
    } catch (cause) {
      const silent = hasCode(cause, 'timeout');
      if (silent && this.bytesHeard !== before) return;
      this.close(
        new MirroirError('device_lost', `The phone ${this.serial} ${silent ? 'stopped answering' : 'was disconnected'}`, {
          cause,
          hint: 'Check its cable or Wi-Fi and that it is switched on; `mirroir devices` shows whether it is back.',
        }),
      );
    }
  }

  private async exchange(progress: Progress, script: string): Promise<Result> {
    let shell = this.idle.pop();
    while (shell && !shell.isOpen) shell = this.idle.pop();
    const channel = shell ?? (await this.spawn(progress, 'sh'));
    // Each stream ends with the mark and the exit code, which no output can foresee.
    const mark = randomUUID();
    const ending = new RegExp(`${mark} (\\d+)\\n$`);
    const finished = new Promise<Result>((resolve, reject) => {
      const { add, all } = collector(reject);
      const tails = { stdout: '', stderr: '' };
      channel.listen(
        (stream, data) => {
          this.bytesHeard += data.length;
          add(stream, data);
          tails[stream] = (tails[stream] + data.subarray(-64).toString('latin1')).slice(-64);
          const [out, err] = [ending.exec(tails.stdout), ending.exec(tails.stderr)];
          if (!out || !err) return channel.nudge();
          const stderr = String(all('stderr').subarray(0, -err[0].length));
          resolve({ stdout: all('stdout').subarray(0, -out[0].length), stderr, exitCode: Number(out[1]) });
        },
        () => reject(broken()),
      );
    });
    channel.write(`(${script}\n) </dev/null; echo ${mark} $?; echo ${mark} 0 >&2\n`);
    try {
      const result = await progress.race(finished);
      this.idle.push(channel.listen(() => {}));
      return result;
    } catch (error) {
      channel.destroy();
      throw error;
    }
  }
}

/** A connection broke. Whether the phone is gone takes a ping to tell. */
class BrokenLink extends MirroirError {}

export const broken = (cause?: unknown): MirroirError =>
  new BrokenLink('device_error', 'The connection to the phone broke in the middle of a command', {
    cause,
    hint: 'Try another cable or USB port, and check that nothing else restarts the adb server.',
  });
