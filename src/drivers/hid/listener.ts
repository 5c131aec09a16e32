import { once } from 'node:events';
import { createServer, type Server } from 'node:net';
import type { DriverContext } from '../../core/driver.ts';
import { hasCode, MirroirError, messageOf } from '../../core/errors.ts';
import type { Progress } from '../../core/progress.ts';
import { admit, type Board } from './handshake.ts';
import { Link } from './link.ts';
import { type HidTarget, portOf, tokenOf } from './options.ts';

const BOARD_MS = 15_000;
const HANDSHAKE_MS = 5000;
const PING_MS = 2000;
/** A board that is refused keeps calling. This is how long the right one then has to turn up. */
const AFTER_REFUSAL_MS = 2000;
const MOST_CALLERS = 16;

/** Listens for the board, which calls this computer and calls again after each reboot. */
export class BoardListener {
  readonly #server: Server;
  readonly #target: HidTarget;
  readonly #links = new Set<Link>();
  #board: Board | undefined;
  #refusal: { error: MirroirError; at: number } | undefined;

  private constructor(progress: Progress, target: HidTarget, token: string | undefined) {
    this.#target = target;
    this.#server = createServer((socket) => {
      const link = new Link(socket);
      this.#links.add(link);
      socket.on('close', () => this.#links.delete(link));
      void this.#answer(progress, link, token);
    });
    this.#server.maxConnections = MOST_CALLERS;
  }

  static async open(progress: Progress, target: HidTarget, context: DriverContext): Promise<BoardListener> {
    const [port, host] = [portOf(target), target.options.listen ?? '0.0.0.0'];
    const listener = new BoardListener(progress.detached(), target, tokenOf(target, context));
    await once(listener.#server.listen(port, host), 'listening').catch((cause: unknown) => {
      throw new MirroirError('setup', `Cannot listen for the board on ${host}:${port}: ${messageOf(cause)}`, {
        cause,
        hint: "Stop the program that has the port, or change it both here and in the board's secrets.h.",
      });
    });
    listener.#server.on('error', (error) => progress.log(`Listening for the board: ${error.message}`));
    return listener;
  }

  /** The board, on a link that has just answered. An input keeps to that link, so a reboot ends it and never resumes it. */
  async board(progress: Progress): Promise<Board> {
    const started = progress.now();
    const { waitSeconds } = this.#target.options;
    const patience = this.#board || !waitSeconds ? BOARD_MS : waitSeconds * 1000;
    while (progress.now() - started < patience) {
      const board = this.#board;
      if (board?.link.open && (await board.link.ask(progress, 'ping', PING_MS).catch(() => ''))) return board;
      if (!board && this.#refusal && progress.now() - this.#refusal.at > AFTER_REFUSAL_MS) break;
      await progress.sleep(20);
    }
    const hint = 'Plug it into the unlocked phone. Check the Wi-Fi, address and port in its secrets.h, and the firewall.';
    const time = `within ${patience / 1000} s`;
    if (this.#board) throw new MirroirError('device_lost', `The board left and did not come back ${time}`, { hint });
    throw this.#refusal?.error ?? new MirroirError('setup', `No board called port ${portOf(this.#target)} ${time}`, { hint });
  }

  async close(): Promise<void> {
    for (const link of this.#links) link.drop('The link to the board was closed');
    await new Promise((resolve) => this.#server.close(resolve));
  }

  async #answer(progress: Progress, link: Link, token: string | undefined): Promise<void> {
    try {
      const board = await progress.within(HANDSHAKE_MS, 'The handshake', (scope) => admit(scope, link, this.#target, token));
      // Another board with the same token is plugged into another phone.
      if (board && board.id === (this.#board ?? board).id) {
        progress.log(`Board ${board.id} connected from ${link.address}; it last started by ${board.resetReason}`);
        this.#board?.link.drop(`The board restarted (${board.resetReason})`);
        this.#board = board;
        return;
      }
    } catch (error) {
      if (hasCode(error, 'setup')) this.#refusal ??= { error, at: progress.now() };
    }
    link.drop('Refused');
  }
}
