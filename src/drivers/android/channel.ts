import type { Socket } from 'node:net';

const PACKET = { stdin: 0, stdout: 1, stderr: 2, exit: 3, closeStdin: 4 };
const HEADER_BYTES = 5;
/** adbd on Android 7 and 8 reads packets into a buffer of 4 KiB. */
const STDIN_BYTES = 4000;

export type Output = (stream: 'stdout' | 'stderr', data: Buffer) => void;

/** Splits the bytes of adb's shell protocol into pieces of its packets, without copying them. */
export function packetReader(onData: (id: number, data: Buffer) => void): (chunk: Buffer) => void {
  const header = Buffer.alloc(HEADER_BYTES);
  let filled = 0;
  let left = 0;
  return (chunk) => {
    for (let at = 0; at < chunk.length; ) {
      if (left > 0) {
        const data = chunk.subarray(at, at + left);
        left -= data.length;
        at += data.length;
        onData(header[0]!, data);
        continue;
      }
      header[filled++] = chunk[at++]!;
      if (filled < HEADER_BYTES) continue;
      filled = 0;
      left = header.readUInt32LE(1);
    }
  };
}

/** A process on the phone. */
export class Channel {
  private onOutput: Output = () => {};
  private onEnd = () => {};
  /** The exit code, or undefined when the connection broke first. */
  readonly ended: Promise<number | undefined>;
  private readonly socket: Socket;

  constructor(socket: Socket) {
    this.socket = socket;
    this.ended = new Promise((resolve) => {
      if (socket.destroyed) resolve(undefined);
      socket.on('close', () => {
        resolve(undefined);
        this.onEnd();
      });
      const read = packetReader((id, data) => {
        if (id === PACKET.stdout) this.onOutput('stdout', data);
        else if (id === PACKET.stderr) this.onOutput('stderr', data);
        else if (id === PACKET.exit) {
          resolve(data[0]);
          socket.destroy();
        }
      });
      // Paused until `listen`, so that no output comes before its reader.
      socket.pause().on('data', read);
    });
  }

  get isOpen(): boolean {
    return !this.socket.destroyed;
  }

  /** Replaces the listeners. Waiting on `ended` instead would hold each command's output for as long as a shell lives. */
  listen(onOutput: Output, onEnd = () => {}): this {
    this.onOutput = onOutput;
    this.onEnd = onEnd;
    if (!this.isOpen) onEnd();
    this.socket.resume();
    return this;
  }

  write(text: string): void {
    const bytes = Buffer.from(text);
    for (let at = 0; at < bytes.length; at += STDIN_BYTES) this.send(PACKET.stdin, bytes.subarray(at, at + STDIN_BYTES));
  }

  /**
   * Asks for the rest of the output now. The adb server holds a small write back until the one before it is acknowledged,
   * which this computer puts off for 40 ms unless it has something to send.
   */
  nudge(): void {
    this.send(PACKET.stdin, Buffer.alloc(0));
  }

  closeInput(): void {
    this.send(PACKET.closeStdin, Buffer.alloc(0));
  }

  /** The phone hangs up on the process. */
  destroy(): void {
    this.socket.destroy();
  }

  private send(id: number, data: Buffer): void {
    const header = Buffer.of(id, 0, 0, 0, 0);
    header.writeUInt32LE(data.length, 1);
    if (this.isOpen) this.socket.write(Buffer.concat([header, data]));
  }
}
