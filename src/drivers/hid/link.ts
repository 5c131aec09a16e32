import type { Socket } from 'node:net';
import { MirroirError } from '../../core/errors.ts';
import type { Progress } from '../../core/progress.ts';

/** The slowest command, a move across the screen, takes about two seconds. */
const REPLY_MS = 6000;
const LONGEST_REPLY = 512;

/** One TCP connection from a board. Replies carry no ids, so commands go one at a time and any doubt ends the link. */
export class Link {
  readonly address: string;
  /** The line that the board opens with. */
  readonly greeting: Promise<string>;
  readonly #socket: Socket;
  #partial = '';
  #awaited: { resolve(line: string): void; reject(error: Error): void } | undefined;
  #queue: Promise<unknown> = Promise.resolve();
  #failure: MirroirError | undefined;

  constructor(socket: Socket) {
    this.#socket = socket;
    this.address = socket.remoteAddress?.replace(/^::ffff:/, '') ?? 'an unknown address';
    this.greeting = this.#nextLine();
    socket.setNoDelay(true).setEncoding('latin1');
    socket.on('data', (text: string) => this.#read(text));
    socket.on('error', () => {}).on('close', () => this.drop('The board dropped the link'));
  }

  get open(): boolean {
    return !this.#failure;
  }

  /** Sends a command once, and gives the reply. An abort leaves a command that has gone to finish, so the link stays in step. */
  ask(progress: Progress, command: string, replyMs = REPLY_MS): Promise<string> {
    const reply = this.#queue.then(async () => {
      progress.signal.throwIfAborted();
      if (this.#failure) throw this.#failure;
      const late = () => this.drop(`The board did not answer "${nameOf(command)}" within ${replyMs / 1000} s`);
      const cancel = progress.clock.after(replyMs, late);
      this.#socket.write(`${command}\n`);
      return this.#nextLine().finally(cancel);
    });
    this.#queue = reply.catch(() => {});
    return progress.race(reply);
  }

  async send(progress: Progress, command: string): Promise<void> {
    const reply = await this.ask(progress, command);
    if (reply === 'ok') return;
    if (/^err (phone usb asleep|typed .*asleep)/.test(reply)) {
      throw new MirroirError('device_error', 'The phone is locked, or the board is not plugged into it: its USB port is asleep', {
        hint: 'Unlock the phone, and set Auto-Lock to Never in Settings > Display & Brightness.',
      });
    }
    const name = nameOf(command);
    const unknown = reply.startsWith('err unknown');
    // A reply to typing might echo the text.
    const message = `The board refused "${name}"${name === 'type' ? '' : `: ${reply.slice(0, 80)}`}`;
    if (!reply.startsWith('err')) this.drop(message);
    throw new MirroirError(unknown ? 'unsupported' : 'device_error', message, {
      hint: "Flash the board with mirroir's firmware/flash.sh.",
    });
  }

  /** The board lets go of its buttons when it loses the link. */
  drop(reason: string): void {
    this.#failure ??= new MirroirError('device_error', reason, {
      hint: "The input may have been cut short and was not sent again. Check the board's power and Wi-Fi signal.",
    });
    this.#socket.destroy();
    this.#awaited?.reject(this.#failure);
    this.#awaited = undefined;
  }

  #nextLine(): Promise<string> {
    return new Promise((resolve, reject) => {
      this.#awaited = { resolve, reject };
    });
  }

  #read(text: string): void {
    const lines = (this.#partial + text).split('\n');
    this.#partial = lines.pop() ?? '';
    const [line] = lines;
    if (this.#partial.length > LONGEST_REPLY || lines.length > (this.#awaited ? 1 : 0)) this.drop('The board spoke out of turn');
    else if (line !== undefined) {
      this.#awaited?.resolve(line.trim().replace(/[^ -~]/g, '?'));
      this.#awaited = undefined;
    }
  }
}

const nameOf = (command: string) => command.split(' ', 1)[0];
