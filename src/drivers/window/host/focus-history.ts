const KEPT_MS = 30_000;

/**
 * Whether the window had the keyboard at a past moment. A key is heard of late and does not say where it went,
 * so it counts only if the window had the focus both before and after it.
 */
export class FocusHistory {
  #samples: { at: number; focused: boolean }[] = [];
  #click: { at: number; inside: boolean } | undefined;

  note(at: number, focused: boolean): void {
    this.#samples.push({ at, focused });
    while ((this.#samples[1]?.at ?? at) < at - KEPT_MS) this.#samples.shift();
  }

  /** Clicks come in order with the keys, so one that is newer than the last sample says better where the focus went. */
  click(at: number, inside: boolean): void {
    this.#click = { at, inside };
  }

  heldAt(at: number): boolean {
    const before = this.#samples.findLast((sample) => sample.at < at);
    const after = this.#samples.find((sample) => sample.at >= at);
    const hadIt = this.#click && (!before || this.#click.at >= before.at) ? this.#click.inside : before?.focused;
    return Boolean(hadIt && after?.focused);
  }
}
