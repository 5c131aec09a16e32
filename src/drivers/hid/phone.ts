import type { DriverContext, Frame } from '../../core/driver.ts';
import { hasCode, messageOf } from '../../core/errors.ts';
import type { Gesture } from '../../core/gestures.ts';
import type { Progress } from '../../core/progress.ts';
import { absolutePointer } from './absolute-pointer.ts';
import { type Calibration, calibrationFile, loadCalibration, saveCalibration } from './calibration.ts';
import type { Link } from './link.ts';
import type { BoardListener } from './listener.ts';
import { measurePointer } from './measure.ts';
import type { Mirror } from './mirror.ts';
import type { HidTarget } from './options.ts';
import { drainMirror, park, proveMirror, type Rig } from './pointer-watch.ts';
import { RelativePointer } from './relative-pointer.ts';
import { playGesture } from './touch.ts';

/** How long a silent mirror is believed before it has to prove itself. */
const BELIEVED_MS = 3000;
const BELIEVED_WHEN_FRESH_MS = 500;
const RECOVERY_MS = 6000;
const RELEASE_MS = 3000;

type BoardRig = Rig & { boardId: string };

/** Joins the board and the mirror. Between inputs the button is up and the pointer is parked. */
export class Phone {
  readonly #listener: BoardListener;
  readonly #mirror: Mirror;
  readonly #target: HidTarget;
  readonly #context: DriverContext;
  readonly #calibrations = new Map<string, Calibration>();
  /** The link over which the pointer was parked. After a reconnect or a failed input it may be anywhere. */
  #parkedOver: Link | undefined;
  #queue: Promise<unknown> = Promise.resolve();
  #touching = false;

  constructor(listener: BoardListener, mirror: Mirror, target: HidTarget, context: DriverContext) {
    this.#listener = listener;
    this.#mirror = mirror;
    this.#target = target;
    this.#context = context;
  }

  /** Resolves once the mirror is known to show the screen as it is now, with the pointer parked. */
  awaitPicture(progress: Progress, ms: number): Promise<void> {
    return this.#withBoard(progress, async (rig) => {
      await this.#prove(rig, ms);
      await drainMirror(rig);
      await this.#prove(rig, RECOVERY_MS);
    });
  }

  async capture(progress: Progress, fresh = false): Promise<Frame> {
    const doubtful = () => this.#inDoubt(progress, fresh ? BELIEVED_WHEN_FRESH_MS : BELIEVED_MS);
    // A video or a live view goes on capturing during a gesture.
    if (!this.#touching && doubtful())
      await this.#withBoard(progress, async (rig) => (doubtful() ? this.#prove(rig, RECOVERY_MS) : undefined));
    return this.#mirror.capture(progress);
  }

  send(progress: Progress, commands: string[], pauseMs = 0): Promise<void> {
    return this.#withBoard(progress, async ({ link }) => {
      for (const command of commands) {
        await link.send(progress, command);
        if (pauseMs) await progress.sleep(pauseMs);
      }
    });
  }

  touch(progress: Progress, gesture: Gesture): Promise<void> {
    const { clickHoldUs } = this.#context.settings;
    return this.#withPointer(progress, async (rig) => {
      const calibration = await this.#calibration(rig);
      const parked = await this.#mirror.look(progress);
      const pointer =
        calibration.pointer === 'absolute'
          ? absolutePointer(rig, parked, calibration.diameter)
          : new RelativePointer(rig, parked, calibration);
      await playGesture(rig, pointer, gesture, clickHoldUs === undefined ? undefined : clickHoldUs / 1000);
      await park(rig, pointer.parking);
    });
  }

  calibrate(progress: Progress): Promise<{ calibration: Calibration; file: string }> {
    return this.#withPointer(progress, async (rig) => {
      const file = await this.#fileOf(rig);
      const calibration = await measurePointer(rig, this.#target.options.pointer);
      this.#calibrations.set(file, calibration);
      await saveCalibration(file, calibration);
      return { calibration, file };
    });
  }

  async #fileOf({ progress, boardId }: BoardRig): Promise<string> {
    return calibrationFile(this.#context.homeDir, boardId, await this.#mirror.look(progress));
  }

  async #calibration(rig: BoardRig): Promise<Calibration> {
    const file = await this.#fileOf(rig);
    const only = this.#target.options.pointer;
    let calibration = this.#calibrations.get(file) ?? (await loadCalibration(file));
    if (!calibration || (only && only !== calibration.pointer)) {
      rig.progress.log('Calibrating the pointer');
      calibration = await measurePointer(rig, only);
      await saveCalibration(file, calibration).catch((error) => this.#context.notify(messageOf(error)));
    }
    this.#calibrations.set(file, calibration);
    return calibration;
  }

  #inDoubt(progress: Progress, believedMs: number): boolean {
    const { interruption, lastFrameAt } = this.#mirror;
    return !this.#parkedOver?.open || Boolean(interruption) || progress.now() - lastFrameAt > believedMs;
  }

  async #prove(rig: Rig, ms: number): Promise<void> {
    const { progress, link } = rig;
    const parked = this.#parkedOver === link;
    this.#parkedOver = undefined;
    if (!parked) for (const command of ['release', 'home']) await link.send(progress, command);
    await proveMirror(rig, ms);
    this.#parkedOver = link;
  }

  /** Runs work that takes the pointer out of its corner and brings it back. */
  #withPointer<T>(progress: Progress, work: (rig: BoardRig) => Promise<T>): Promise<T> {
    return this.#withBoard(progress, async (rig) => {
      if (this.#inDoubt(progress, Number.POSITIVE_INFINITY)) await this.#prove(rig, RECOVERY_MS);
      const started = progress.now();
      this.#parkedOver = undefined;
      this.#touching = true;
      try {
        const result = await work(rig);
        this.#parkedOver = rig.link;
        return result;
      } catch (error) {
        await release(rig);
        // A pointer that never showed may be the mirror's fault, which is then the error to report.
        const silent = this.#mirror.interruption || this.#mirror.lastFrameAt < started;
        if (silent && rig.link.open && hasCode(error, 'device_error', 'setup')) await this.#prove(rig, RECOVERY_MS);
        throw error;
      } finally {
        this.#touching = false;
      }
    });
  }

  #withBoard<T>(progress: Progress, work: (rig: BoardRig) => Promise<T>): Promise<T> {
    const turn = this.#queue;
    const result = progress.race(turn).then(async () => {
      const { link, id } = await this.#listener.board(progress);
      return work({ progress, link, mirror: this.#mirror, boardId: id });
    });
    this.#queue = Promise.allSettled([turn, result]).then(() => {});
    return result;
  }
}

/** If even this fails, the board lets go by itself: when the link drops, or when the phone wakes. */
async function release({ progress, link }: Rig): Promise<void> {
  await link.ask(progress.detached(), 'release', RELEASE_MS).catch(() => {});
}
