import type { Progress } from '../../core/progress.ts';
import { broken, type Link } from './link.ts';

const UNDO_MS = 10_000;

/**
 * Changes to put back. Each waits in a shell on the phone that acts when its input ends,
 * so the phone is put right even if this process is killed.
 */
export class Undo {
  private readonly pending = new Map<string, (progress: Progress) => Promise<unknown>>();
  private readonly link: Link;

  constructor(link: Link) {
    this.link = link;
  }

  /** Call it before the change. Only the first script for a name is asked for, since that one knows the original state. */
  async arm(progress: Progress, name: string, makeScript: () => Promise<string>): Promise<void> {
    if (this.pending.has(name)) return;
    const script = `trap '' HUP PIPE; echo; read line; (${await makeScript()}) >/dev/null 2>&1`;
    await this.link.watch(progress, `Noting the phone's ${name}`, UNDO_MS, async (scope) => {
      const channel = await this.link.spawn(scope, script);
      this.pending.set(name, (later) => {
        channel.closeInput();
        return later.race(channel.ended);
      });
      await scope.race(new Promise((resolve, reject) => channel.listen(resolve, () => reject(broken()))));
    });
  }

  /** Puts back the named changes, or all of them. */
  async restore(progress: Progress, names = [...this.pending.keys()].reverse()): Promise<void> {
    for (const name of names) {
      const undo = this.pending.get(name);
      this.pending.delete(name);
      if (undo) await this.link.watch(progress, `Restoring the phone's ${name}`, UNDO_MS, undo);
    }
  }
}
