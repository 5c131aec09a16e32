/** Android's transitions take 200 to 300 ms, and iOS's about 350. */
const USUAL_MS = 240;
const LONGEST_MS = 500;
/** A look that comes too soon costs a whole capture, and one that comes late only its lateness. */
const SLOWER_MS = 60;
const FASTER_MS = 5;

/** How long this device's transitions take, so that a slow capture is not spent on the middle of one. */
export class Pace {
  transitionMs = USUAL_MS;

  /** Learns from the first look after a transition. */
  note(wasOver: boolean): void {
    this.transitionMs = wasOver
      ? Math.max(0, this.transitionMs - FASTER_MS)
      : Math.min(LONGEST_MS, this.transitionMs + SLOWER_MS);
  }
}
